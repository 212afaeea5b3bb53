"""Both bots in one real `seenit serve` process."""

import pytest

from benchmarks.chat_load import Outcome, Sent
from benchmarks.served import served
from tests.fakes.discord import FakeDiscord
from tests.fakes.discord_world import GENERAL, MOD
from tests.fakes.slack_api import BOT_TOKEN
from tests.samples import SOLVED_PASTE, header_error

FIX = "after the objects."


@pytest.fixture
def forum(indexed_forum):
    return indexed_forum.home.path


async def test_a_fix_from_a_public_channel_answers_on_the_other_platform_and_a_clean_run_logs_no_complaint(forum):
    discord, paste = FakeDiscord(), header_error("quokka/pouch.h")
    discord.guilds.popitem()  # the unlisted server, which would be worth a warning
    async with served(forum, {"discord": {"learn_channels": [GENERAL], "public_channels": [GENERAL]}}, discord) as bot:
        question = await discord.say(paste, GENERAL)
        solution = await discord.say("Install libquokka-dev first.", GENERAL, MOD, reply_to=question)
        marking = await discord.use_action("Mark as solution", solution, MOD)
        await bot.until(lambda: marking.replies)
        assert "Install libquokka-dev first." in await bot.ask_on_slack(paste)
        assert await bot.stop() == 0
        assert [row["event"] for row in bot.log() if row["level"] != "info"] == []
        assert not any(secret in bot.log_file.read_text() for secret in ("quokka", discord.token, BOT_TOKEN))


async def test_one_platforms_failure_does_not_stop_the_other_and_sigterm_finishes_replies(forum):
    async with served(forum) as bot:
        discord, slack = bot.discord, bot.slack
        slack.failures["apps.connections.open"] = "service_unavailable"
        while slack.wire.connections:
            slack.wire.cut()
        assert FIX in await bot.ask_on_discord(SOLVED_PASTE)

        slack.failures.clear()
        discord.token = "reset in the meantime"
        discord.gateway.drop()
        await bot.until(lambda: any("Reset Token" in row["event"] for row in bot.log()) and slack.wire.connections)
        assert FIX in await bot.ask_on_slack(SOLVED_PASTE)

        slack.throttles["response_url"].append(1)
        await slack.command(SOLVED_PASTE)
        await bot.until(lambda: slack.throttled)
        assert await bot.stop() == 0
        assert len(slack.whispers) == 1


@pytest.mark.parametrize(
    ("kind", "replies", "acks", "passed"),
    [
        ("mention", ["the fix"], [0.1], True),
        ("unprompted", [], [], True),
        ("mention", [], [], False),
        ("command", ["I am busy with other questions. Please ask again in a minute."], [], False),
        ("unprompted", ["the fix", "the fix"], [], False),
        ("follow-up", ["I found no error in that, and no thread that fits it."], [], False),
        ("screenshot", ["I did not read terminal.png: I am busy."], [], False),
        ("talk", ["the fix"], [], False),
        ("command", ["the fix"], [3.1], False),
        ("command", ["the fix"], [None], False),
    ],
)
def test_the_load_benchmark_would_notice(kind, replies, acks, passed):
    outcome = Outcome()
    outcome.add(Sent("slack", kind, 0, lambda: [(1, text) for text in replies]))
    outcome.add_acks(acks)
    assert outcome.passed == passed
