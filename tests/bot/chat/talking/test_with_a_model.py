"""Chat with the operator's language model, through the real client and against a fake server."""

import asyncio
import itertools
import threading

import pytest

from tests.bot.chat.archive import CURES, POUCH, POUCH_THREADS, cures_in
from tests.fakes.model import FakeModel, saying
from tests.samples import SOLVED_PASTE, UNKNOWN_PASTE
from tests.waiting import until

IDEA = "Set `FROB_LEVEL=2` and build again."


@pytest.fixture
def model():
    with FakeModel() as fake:
        yield fake


@pytest.fixture
def start(chat, model):
    async def started(assistant=None, chat_settings=None, **settings):
        table = {"url": f"{model.origin}/v1", "model": "fake", "check": False} | (assistant or {})
        await chat.start(chat=chat_settings, tables={"assistant": table}, **settings)
        chat.add(*POUCH_THREADS)

    return started


def ever_new():
    numbers = itertools.count(1)
    return lambda material: saying(suggestion=f"Set `KNOB_{next(numbers)}=1`.")(material)


async def test_it_picks_the_first_answer_and_a_failure_gives_the_reply_without_it(chat, model, start):
    await start()
    model.reply = saying(quote=CURES[1])
    assert cures_in(await chat.ask(POUCH)) == [CURES[1]]
    model.reply = lambda _: "I would rather not."
    first = await chat.ask(SOLVED_PASTE)
    assert "-ldl" in first.text
    assert "Still fails" in (await chat.say("que no, hombre", under=first))[0].buttons


async def test_it_converses_from_the_thread_and_then_hands_over(chat, model, start):
    await start({"turns": 2}, moderator_channel=chat.moderators)
    model.reply = saying(quote=CURES[0])
    first = await chat.ask(POUCH)
    await chat.say("My aardvark is unwell.", chat.general, chat.ben)
    model.reply = ever_new()
    (second,) = await chat.say("Where is that folder?", under=first)
    (third,) = await chat.say("No entiendo, ¿dónde lo pongo?", under=second)
    assert "KNOB_1" in second.text and "KNOB_2" in third.text and "language model" in third.text
    said = model.read[-1].partition("CONVERSATION")[2]
    assert sorted(order := [said.index(it) for it in (CURES[0], "Where is", "KNOB_1", "No entiendo")]) == order
    assert "quokka/pouch.h" in model.read[-1] and "aardvark" not in model.read[-1] and "in vain" not in model.read[-1]
    call, _ = await chat.say("sigo sin entenderlo", under=third)
    assert call.channel == chat.moderators and len(model.read) == 3


async def test_a_second_log_is_read_with_what_went_before(chat, model, start):
    await start()
    model.reply = ever_new()
    first = await chat.ask(POUCH)
    (second,) = await chat.say(f"Now I get\n```\n{SOLVED_PASTE}\n```", under=first)
    assert "KNOB_2" in second.text and all(it in model.read[-1] for it in ("dlopen", "quokka/pouch.h", "KNOB_1"))


async def test_still_fails_tells_it_what_was_tried_and_never_brings_the_same_again(chat, model, start):
    await start()
    model.reply = saying(quote=CURES[0])
    first = await chat.ask(POUCH)
    model.reply = saying(suggestion=IDEA)
    (second,) = await chat.press(first, "Still fails")
    assert "FROB_LEVEL" in second.text and f"in vain: Fetch the submodules with `{CURES[0]}`" in model.read[-1]
    assert "no other fix" in (await chat.say("still fails", under=second))[0].text


async def test_private_places_are_sent_only_if_the_operator_says_so(chat, model, start):
    for private in (False, True):
        await start({"private": private})
        model.reply = ever_new()
        for place in (chat.staff, chat.direct):
            await chat.say("Where is that folder?", under=await chat.ask(POUCH, place), mention=True)
        assert bool(model.read) == private
        assert (
            "are not sent" in (await chat.ask("help", chat.help, chat.ben if private else chat.mod)).text
        ) != private


async def test_help_names_the_server_and_no_longer_promises_only_quotes(chat, start):
    await chat.start()
    assert "make nothing up" in (await chat.ask("help")).text
    await start({"url": "https://models.example.org/v1", "per_day": 0})
    text = (await chat.ask("help", by=chat.ben)).text
    assert "models.example.org" in text and "make nothing up" not in text


async def test_a_suggestion_is_shared_after_a_restart_pings_nobody_and_is_queued_by_its_asker(chat, model, start):
    await start()
    model.reply = saying(suggestion=f"{IDEA} Tell @everyone <!channel> <@&123> <@{chat.ben}>.")
    (private,) = await chat.command(UNKNOWN_PASTE)
    await start()
    (shared,) = await chat.press(private, "Share")
    assert "FROB_LEVEL" in shared.text and "language model" in shared.text and not shared.private
    assert shared.pings == []
    await chat.press(shared, "This fixed it", chat.ben)
    assert chat.store.suggestions.confirmed() == []
    await chat.press(shared, "This fixed it")
    (queued,) = chat.store.suggestions.confirmed()
    assert IDEA in queued.fix.text and "E0999" in queued.error and len(model.read) == 1


@pytest.mark.parametrize(("writes", "replies"), [("asked", 0), ("always", 1)])
async def test_a_suggestion_is_no_answer_unasked_by_default(chat, model, start, writes, replies):
    await start({"writes": writes}, {"offer_above": 0.1})
    model.reply = saying(suggestion=IDEA)
    assert len(await chat.say(UNKNOWN_PASTE)) == replies


async def test_a_slow_call_shows_that_it_is_working_and_holds_no_turn(chat, model, start):
    await start(chat_settings={"queue_size": 1})
    release = threading.Event()
    model.reply = lambda material: release.wait(30) and saying(suggestion=IDEA)(material)
    asking = asyncio.create_task(chat.say("", chat.general, mention=True, files=[("build.log", UNKNOWN_PASTE)]))
    fake, is_discord = chat.fake, chat.platform == "discord"
    try:
        await until(lambda: any("/typing" in call for call in fake.rest.calls) if is_discord else fake.whispers)
        await chat.send_command(SOLVED_PASTE, chat.staff)
        await until(
            lambda: "-ldl" in str([it.replies for it in fake.interactions.values()] if is_discord else fake.whispers)
        )
    finally:
        release.set()
    assert "FROB_LEVEL" in (await asking)[-1].text
