"""What was asked while the bot was down, or as it was killed, is answered once."""

import asyncio
from unittest import mock

import pytest

from bot.chat.delivery.reply_gate import ReplyGate
from bot.chat.delivery.replying import Replying
from bot.core.answering import Answerer
from tests.bot.chat.archive import CURES, POUCH, POUCH_THREADS, cures_in
from tests.bot.chat.conftest import on_slack
from tests.samples import SOLVED_HEADER_PASTE, SOLVED_PASTE

FIX = "after the objects"


def killed(owner, method):
    """The work ends where it would call this, as it does when the process dies."""
    return mock.patch.object(owner, method, side_effect=asyncio.CancelledError)


async def dies(_replying, _message, sending, **_):
    sending.close()
    raise asyncio.CancelledError


CRASHES = {
    "while searching": lambda: killed(Answerer, "ask"),
    "before sending": lambda: mock.patch.object(Replying, "send", dies),
    "after sending": lambda: killed(ReplyGate, "finish"),
}


async def test_questions_put_while_it_was_down_are_answered_once(chat):
    await chat.start()
    await chat.say("hello", chat.direct)
    await chat.stop()
    await chat.say(SOLVED_PASTE, chat.general, mention=True)
    await chat.say(SOLVED_PASTE, chat.direct)
    await chat.open_thread(SOLVED_PASTE, by=chat.ben)
    await chat.say(SOLVED_HEADER_PASTE, chat.general, chat.ben)
    assert [FIX in reply.text for reply in await chat.start()] == [True] * 3
    assert await chat.start() == []


async def test_it_leaves_alone_what_is_too_old_and_what_a_person_took_up(chat):
    chat.fake.days_behind = 1
    await chat.say(SOLVED_PASTE, chat.general, mention=True)
    chat.fake.days_behind = 0
    await chat.say(SOLVED_PASTE)
    await chat.say("Looking into it.", by=chat.ben, under=chat.last_said)
    assert await chat.start() == []
    await chat.stop()
    await chat.say(SOLVED_PASTE, chat.general, mention=True)
    assert await chat.start(chat={"catch_up_minutes": 0}) == []


async def test_a_follow_up_is_caught_up_too(chat):
    await chat.start()
    chat.add(*POUCH_THREADS)
    first = await chat.ask(POUCH)
    await chat.stop()
    await chat.say("still fails", under=first)
    assert sorted(cures_in(first) + cures_in(*await chat.start())) == sorted(CURES)


@pytest.mark.parametrize("crash", CRASHES)
async def test_a_reply_that_a_crash_cut_off_arrives_once_and_the_conversation_goes_on(chat, crash):
    await chat.start()
    chat.add(*POUCH_THREADS)
    with CRASHES[crash]():
        shown = await chat.say(POUCH, chat.general, mention=True)
    (first,) = shown + await chat.start()
    with CRASHES[crash]():
        shown = await chat.say("still fails", under=first)
    (second,) = shown + await chat.start()
    assert sorted(cures_in(first) + cures_in(second)) == sorted(CURES)
    assert "no other fix" in (await chat.say("still fails", under=second))[0].text
    assert len(list(chat.store.questions)) == 1


@pytest.mark.parametrize("crash", ["while searching", "before sending"])
@pytest.mark.parametrize(("text", "told"), [(SOLVED_PASTE, FIX), ("window icon", "give it again")])
async def test_a_command_that_a_crash_cut_off_is_answered(chat, crash, text, told):
    await chat.start()
    with CRASHES[crash]():
        assert await chat.command(text) == []
    (reply,) = await chat.start()
    assert reply.private and told in reply.text
    assert await chat.start() == []
    assert chat.store.underway.open_commands(chat.platform) == []


async def test_a_lost_store_does_not_make_it_answer_again(chat):
    await chat.start()
    await chat.ask(SOLVED_PASTE)
    chat.store.database.rows("DELETE FROM claims")
    assert await chat.start() == []


@on_slack
async def test_with_the_first_releases_scopes_it_still_catches_up(chat):
    chat.fake.scopes.remove("im:read")
    await chat.start()
    await chat.say("hello", chat.direct)
    await chat.stop()
    await chat.say(SOLVED_PASTE, chat.direct)
    assert [FIX in reply.text for reply in await chat.start()] == [True]
