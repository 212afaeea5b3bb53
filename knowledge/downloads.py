"""HTTP with hosts that cannot be trusted with a stated size, or with where they redirect to."""

import urllib.request
from contextlib import suppress
from typing import Any

import aiohttp
from yarl import URL

from knowledge.text.addresses import is_loopback


async def download(
    session: aiohttp.ClientSession, url: URL, most_bytes: int, *, keep: int = 0, method: str = "GET", **options: Any
) -> tuple[aiohttp.ClientResponse, bytes | None]:
    """The reply, and its body as `read_capped` gives it. It follows no redirect, which could carry a key elsewhere."""
    async with session.request(method, url, allow_redirects=False, **options) as response:
        return response, await read_capped(response.content, most_bytes, keep)


async def read_capped(body: aiohttp.StreamReader, most_bytes: int, keep: int = 0) -> bytes | None:
    """None as soon as it is longer than `most_bytes`. With `keep`, only so many bytes of its end are held."""
    data = bytearray()
    async for chunk in body.iter_any():
        if (most_bytes := most_bytes - len(chunk)) < 0:
            return None
        data += chunk
        del data[:-keep]
    return bytes(data)


def onward(base: URL, target: str, *, signed: bool = False) -> URL | None:
    """Where a site points us, unless that drops encryption or turns to this machine.

    A signed address must be whole, and keeps its spelling.
    """
    with suppress(ValueError, IndexError):
        url = URL(target, encoded=True) if signed else base.join(URL(target))
        if url.host and url.scheme in (base.scheme, "https") and (is_loopback(base.host) or not is_loopback(url.host)):
            return url.with_user(None)
    return None


def proxy_for(url: URL) -> str | None:
    """aiohttp's own `trust_env` would also send the passwords in ~/.netrc."""
    if is_loopback(url.host) or urllib.request.proxy_bypass(url.host or ""):
        return None
    return urllib.request.getproxies().get(url.scheme)
