from contextlib import AsyncExitStack

import aiohttp
import pytest

from tests.bot.web.serving import READ_TOKEN, TOKEN, serving


@pytest.fixture
async def serve(answerer, monkeypatch):
    """Starts the real front end on a free loopback port, with the given [web] settings, and returns a client."""
    monkeypatch.setenv("SEENIT_WEB_TOKEN", TOKEN)
    monkeypatch.setenv("SEENIT_WEB_READ_TOKEN", READ_TOKEN)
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
async def url(answerer, monkeypatch):
    monkeypatch.setenv("SEENIT_WEB_TOKEN", TOKEN)
    async with serving(answerer) as front:
        yield front.url
