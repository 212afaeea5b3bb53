"""Which of a server's channels are private, and by what else their threads may be known."""

import asyncio
from collections.abc import Iterable, Sequence

import discord

from bot.chat.learning.privacy import Privacy, PrivateChannel, name_alias
from bot.chat.model import Place
from bot.discord.reading import is_hidden, place_of


def private_channels(
    channels: Iterable[discord.abc.GuildChannel], threads: Iterable[discord.Thread], former_name: str | None = None
) -> list[PrivateChannel]:
    found, threads = [], list(threads)
    for channel in channels:
        if not isinstance(channel, discord.CategoryChannel):
            names = (name_alias(channel.guild.id, name) for name in (channel.name, former_name) if name)
            own_threads = (str(thread.id) for thread in threads if thread.parent_id == channel.id)
            found.append(PrivateChannel(place_of(channel), (*names, *own_threads)))
    return found


async def review_privacy(
    client: discord.Client,
    privacy: Privacy,
    server: int,
    channels: Sequence[discord.abc.GuildChannel],
    threads: Sequence[discord.Thread],
) -> list[PrivateChannel]:
    """Discord leaves out or disguises a channel that the bot cannot view, so an unlisted one counts as private."""
    found = private_channels(channels, threads)
    visible = {channel.id: channel for channel in channels if not is_hidden(channel)}
    names = {name for it in visible.values() for name in (str(it.id), name_alias(server, it.name))}
    for name, linked in (await asyncio.to_thread(privacy.discord_origins, server)).items():
        if name not in names:
            parent = visible.get(await _parent_of(client, linked, threads) or 0)
            hidden = Place(platform="discord", channel=name, private=True, server=str(server))
            found.append(PrivateChannel(place_of(parent) if parent else hidden, (name,)))
    return found


async def _parent_of(client: discord.Client, linked: int, threads: Sequence[discord.Thread]) -> int | None:
    """Tells a channel that was renamed from one that is hidden. In doubt it stays as it is: other failures raise."""
    try:
        thread = discord.utils.get(threads, id=linked) or await client.fetch_channel(linked)
    except (discord.NotFound, discord.Forbidden):
        return None
    return thread.parent_id if isinstance(thread, discord.Thread) else None
