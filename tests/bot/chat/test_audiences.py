"""What is learned in a chat is quoted only to those who could read it there."""

import json

import pytest

from bot.core.answering import Answerer
from knowledge.viewer import PUBLIC, Viewer, is_private, open_audience
from tests.bot.chat.conftest import on_discord, on_slack
from tests.samples import header_error

PASTE, HOST = header_error("wombat/burrow.h"), "corpbox7"


async def learn(chat, channel=None, **settings):
    await chat.start(**settings)
    question, _ = await chat.open_thread(f"```\n{PASTE}\n```", channel)
    await chat.say(f"Run `make unpack HOST={HOST}` and build again.", by=chat.ben, thread=question)
    await chat.mark(chat.last_said, chat.mod)


async def is_quoted(chat, channel, by=None):
    shown = await chat.say(PASTE, channel, by, mention=channel != chat.direct)
    assert shown
    return HOST in json.dumps([reply.raw for reply in shown], default=str)


def is_seen_by(chat, viewer):
    return any(HOST in fix.text for fix in Answerer(chat.archive).ask(PASTE, viewer).fixes)


async def test_it_reaches_members_and_nobody_else(chat, seenit):
    await learn(chat)
    assert [await is_quoted(chat, channel) for channel in (chat.general, chat.staff, chat.direct)] == [True] * 3
    others = {"discord": ("slack", "discord:4242"), "slack": ("discord:4242",)}[chat.platform]
    assert not any(is_seen_by(chat, viewer) for viewer in (PUBLIC, Viewer.of(*map(open_audience, others))))
    assert HOST in seenit("export").stdout and HOST not in seenit("export", "--public").stdout
    (key,) = chat.store.threads.keys(chat.platform)
    assert not is_private(chat.store.threads.get(key).audience)
    assert not any(PUBLIC.may_see(question.audience) for question in chat.store.questions)


async def test_public_channels_opens_what_is_stored_and_closes_it_again(chat):
    await learn(chat)
    await chat.start(public_channels=chat.helping)
    assert is_seen_by(chat, PUBLIC)
    await chat.start()
    assert not is_seen_by(chat, PUBLIC) and await is_quoted(chat, chat.general)


async def test_an_export_that_names_no_audience_stays_inside_unless_declared_public(chat, seenit, tmp_path):
    await learn(chat, public_channels=chat.helping)
    (key,) = chat.store.threads.keys(chat.platform)
    (record,) = (line for line in seenit("export", "--public").stdout.splitlines() if HOST in line)
    (tmp_path / "old.jsonl").write_text(record)
    chat.store.threads.remove([key], files_may_restore=True)
    for options, is_public in (([], False), (["--public"], True)):
        assert seenit("import", tmp_path / "old.jsonl", *options).exit_code == 0
        assert is_seen_by(chat, PUBLIC) == is_public


@on_discord
async def test_a_direct_message_that_was_missed_is_answered_for_a_member(chat):
    await learn(chat)
    await chat.say("help", chat.direct)
    await chat.stop()
    await chat.say(PASTE, chat.direct)
    assert any(HOST in reply.text for reply in await chat.start())


@on_slack
@pytest.mark.parametrize("flag", ["is_ext_shared", "is_pending_ext_shared", "is_shared"])
async def test_a_shared_channel_gets_only_its_own_fixes(chat, flag):
    chat.fake.add_channel("C0SHARED", "partners", **{flag: True})
    await learn(chat)
    assert not await is_quoted(chat, "C0SHARED")
    assert not any(HOST in reply.text for reply in await chat.command(PASTE, "C0SHARED"))
    await learn(chat, "C0SHARED", learn_channels=["C0SHARED"])
    assert await is_quoted(chat, "C0SHARED", chat.ben)


@on_slack
async def test_nothing_is_quoted_to_a_guest_or_in_front_of_one(chat):
    chat.fake.add_user("U0GUEST", "gus", is_restricted=True, is_ultra_restricted=True)
    chat.fake.add_user("U0OTHER", "oda", team_id="T0OTHER")
    chat.fake.guests[chat.general].append("U0GUEST")
    chat.fake.page_size = 2
    await learn(chat)
    for channel, asker in [(chat.general, "U0GUEST"), (chat.general, chat.ada), (chat.direct, "U0GUEST")]:
        assert not await is_quoted(chat, channel, asker)
    assert not await is_quoted(chat, chat.direct, "U0OTHER")
    assert await is_quoted(chat, chat.staff)


@on_slack
async def test_a_guest_counts_from_the_moment_of_joining(chat):
    await learn(chat)
    assert await is_quoted(chat, chat.general)
    chat.fake.add_user("U0GUEST", "gus", is_restricted=True)
    chat.fake.guests[chat.general].append("U0GUEST")
    await chat.fake.say("has joined the channel", chat.general, "U0GUEST", subtype="channel_join")
    await chat.news()
    assert not await is_quoted(chat, chat.general, chat.ben)


@on_slack
async def test_when_slack_does_not_say_who_reads_along_nothing_learned_elsewhere_is_quoted(chat):
    chat.fake.failures["users.list"] = "missing_scope"
    await learn(chat)
    assert not await is_quoted(chat, chat.general)
