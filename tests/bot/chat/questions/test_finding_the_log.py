"""The log is not always in the message that calls the bot, nor always text."""

import gzip
import io
import zipfile

import pytest

from bot.inputs import screenshots
from tests.bot.chat.conftest import on_discord
from tests.fakes.github import TOKEN
from tests.fakes.links import FakeFiles, FakeGitHubLogs
from tests.samples import SOLVED_HEADER_PASTE, SOLVED_PASTE, WRAPPER_PASTE
from tests.screenshots import screenshot

FIX = "after the objects"


async def test_a_mention_after_a_log_means_that_persons_log(chat):
    await chat.start()
    await chat.say(SOLVED_PASTE, chat.general)
    await chat.say(SOLVED_HEADER_PASTE, chat.general, chat.ben)
    await chat.say("It built yesterday.", chat.general)
    assert FIX in (await chat.ask("any idea?")).text
    assert "set_window_icon" in (await chat.ask("How do I change the window icon?")).text


async def test_a_mention_means_the_log_that_it_replies_to_whose_author_can_then_follow_up(chat):
    await chat.start()
    await chat.say(SOLVED_PASTE, chat.general)
    reply = await chat.ask("seen this?", by=chat.ben, under=chat.last_said)
    assert FIX in reply.text
    await chat.say("that fixed it", under=reply)
    assert [question.state for question in chat.store.questions] == ["fixed"]


@on_discord
async def test_a_mention_that_quotes_only_the_last_line_still_means_the_log_that_it_replies_to(chat):
    await chat.start()
    await chat.say(SOLVED_HEADER_PASTE, chat.general)
    assert "libsnappy-dev" in (await chat.ask(WRAPPER_PASTE, under=chat.last_said)).text


async def test_in_a_thread_it_means_the_askers_latest_log_and_not_one_quoted_in_advice(chat):
    await chat.start()
    opening, _ = await chat.open_thread(SOLVED_HEADER_PASTE, chat.general)
    await chat.say("", thread=opening, files=[("build.log", SOLVED_PASTE)])
    await chat.say(f"If you get\n```\n{SOLVED_HEADER_PASTE}\n```\nyou need the headers.", by=chat.ben, thread=opening)
    assert FIX in (await chat.ask("help", by=chat.ben, thread=opening)).text


@pytest.mark.parametrize("call", ["", "my build is broken", WRAPPER_PASTE])
async def test_a_log_that_follows_a_mention_is_the_question(chat, call):
    await chat.start()
    await chat.ask(call)
    assert await chat.say(SOLVED_PASTE, chat.general, chat.ben) == []
    await chat.start()
    (reply,) = await chat.say(SOLVED_PASTE, chat.general)
    assert FIX in reply.text
    assert await chat.say(SOLVED_HEADER_PASTE, chat.general) == []


async def test_a_log_long_after_a_mention_is_not(chat):
    await chat.start()
    await chat.ask("")
    chat.fake.days_behind = -1 / 24
    assert await chat.say(SOLVED_PASTE, chat.general) == []


async def test_packed_logs_are_read(chat):
    await chat.start()
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("logs/build.txt", SOLVED_PASTE)
    for file in (("build.log.gz", gzip.compress(SOLVED_PASTE.encode())), ("logs.zip", packed.getvalue())):
        assert FIX in (await chat.ask("", files=[file])).text


@pytest.mark.skipif(not screenshots.is_installed(), reason="the screenshots extra is not installed")
async def test_a_screenshot_is_read_and_the_reply_says_so(chat):
    await chat.start()
    await chat.say("", chat.general, files=[("terminal.png", screenshot(SOLVED_HEADER_PASTE))])
    reply = await chat.ask("what is this?")
    assert all(words in reply.text for words in ("snappy-c.h", "libsnappy-dev", "from a screenshot"))


async def test_any_other_link_is_said_not_to_have_been_opened(chat):
    await chat.start()
    assert "did not open the link to logs.example.org" in (await chat.ask("https://logs.example.org/1")).text
    assert await chat.say("https://logs.example.org/2", by=chat.ben) == []


async def test_a_link_to_a_run_a_gist_or_a_listed_paste_site_is_opened(chat, monkeypatch):
    with FakeFiles() as site, FakeGitHubLogs(site) as github:
        monkeypatch.setenv("GITHUB_SERVER_URL", github.origin)
        monkeypatch.delenv("GITHUB_API_URL", raising=False)
        monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
        await chat.start(tables={"inputs": {"paste_sites": [f"{site.origin}/raw/{{id}}"]}})
        chat.store.sources.add(f"{github.url}/issues", "github-issues")
        github.add_job(7, SOLVED_PASTE)
        github.add_gist(gist := "aa5a315d61ae9438b18d", SOLVED_PASTE)
        site.texts["/raw/Ab3dE"] = SOLVED_PASTE
        for link in (f"{github.url}/actions/runs/7", f"{github.origin}/gist/ada/{gist}", f"{site.origin}/Ab3dE"):
            assert FIX in (await chat.ask(f"any idea? {link}")).text
        (unprompted,) = await chat.say(f"CI is red: {github.url}/actions/runs/7", by=chat.ben)
        assert FIX in unprompted.text
