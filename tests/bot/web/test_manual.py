"""docs/json.md names everything public, and its example runs."""

import asyncio
import json
import os
import re
import shutil
from asyncio.subprocess import PIPE
from pathlib import Path

import pytest

from bot.replay.running import run_replay
from bot.web.front import PAGES
from bot.web.pages.ask import EXAMPLE
from tests.bot.reports.chat import ask_in_chat, vote
from tests.bot.web.serving import AS_MAINTAINER, READ_TOKEN, add, serving
from tests.samples import FORUM, SOLVED_PASTE, UNKNOWN_PASTE, make_thread

WEB = (Path(__file__).resolve().parents[3] / "docs" / "json.md").read_text("utf-8")
REPLAY = WEB[WEB.index("## The replay") : WEB.index("## Other commands")]


def field_names(value):
    """But not those of a fix, which are described with `seenit ask`."""
    if isinstance(value, dict):
        return set(value) | field_names(
            [inner for name, inner in value.items() if name not in ("fix", "fixes", "candidates")]
        )
    return set().union(*map(field_names, value)) if isinstance(value, list) else set()


def test_every_route_is_named():
    served = {f"{route.method} {route.path}" for page in PAGES for route in page.routes}
    assert set(re.findall(r"`((?:GET|POST) /[^`]*)`", WEB)) == served


async def test_the_commands_and_the_api_give_the_json_that_is_described(client, archive, seenit):
    add(archive, make_thread(850, "Plugins fail", f"```\n{SOLVED_PASTE}\n```", f"See {FORUM[0].url}", accepted=2))
    vote(archive, SOLVED_PASTE, FORUM[0].key, helpful=False)
    ask_in_chat(archive, UNKNOWN_PASTE)
    run_replay(archive)
    replay = await (await client.get("/api/replay", headers=AS_MAINTAINER)).json()
    report = await (await client.get("/api/report")).json()
    assert replay == json.loads(seenit("replay", "--saved", "--json").stdout)
    assert report == json.loads(seenit("report", "--json").stdout) | {"made_at": report["made_at"]}

    assert replay["answers"][0]["evidence"] and report["voted_down"]
    assert [name for name in field_names([replay, report]) if f"`{name}`" not in REPLAY] == []
    matches = (await (await client.post("/api/ask", data=SOLVED_PASTE)).json())["matches"]
    asked = next(match["fix"] for match in matches if match["url"] == FORUM[0].url)
    assert replay["answers"][0]["answer"]["fix"] == report["voted_down"][0]["thread"]["fix"] == asked


@pytest.fixture
def look_up(tmp_path):
    """Runs the manual's CI recipe, and returns its status, the fixes that it printed and its complaints."""
    if not all(map(shutil.which, ("sh", "curl", "jq", "gzip"))):
        pytest.skip("The recipe needs curl, jq and gzip")

    async def run(url, log, **variables):
        (tmp_path / "build.log").write_text(log)
        script = re.search(r"```sh\n(: >answer.*?)```", WEB, re.DOTALL)[1]
        variables |= {"PATH": os.environ["PATH"], "SEENIT_URL": url}
        process = await asyncio.create_subprocess_shell(script, cwd=tmp_path, env=variables, stdout=PIPE, stderr=PIPE)
        output, problems = await process.communicate()
        return process.returncode, [json.loads(line) for line in output.splitlines()], problems.decode()

    return run


async def test_the_ci_recipe_prints_the_fixes_and_otherwise_nothing(url, look_up):
    post = FORUM[0].posts[3]
    expected = {"verdict": "answer", "title": "Link fails", "url": post.url, "fix": post.body}
    assert await look_up(url, SOLVED_PASTE) == (0, [expected], "")
    assert "-lm" in (await look_up(url, EXAMPLE))[1][0]["fix"]
    assert await look_up(url, UNKNOWN_PASTE) == (0, [], "")


async def test_the_ci_recipe_sends_the_start_of_a_long_log_too(url, look_up):
    _, fixes, _ = await look_up(url, SOLVED_PASTE + "\n[ 12%] Building C object src/part.c.o" * 150_000)
    assert "-ldl" in fixes[0]["fix"]


async def test_the_ci_recipe_passes_on_the_servers_explanation(answerer, monkeypatch, look_up):
    monkeypatch.setenv("SEENIT_WEB_READ_TOKEN", READ_TOKEN)
    async with serving(answerer, max_paste_mb=0.01) as front:
        status, _, problems = await look_up(front.url, SOLVED_PASTE, SEENIT_WEB_READ_TOKEN="wrong")
        assert status and "That token is not this server's" in problems
        status, _, problems = await look_up(front.url, SOLVED_PASTE * 100, SEENIT_WEB_READ_TOKEN=READ_TOKEN)
        assert status and "That is over 10.2 kB" in problems


async def test_the_ci_recipe_takes_a_last_slash_and_never_prints_an_earlier_answer(answerer, look_up):
    async with serving(answerer) as front:
        url = front.url
        assert "-ldl" in (await look_up(f"{url}/", SOLVED_PASTE))[1][0]["fix"]
    status, fixes, problems = await look_up(url, UNKNOWN_PASTE)
    assert status and not fixes and "connect" in problems and "-ldl" not in problems
