"""`seenit serve` as a process of its own."""

import asyncio
import json
import os
import re
import signal
import socket
import sys
from contextlib import asynccontextmanager

import aiohttp
import pytest

from tests.bot.serving.running import Served
from tests.fakes.sites import Gate
from tests.samples import SOLVED_PASTE

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals")

SECRET = "the-webhook-secret"


class Process:
    def __init__(self, child):
        self.child, self.lines = child, []

    async def logs(self, pattern):
        async for line in self.child.stderr:
            self.lines.append(line.decode())
            if found := re.search(pattern, self.lines[-1]):
                return found
        pytest.fail(f"It ended without logging {pattern}:\n{''.join(self.lines)}")

    async def ended(self):
        self.lines += (await self.child.stderr.read()).decode().splitlines(keepends=True)
        return await self.child.wait()


@asynccontextmanager
async def serve(*options):
    command = (sys.executable, "-c", "from bot.cli.main import main; main()", "serve", *options)
    child = await asyncio.create_subprocess_exec(*command, stderr=asyncio.subprocess.PIPE)
    try:
        async with asyncio.timeout(120):
            yield Process(child)
    finally:
        if child.returncode is None:
            child.kill()
        await child.wait()


@pytest.fixture
def gate(forum):
    """Holds the reading of a topic, and with it the webhook that asked for it."""
    gate = Gate()
    forum.fail(gate, "/t/")
    yield gate
    gate.opened.set()


@pytest.mark.parametrize(("signals", "status"), [(1, 0), (2, 128 + signal.SIGTERM)])
async def test_sigterm_lets_what_is_under_way_finish_and_a_second_does_not(
    answerer, forum, sync, gate, monkeypatch, signals, status
):
    monkeypatch.setenv("DISCOURSE_WEBHOOK_SECRET", SECRET)
    await sync.run(forum.url)
    number = forum.add("Just asked", "How does it go?")
    async with serve("--port", "0", "--log-format", "json") as process:
        url = (await process.logs(r"http://127\.0\.0\.1:\d+"))[0]
        async with aiohttp.ClientSession(url) as session:
            assert "-ldl" in await Served(None, session).fix_for(f"My aardvark says\n{SOLVED_PASTE}")
            event = forum.webhook(SECRET, "topic", {"id": number})
            call = asyncio.ensure_future(session.post("/webhooks/discourse", **event))
            assert await asyncio.to_thread(gate.reached.wait, 60)
            process.child.terminate()
            await process.logs("Stopping")
            if signals == 2:
                process.child.terminate()
                with pytest.raises(aiohttp.ClientError):
                    await call
            else:
                gate.opened.set()
                assert (await call).status == 200
        assert await process.ended() == status
    assert (number in sync.numbers()) == (signals == 1)
    decisions = [record for record in map(json.loads, process.lines) if record["event"] == "decision"]
    assert [(record["reason"], record["verdict"]) for record in decisions] == [("asked", "answer")]
    assert not re.search(f"aardvark|dlopen|{SECRET}", "".join(process.lines))


async def test_a_port_that_is_taken_is_named(answerer):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        async with serve("--port", str(port := taken.getsockname()[1])) as process:
            assert await process.ended() == 1
    assert process.lines[-1].startswith(f"Error: The web page cannot listen on 127.0.0.1, port {port}")


async def test_with_nothing_to_serve_it_says_what_to_set(home):
    home.path.mkdir()
    home.settings_file.write_text("web.enabled = false")
    async with serve() as process:
        assert await process.ended() == 1
    (said,) = process.lines
    assert "nothing to serve" in said and "DISCORD_TOKEN" in said


async def test_a_second_serve_on_one_home_is_refused(answerer):
    async with serve("--port", "0") as first:
        await first.logs(r"http://127\.0\.0\.1:\d+")
        async with serve("--port", "0") as second:
            assert "already serving" in (await second.logs(r".*(already serving|http://).*"))[0]
            assert await second.ended() != 0
