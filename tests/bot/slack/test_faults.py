"""Faults that other chat bots have shipped. More are in test_rendering.py and test_history.py."""

import asyncio
import shutil

import aiohttp
import pytest

from bot.slack.runner import SlackRunner
from bot.slack.tokens import SlackTokens
from bot.slack.transports import CONNECTIONS
from knowledge.problems import SeenitError
from tests.fakes.slack import ADA, BEN, GENERAL, HELP, MENTION
from tests.fakes.slack_api import APP_TOKEN, BOT_TOKEN
from tests.fakes.slack_bot import TOKENS, slack_settings
from tests.fakes.slack_limits import code_blocks, shown
from tests.fakes.slack_wire import signed_headers
from tests.samples import SOLVED_HEADER_PASTE, SOLVED_PASTE
from tests.waiting import until

FIX = "Add -ldl after the objects."


@pytest.mark.parametrize("mode", ["socket", "http"])
async def test_retries_get_one_reply_also_during_the_search_and_after_a_restart(slack, start, gate, mode):
    bot = await start(mode=mode)
    delivery = await slack.event(slack.write(f"{MENTION} {SOLVED_PASTE}", GENERAL))
    await until(lambda: gate.entered)
    await slack.wire.again(delivery)
    await slack.wire.acknowledged()
    gate.opened.set()
    await bot.settled()
    await slack.wire.again(delivery)
    await bot.stop()

    bot = await start(mode=mode)
    await slack.wire.again(delivery)
    await bot.settled()
    assert (len(slack.posts), gate.entered) == (1, 1)


async def test_a_mention_that_arrives_as_two_events_gets_one_reply(slack, bot):
    await slack.say(f"{MENTION} {SOLVED_PASTE}", HELP)
    await bot.settled()
    assert [delivery.payload["event"]["type"] for delivery in slack.wire.deliveries[:2]] == ["message", "app_mention"]
    assert len(slack.posts) == 1


async def test_link_previews_are_no_edits(slack, bot):
    await slack.say(SOLVED_PASTE)
    await bot.settled()
    preview = [{"text": SOLVED_HEADER_PASTE}]
    await slack.edit(slack.posts[0], attachments=preview)
    await slack.edit(slack.write(f"{MENTION} {SOLVED_HEADER_PASTE}"), attachments=preview)
    await bot.settled()
    assert len(slack.posts) == 1


async def test_bots_are_never_answered(slack, bot):
    text = f"{MENTION} {SOLVED_PASTE}"
    await slack.say(text, user="U0SEENIT", bot_id="B0SEENIT")
    await slack.say(text, user="U0OTHER", bot_id="B0OTHER")
    await slack.say(text, user=None, subtype="bot_message", bot_id="B0HOOK")
    await slack.say(text, user="USLACKBOT")
    await bot.settled()
    assert slack.posts == []


async def test_broadcasts_and_other_peoples_mentions_are_not_for_the_bot(slack, bot):
    for call in ("<!everyone>", "<!channel>", "<!here>", f"<@{BEN}>", "&lt;@U0SEENIT&gt;"):
        await slack.event(slack.write("", GENERAL) | {"text": f"{call} the build is broken\n{SOLVED_PASTE}"})
    await bot.settled()
    assert slack.posts == []


async def test_slacks_rewriting_of_a_paste_is_undone(slack, bot):
    typed = "setup.py:3:1: error: no match for 'std::vector<int>&&' in #include <stdio.h>"
    sent = (
        "<http://setup.py|setup.py>:3:1: error: no match for 'std::vector&lt;int&gt;&amp;&amp;' "
        "in #include &lt;stdio.h&gt;"
    )
    await slack.event(slack.write("", GENERAL) | {"text": f"{MENTION} {sent}"})
    await slack.say(MENTION, GENERAL, files=[slack.upload(typed)])
    await bot.settled()
    assert [code_blocks(reply)[0] for reply in slack.posts] == [typed, typed]


async def test_events_of_no_interest_are_acknowledged_too(slack, bot):
    await slack.event({"type": "reaction_added", "user": ADA, "reaction": "eyes"})
    await slack.event(slack.write(f"{MENTION} has joined the channel", subtype="channel_join"))
    await bot.settled()
    assert [delivery.acked_at is not None for delivery in slack.wire.deliveries] == [True, True]
    assert slack.posts == []


@pytest.mark.parametrize("mode", ["socket", "http"])
async def test_acknowledgements_and_buttons_go_on_while_searches_block(slack, start, gate, mode):
    bot = await start(mode=mode)
    for _ in range(3):
        await slack.command(SOLVED_PASTE)
    await until(lambda: gate.entered)
    await slack.say(SOLVED_PASTE)
    await slack.command("help")
    await slack.wire.acknowledged()
    await until(lambda: slack.whispers)
    assert [FIX in shown(whisper) for whisper in slack.whispers] == [False]
    gate.opened.set()
    await bot.settled()
    assert (len(slack.whispers), len(slack.posts)) == (4, 1)


async def test_past_the_queue_askers_are_told_that_it_is_busy(slack, start, gate):
    bot = await start(chat={"queue_size": 1})
    await slack.command(SOLVED_PASTE)
    await until(lambda: gate.entered)
    await slack.say(SOLVED_PASTE, HELP)
    await slack.say(f"{MENTION} {SOLVED_PASTE}", GENERAL, BEN)
    await until(lambda: slack.whispers)
    gate.opened.set()
    await bot.settled()
    assert [(whisper["to"], "busy" in shown(whisper)) for whisper in slack.whispers] == [(BEN, True), (ADA, False)]
    assert slack.posts == []


