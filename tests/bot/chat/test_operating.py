"""What an operator can turn on: quiet offers, judging shadow mode, preferred sources, names, and reloading."""

import signal

import msgspec
import pytest

from benchmarks.served import served
from bot.core.home import Home
from tests.bot.chat.archive import CURES, POUCH, POUCH_THREADS, cures_in
from tests.fakes import discord_world, slack
from tests.samples import SOLVED_PASTE, UNKNOWN_PASTE, make_thread

FIX = "after the objects"
UNSURE = {"answers": {"caution": 1}}


async def test_a_strong_maybe_gets_one_line_whose_button_shows_the_fixes_privately(chat):
    await chat.start(tables=UNSURE)
    assert await chat.say(SOLVED_PASTE, by=chat.ben) == []
    await chat.start(chat={"offer_above": 0.3}, tables=UNSURE)
    assert await chat.say(UNKNOWN_PASTE) == []
    (offer,) = await chat.say(SOLVED_PASTE)
    assert "\n" not in offer.text and FIX not in offer.text
    await chat.say("still fails", under=offer)
    assert chat.store.database.rows("SELECT * FROM votes") == []
    (shown,) = await chat.press(offer, "Show me privately")
    assert shown.private and FIX in shown.text and "Still fails" in shown.buttons


@pytest.mark.parametrize(("button", "is_right"), [("Post", True), ("Reject", False)])
async def test_a_moderator_judges_what_shadow_mode_would_have_said(chat, button, is_right):
    await chat.start(shadow=True, moderator_channel=chat.moderators)
    (shadow,) = await chat.say(SOLVED_PASTE)
    assert await chat.say("still fails", under=chat.last_said) == []
    assert "Only a moderator" in (await chat.press(shadow, button, chat.ben))[0].text
    posted = [it for it in await chat.press(shadow, button, chat.mod) if not it.private]
    assert [(it.channel, FIX in it.text) for it in posted] == [(chat.help, True)] * is_right
    (question,) = chat.store.questions
    assert chat.store.judgements.all() == {(question.learned_key, "forum.example.org/t/812"): is_right}
    assert question.state == ("answered" if is_right else "open")
    assert all(it.private for it in await chat.press(shadow, "Post", chat.mod))


async def test_a_channel_prefers_its_sources_and_a_question_the_repository_that_it_names(chat):
    repositories = [f"https://github.com/example/{name}" for name in ("core", "bindings")]
    threads = [
        make_thread(1, "No pouch", *(post.body for post in thread.posts), accepted=2, url=f"{repository}/issues/1")
        for repository, thread in zip(repositories, POUCH_THREADS, strict=True)
    ]
    await chat.start(prefer_sources={"#general": repositories[:1], chat.help: repositories[1:]})
    chat.add(*threads)
    for channel, cure in zip((chat.general, chat.help), CURES, strict=True):
        assert min(cures_in(reply := await chat.ask(POUCH, channel)), key=reply.text.index) == cure
    for repository, cure in zip(("example/core", "example/bindings"), CURES, strict=True):
        reply = await chat.ask(f"Building {repository} fails:\n{POUCH}", chat.staff)
        assert min(cures_in(reply), key=reply.text.index) == cure


async def test_channels_can_be_given_by_name(chat, caplog):
    await chat.start(watch_channels=["#General", "#nowhere"], learn_channels=["help"], moderator_channel="#moderators")
    assert "is named #nowhere" in caplog.text
    assert await chat.say(POUCH) == []
    await chat.say("Run `make unpack-pouch` first.", by=chat.ben, under=chat.last_said)
    assert (await chat.mark(chat.last_said, chat.ada))[0].channel == chat.moderators
    assert len(await chat.say(SOLVED_PASTE, chat.general)) == 1
    assert (await chat.sync()).outcomes.total() == 1


@pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="Windows has no SIGHUP")
async def test_sighup_reloads_the_settings_and_a_bad_file_leaves_the_old_ones(indexed_forum):
    async with served(indexed_forum.home.path) as bot:
        file = Home(bot.log_file.with_name("home")).settings_file

        async def reload(text, logged):
            file.write_bytes(text)
            bot.process.send_signal(signal.SIGHUP)
            await bot.until(lambda: any(logged in row["event"] for row in bot.log()))

        settings = msgspec.toml.decode(file.read_bytes()) | UNSURE | {"chat": {"offer_above": 0.1}}
        for platform in ("discord", "slack"):
            settings[platform] |= {"watch_channels": ["#general"], "learn_channels": ["#general"]}
        await reload(msgspec.toml.encode(settings), "Reloaded")
        await reload(b"[chat]\nqueue_size = 0", "old ones hold")
        for fake, channel in ((bot.discord, discord_world.GENERAL), (bot.slack, slack.GENERAL)):
            message = await fake.say(SOLVED_PASTE, channel)
            assert "not sure" in str(await bot.until(lambda fake=fake, message=message: fake.replies_to(message)))
        assert "Mark as solution" in [command["name"] for command in bot.discord.commands]
