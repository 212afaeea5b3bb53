from contextlib import AsyncExitStack

import aiohttp
import pytest
from playwright.async_api import async_playwright, expect

from scripts.screenshot import QUIET_FLAGS, find_chromium
from tests.bot.web.serving import READ_TOKEN, TOKEN, serving


@pytest.fixture
def token_file(archive):
    """No token is set, so the tests read as the operator does, and the maintainer's token is the home's."""
    (archive.home.path / "web-token").write_text(TOKEN)


@pytest.fixture
def tokens_set(monkeypatch):
    monkeypatch.setenv("SEENIT_WEB_TOKEN", TOKEN)
    monkeypatch.setenv("SEENIT_WEB_READ_TOKEN", READ_TOKEN)


@pytest.fixture
async def serve(answerer, token_file):
    """Starts the real front end on a free loopback port, with the given [web] settings, and returns a client."""
    async with AsyncExitStack() as stack:

        async def start(extra_routes=(), **settings):
            front = await stack.enter_async_context(serving(answerer, extra_routes, **settings))
            session = aiohttp.ClientSession(front.url, cookie_jar=aiohttp.CookieJar(unsafe=True))
            return await stack.enter_async_context(session)

        yield start


@pytest.fixture
async def client(serve):
    return await serve()


@pytest.fixture
async def url(answerer, token_file):
    async with serving(answerer) as front:
        yield front.url


@pytest.fixture
async def browser():
    assert find_chromium(), "CI is set, so Chromium must be on PATH."
    expect.set_options(timeout=20_000)
    async with async_playwright() as playwright:
        launched = await playwright.chromium.launch(executable_path=find_chromium(), args=QUIET_FLAGS)
        yield launched
        await launched.close()


@pytest.fixture
async def page(url, browser):
    """Fails the test if a page logs an error, breaks its policy or loads anything from elsewhere."""
    opened, problems = await browser.new_page(base_url=url), []
    opened.on("pageerror", problems.append)
    opened.on("console", lambda message: message.type == "error" and problems.append(message.text))
    opened.on("request", lambda request: request.url.startswith((url, "file:")) or problems.append(request.url))
    yield opened
    assert problems == []
