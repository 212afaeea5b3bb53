"""A sync and the running bot read threads from one allowance."""

from bot.slack import history
from knowledge.store.threads import Outcome
from tests.bot.slack.test_history import past_thread
from tests.fakes.slack import MENTION
from tests.fakes.slack_bot import TOKENS
from tests.fakes.slack_limits import shown
from tests.samples import SOLVED_PASTE


async def test_a_sync_stays_under_slacks_limit(slack, open_forum, monkeypatch):
    monkeypatch.setattr(history, "THREADS_IN_A_BURST", 3)
    monkeypatch.setattr(history, "BURST_SECONDS", 1)
    slack.rate_limits["conversations.replies"] = (4, 0.8)
    for number in range(7):
        past_thread(slack, f"quill{number}")
    summary = await history.sync_history(open_forum(), TOKENS, endpoints=slack.endpoints)
    assert (summary.outcomes, slack.throttled) == ({Outcome.ADDED: 7}, 0)


async def test_a_reply_does_not_sit_out_the_limit(slack, bot):
    question = slack.write(SOLVED_PASTE)
    slack.rate_limits["conversations.replies"] = (0, 600)
    await slack.say(f"{MENTION} any idea?", thread=question)
    await bot.settled()
    assert slack.throttled and shown(slack.posts[-1])
