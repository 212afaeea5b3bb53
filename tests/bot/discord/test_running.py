"""Connections, load, shutdown and what is kept."""

import asyncio
from datetime import UTC, datetime, timedelta
from unittest import mock

import pytest

from bot.discord.client import DiscordClient
from bot.discord.runner import DiscordRunner
from knowledge.problems import SeenitError
from tests.bot.discord.running import FIX
from tests.fakes.discord import MENTION
from tests.fakes.discord_world import ADA, ELSEWHERE, GENERAL, OTHER_SERVER, SERVER
from tests.samples import SOLVED_PASTE
from tests.waiting import until

QUESTION = f"{MENTION} {SOLVED_PASTE}"


@pytest.mark.parametrize("politely", [True, False])
async def test_what_was_asked_during_a_reconnect_is_answered(bot, fake, politely):
    await bot.start()
    await fake.gateway.ask_to_reconnect() if politely else fake.gateway.drop()
    message = await fake.say(QUESTION)
    await until(lambda: fake.gateway.resumes and bot.runner.connected)
    await bot.settle()
    assert len(fake.replies_to(message)) == 1
    assert fake.gateway.identifies == 1


@pytest.mark.parametrize("mishap", [429, "drop"])
async def test_a_reply_that_meets_a_rate_limit_or_a_cut_arrives_once(bot, fake, mishap):
    await bot.start()
    fake.rest.mishap(mishap, "POST /channels")
    assert len(await bot.replies(QUESTION)) == 1
    assert sum(call.startswith("POST /channels") for call in fake.rest.calls) == 2


async def test_it_shards_by_itself(bot, fake):
    fake.shards = 2
    with mock.patch.object(DiscordClient, "before_identify_hook", mock.AsyncMock()):  # The library waits 5 s a shard.
        await bot.start(servers=[SERVER, OTHER_SERVER])
    assert fake.gateway.session_for(SERVER) is not fake.gateway.session_for(OTHER_SERVER)
    for channel in (GENERAL, ELSEWHERE):
        assert FIX in (await bot.asked(SOLVED_PASTE, channel))["content"]


async def test_a_refused_token_names_the_remedy(bot):
    bot.open()
    with pytest.raises(SeenitError, match="Reset Token"):
        await DiscordRunner(bot.dispatcher, bot.settings, "wrong").run(bot.stopping)


async def test_a_refused_intent_leaves_a_bot_that_answers_when_asked(bot, fake):
    fake.message_content = False
    await bot.start()
    assert "turn on Message Content Intent" in bot.complaints
    assert FIX in (await bot.asked(SOLVED_PASTE))["content"]


async def test_it_can_run_again_after_an_outage(bot, fake):
    bot.open()
    fake.rest.mishap(503, "/users/@me")
    with pytest.raises(Exception, match="503") as outage:
        await bot.runner.run(bot.stopping)
    assert not isinstance(outage.value, SeenitError) and not bot.runner.connected
    running = asyncio.create_task(bot.runner.run(bot.stopping))
    await until(lambda: bot.runner.connected)
    assert FIX in (await bot.asked(SOLVED_PASTE))["content"]
    bot.stopping.set()
    await running


async def test_a_crash_loop_does_not_use_up_the_days_connections(bot, fake):
    fake.sessions_left = 3
    bot.open()
    running = asyncio.create_task(bot.runner.run(bot.stopping))
    await until(lambda: "waits 60 minutes" in bot.complaints)
    bot.stopping.set()
    await running
    assert fake.gateway.identifies == 0


async def test_past_the_queue_askers_hear_that_it_is_busy_and_come_first(bot, fake):
    await bot.start({"queue_size": 2})
    with bot.searches_held():
        messages = []
        for content in (SOLVED_PASTE, f"me too\n{SOLVED_PASTE}", QUESTION, QUESTION):
            messages.append(await fake.say(content))
            await until(lambda: bot.dispatcher.workload.queued + len(bot.decisions) == len(messages))
        command = await fake.command("error", text=SOLVED_PASTE)
        await until(lambda: command.replies and fake.sent)
    await bot.settle()
    replies = [[reply["content"] for reply in fake.replies_to(message)] for message in messages]
    assert replies[1] == [] and FIX in replies[2][0]
    assert "busy" in replies[3][0] and "busy" in command.text


async def test_stopping_finishes_the_replies_under_way(bot, fake):
    await bot.start()
    with bot.searches_held() as begun:
        early, command = await fake.say(QUESTION), await fake.command("error", text=SOLVED_PASTE)
        await until(lambda: len(begun) == 2)
        stopping = asyncio.create_task(bot.stop())
        late = await fake.say(QUESTION)
        await until(lambda: fake.replies_to(late))
        assert not stopping.done()
    await stopping
    assert FIX in fake.replies_to(early)[0]["content"] and FIX in command.text
    assert "restarting" in fake.replies_to(late)[0]["content"]


async def test_with_a_store_that_cannot_be_written_an_asker_still_gets_the_fix(bot):
    await bot.start()
    full = SeenitError("Cannot write the store. Free some disk space.")
    with mock.patch.object(bot.archive.store.database, "transaction", side_effect=full):
        assert await bot.replies(SOLVED_PASTE) == []
        reply = await bot.asked(SOLVED_PASTE)
    assert FIX in reply["content"] and reply["components"] == []
    assert "Free some disk space" in bot.complaints


async def test_only_the_masked_error_is_kept(bot, fake, home, caplog):
    secret = "ghp_" + "a1B2" * 9
    await bot.start()
    reply = await bot.asked(
        f"my aardvark says\nfatal: unable to access 'https://{secret}@example.org/x.git/': timed out"
    )
    await bot.after(fake.press("This fixed it", await bot.asked(f"my aardvark says\n{SOLVED_PASTE}")))
    await bot.after(fake.command("search", words="aardvark"))
    errors = [error for (error,) in bot.rows("SELECT error FROM questions")]
    assert "[redacted]" in errors[0] and "dlopen" in errors[1]
    await bot.stop()
    kept = b"".join(file.read_bytes() for file in home.path.rglob("*") if file.is_file())
    logged = repr([vars(record) for record in caplog.records])
    assert not any(text.encode() in kept for text in (secret, "aardvark", ADA))
    assert not any(text in logged for text in (secret, "aardvark", fake.token))
    assert secret not in reply["content"]


async def test_questions_votes_and_buttons_expire(bot, fake):
    await bot.start()
    old = await bot.asked(SOLVED_PASTE)
    await bot.after(fake.press("This fixed it", old))
    times = {"questions": "asked_at", "votes": "voted_at", "replies": "made_at", "claims": "claimed_at"}
    for table, column in times.items():
        bot.rows(f"UPDATE {table} SET {column} = '{(datetime.now(UTC) - timedelta(days=8)).isoformat()}'")
    fresh = await bot.asked(SOLVED_PASTE)
    await bot.restart({"keep_days": 7})
    await until(lambda: not bot.rows("SELECT * FROM votes"))
    assert len(bot.rows("SELECT * FROM questions")) == 1
    assert "too old" in (await bot.after(fake.press("This fixed it", old))).text
    assert "Thank you" in (await bot.after(fake.press("This fixed it", fresh))).text
