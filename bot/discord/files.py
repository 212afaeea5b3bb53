"""Attached files, from Discord's own hosts only."""

from functools import partial

import aiohttp
import discord
from yarl import URL

from bot.chat.model import File, PlatformError
from bot.discord.remedies import explained
from knowledge.downloads import download

_MEDIA_HOST = "https://media.discordapp.net"
_TIMEOUT = aiohttp.ClientTimeout(total=20)


def file_at(url: str, name: str, size: int, content_type: str | None) -> File:
    return File(name=name, size=size, content_type=content_type, fetch=partial(_download, url))


def file_of(attachment: discord.Attachment) -> File:
    return file_at(attachment.url, attachment.filename, attachment.size, attachment.content_type)


def _is_discords(url: str) -> bool:
    try:
        return URL(url).origin() in (URL(discord.Asset.BASE).origin(), URL(_MEDIA_HOST))
    except ValueError:
        return False


async def _download(url: str, limit: int) -> bytes:
    """The library's own `read` follows redirects and trusts the stated size."""
    if not _is_discords(url):
        raise PlatformError("The file is not on Discord's own hosts, so it was not fetched.")
    with explained("fetch a file"):
        async with aiohttp.ClientSession(timeout=_TIMEOUT) as session:
            response, data = await download(session, URL(url, encoded=True), limit)
    if response.status != 200:
        raise PlatformError(f"Discord's file host answered {response.status}. Send the file again.")
    if data is None:
        raise PlatformError("The file is larger than max_file_mb allows.")
    return data