async def test_stopping_finishes_the_replies_under_way(slack, bot, gate):
    await slack.say(f"{MENTION} {SOLVED_PASTE}", GENERAL)
    await until(lambda: gate.entered)
    await slack.wire.acknowledged()
    bot.stopping.set()
    await slack.command(SOLVED_PASTE, user=BEN)
    await until(lambda: any(whisper["to"] == BEN for whisper in slack.whispers))
    assert not bot.running.done()
    gate.opened.set()
    await bot.running
    assert FIX in shown(slack.posts[0])
    assert [(whisper["to"], "restarting" in shown(whisper)) for whisper in slack.whispers] == [(BEN, True)]
    assert not bot.runner.connected


@pytest.mark.parametrize("filler", ["ok\n" * 1_700_000, "x" * 200_000, "`" * 4000], ids=["5MB", "line", "ticks"])
async def test_runaway_input_is_answered(slack, bot, filler):
    await slack.say(f"{MENTION} {'<' * 8000} {filler[:4000]}", files=[slack.upload(f"{filler}\n{SOLVED_PASTE}")])
    await bot.settled()
    assert "dlopen" in code_blocks(slack.posts[0])[0]


async def test_a_forbidden_reply_is_logged_with_its_remedy_and_the_asker_is_told(slack, bot, caplog):
    slack.channels[GENERAL]["is_read_only"] = True
    slack.failures["chat.postEphemeral"] = "restricted_action"
    await slack.say(f"{MENTION} {SOLVED_PASTE}", GENERAL)
    await bot.settled()
    assert [(post["channel"], "posting permissions" in shown(post)) for post in slack.posts] == [(ADA, True)]
    assert "restricted_action" in caplog.text


async def test_an_unreadable_index_is_logged_with_its_remedy_and_the_asker_is_told(slack, start, home, caplog):
    shutil.rmtree(home.index_folder)
    home.index_folder.write_text("a file where the folder should be")
    bot = await start()
    await slack.say(SOLVED_PASTE, HELP, BEN)
    await slack.say(f"{MENTION} {SOLVED_PASTE}", GENERAL)
    await bot.settled()
    assert [(whisper["to"], "could not" in shown(whisper)) for whisper in slack.whispers] == [(ADA, True)]
    assert "seenit doctor" in caplog.text


async def test_a_429_delays_a_reply_without_losing_or_doubling_it(slack, bot):
    slack.throttles["chat.postMessage"].append(1)
    slack.throttles["response_url"].append(1)
    await slack.say(SOLVED_PASTE)
    await slack.command(SOLVED_PASTE)
    await bot.settled()
    assert (slack.throttled, len(slack.posts), len(slack.whispers)) == (2, 1, 1)


@pytest.mark.parametrize("how", ["refresh", "cut"])
async def test_a_lost_connection_is_replaced_while_the_other_carries_on(slack, start, monkeypatch, how):
    monkeypatch.setattr("bot.slack.transports.PING_SECONDS", 1)
    bot = await start()
    if how == "cut":
        slack.wire.cut()
    else:
        await slack.wire.ask_to_reconnect()
    await slack.command(SOLVED_PASTE)
    await until(lambda: slack.wire.connections == CONNECTIONS)
    for _ in range(CONNECTIONS):
        await slack.command(SOLVED_PASTE)
    await bot.settled()
    assert len(slack.whispers) == 1 + CONNECTIONS
    assert bot.runner.connected


async def test_http_mode_takes_only_what_slack_signed(slack, start):
    await start(mode="http")
    body = '{"type": "url_verification", "challenge": "echo-me"}'
    requests = (
        (body, signed_headers(body)),
        (body, {}),
        (body, signed_headers(body, secret="another")),
        (body, signed_headers(body, age=400)),
        (body.replace("echo", "edit"), signed_headers(body)),
        (b"\xff{", signed_headers(body)),
        ("ssl_check=1&token=x", {}),
    )
    answers = []
    async with aiohttp.ClientSession(headers={"Content-Type": "application/json"}) as session:
        for data, headers in requests:
            async with session.post(slack.wire.request_url, data=data, headers=headers) as got:
                answers.append((got.status, "echo-me" in await got.text()))
    assert answers == [(200, True), *[(401, False)] * 5, (200, False)]


@pytest.mark.parametrize(
    ("tokens", "mode", "remedy"),
    [
        (SlackTokens("xoxb-wrong", APP_TOKEN), "socket", "Set SLACK_BOT_TOKEN"),
        (SlackTokens(BOT_TOKEN, "xapp-wrong"), "socket", "Set SLACK_APP_TOKEN"),
        (SlackTokens(BOT_TOKEN, APP_TOKEN), "http", "Set SLACK_SIGNING_SECRET"),
        (TOKENS, "http", "Change `host` or `port`"),
    ],
)
async def test_what_trying_again_cannot_cure_ends_it_with_the_remedy(slack, bot, tokens, mode, remedy):
    settings = slack_settings(mode=mode, port=int(slack.url.rpartition(":")[2]))
    with pytest.raises(SeenitError, match=remedy):
        await SlackRunner(bot.dispatcher, settings, tokens, slack.endpoints).run(asyncio.Event())


async def test_an_outage_at_the_start_is_worth_trying_again(slack, bot):
    slack.failures["auth.test"] = "service_unavailable"
    with pytest.raises(ConnectionError, match="service_unavailable"):
        await SlackRunner(bot.dispatcher, slack_settings(), TOKENS, slack.endpoints).run(asyncio.Event())
