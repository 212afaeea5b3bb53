"""Which of a server's channels are private, and by what else their threads may be known."""

from collections.abc import Iterable

import discord

from bot.chat.privacy import PrivateChannel, name_alias
from bot.discord.reading import place_of


def private_channels(
    channels: Iterable[discord.abc.GuildChannel], threads: Iterable[discord.Thread], former_name: str | None = None
) -> list[PrivateChannel]:
    found, threads = [], list(threads)
    for channel in channels:
        if not isinstance(channel, discord.CategoryChannel) and (place := place_of(channel)).private:
            names = (name_alias(channel.guild.id, name) for name in (channel.name, former_name) if name)
            own_threads = (str(thread.id) for thread in threads if thread.parent_id == channel.id)
            found.append(PrivateChannel(place, (*names, *own_threads)))
    return found
