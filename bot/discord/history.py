"""Reads the past threads of the channels that the bot learns from."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from functools import partial
from typing import NamedTuple

import discord

from bot.chat.learning.conversations import is_help_with_an_error
from bot.chat.learning.history import HistorySync
from bot.chat.model import ChatConversation, PlatformError
from bot.core.archive import Archive
from bot.discord.conversations import Conversations, exchanges
from bot.discord.privacy import private_channels, review_privacy
from bot.discord.reading import channel_ids, place_of
from bot.discord.remedies import INTENT_REMEDY, explained, has_message_content
from bot.discord.rest import logged_in
from bot.maintenance.import_summary import ImportSummary
from knowledge.problems import SeenitError
from knowledge.text.addresses import address_key

_LATEST_MESSAGES = 2000  # of a channel, outside its threads

Channel = discord.TextChannel | discord.ForumChannel


class _Listing(NamedTuple):
    server: int
    channels: Sequence[discord.abc.GuildChannel]
    active: list[discord.Thread]


async def sync_history(archive: Archive, token: str, *, full: bool = False) -> ImportSummary:
    async with logged_in(token) as client:
        if not has_message_content(client):
            raise SeenitError(f"Discord does not let the bot read past messages. {INTENT_REMEDY}")
        sync = _DiscordSync(archive, client, full=full)
        await sync.run()
        return sync.summary


class _DiscordSync(HistorySync):
    platform, lists_dead_threads, _not_read = "discord", True, "channel or server not read"

    def __init__(self, archive: Archive, client: discord.Client, *, full: bool) -> None:
        super().__init__(archive, full=full)
        self._client, self._settings = client, archive.settings.discord
        self._conversations = Conversations(client, self._settings)

    async def run(self) -> None:
        listings = [listing for server in self._settings.servers if (listing := await self._list(int(server)))]
        self._rules.name_channels("discord", channel_ids(it for listing in listings for it in listing.channels))
        unseen = [str(channel) for channel in self._rules.discord.learn_channels]
        for listing in listings:
            # First, since a channel that has turned private may no longer let the bot read it.
            await self._hide_private(listing)
            for channel in listing.channels:
                if str(channel.id) in unseen and isinstance(channel, Channel):
                    unseen.remove(str(channel.id))
                    try:
                        with explained(f"read #{channel.name}"):
                            await self._channel(channel, listing.active)
                    except PlatformError as problem:
                        self._failed(f"#{channel.name}", problem)
            if again := await self._list(listing.server):  # For one that turned private while it was being read.
                await self._hide_private(again)
        for channel_id in unseen:
            await self._missing(channel_id)

    async def _list(self, server: int) -> _Listing | None:
        try:
            with explained(f"list the channels of server {server}"):
                guild = await self._client.fetch_guild(server, with_counts=False)
                return _Listing(server, await guild.fetch_channels(), await guild.active_threads())
        except PlatformError as problem:
            self._failed(f"server {server}", problem)
            return None

    async def _hide_private(self, listing: _Listing) -> None:
        await self._hide(private_channels(listing.channels, listing.active))
        try:
            with explained("look for hidden channels"):
                await self._hide(await review_privacy(self._client, self._privacy, *listing))
        except PlatformError as problem:
            self._failed(f"server {listing.server}", problem)

    async def _missing(self, channel_id: str) -> None:
        try:
            with explained(f"read channel {channel_id}"):
                try:
                    if channel_id.isdecimal():
                        await self._client.fetch_channel(int(channel_id))
                except discord.NotFound:
                    await self._remove(await self._stored_threads(channel_id))
        except PlatformError as problem:
            self._failed(channel_id, problem)
        else:
            self._failed(
                channel_id, f"{channel_id} is no text or forum channel of a listed server. Correct `learn_channels`."
            )

    async def _channel(self, channel: Channel, active: list[discord.Thread]) -> None:
        unlisted = await self._stored_threads(str(channel.id))
        with self._archive.indexer.progress(f"#{channel.name}", None) as advance:
            async for thread in _threads(channel, active):
                key, stamp = address_key(thread.jump_url), self._stamp(thread, channel)
                unlisted.pop(key, None)
                await self._sync_thread(key, stamp, partial(self._read, key, thread, channel))
                advance(1)
        if isinstance(channel, discord.TextChannel):
            await self._exchanges(channel, unlisted)
        # Private threads and old exchanges are in no listing, so only Discord's own "not found" removes anything.
        for key, thread_id in unlisted.items():
            marked = await asyncio.to_thread(self._solutions.marked, key)
            if thread_id or marked:
                await self._learning.sync(key, await self._read(key, thread_id, channel), self.summary)

    async def _exchanges(self, channel: discord.TextChannel, unlisted: dict[str, str | None]) -> None:
        """Outside threads, only an exchange about an error is learned."""
        limit = None if self._full else _LATEST_MESSAGES
        messages = [message async for message in channel.history(limit=limit)]
        audience = self._rules.audience(place_of(channel))
        for exchange in exchanges(messages):
            first, keys = exchange[0], [address_key(message.jump_url) for message in exchange]
            known = next((key for key in keys if key in unlisted), None)
            if first.flags.has_thread or (first.type is discord.MessageType.reply and not known):
                continue
            key = known or keys[0]
            conversation = self._conversations.of_exchange(exchange[keys.index(key) :])
            if await asyncio.to_thread(is_help_with_an_error, conversation):
                unlisted.pop(key, None)
                stamp = repr(([(message.id, message.edited_at) for message in exchange], audience))
                await self._sync_thread(key, stamp, conversation)
        oldest = messages[-1].id if len(messages) == limit else 0
        for key in [key for key, thread in unlisted.items() if not thread and int(key.rpartition("/")[2]) >= oldest]:
            if not await asyncio.to_thread(self._solutions.marked, key):
                del unlisted[key]
                await self._remove([key])

    async def _read(self, key: str, thread: discord.Thread | str | None, channel: Channel) -> ChatConversation | None:
        marked = await asyncio.to_thread(self._solutions.marked, key)
        if marked and (conversation := await self._conversations.around(marked.message_id, channel)):
            return conversation.stored_as(key)
        try:
            found = await self._client.fetch_channel(int(thread)) if isinstance(thread, str) else thread
            if not isinstance(found, discord.Thread) or found.is_private():
                return None
            return await self._conversations.of_thread(found, channel)
        except discord.NotFound:
            return None

    def _stamp(self, thread: discord.Thread, channel: Channel) -> str:
        """Changes with a new or a deleted message, a title, a tag, and who may see the thread."""
        audience = self._learning.rules.audience(place_of(thread, channel))
        tags = (list(thread._applied_tags), self._settings.solved_tags)
        return repr((thread.last_message_id, thread.message_count, thread.name, tags, audience))


async def _threads(channel: Channel, active: list[discord.Thread]) -> AsyncIterator[discord.Thread]:
    # The archived ones come first: without Read Message History that listing fails, where a history is just empty.
    async for thread in channel.archived_threads(limit=None):
        yield thread
    for thread in active:
        if thread.parent_id == channel.id and not thread.is_private():
            yield thread
