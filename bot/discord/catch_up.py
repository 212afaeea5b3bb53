"""Reads what was written while the bot had no session, since the gateway does not repeat it."""

import logging
from collections.abc import Sequence
from datetime import datetime

import discord
import msgspec

from bot.chat.dispatcher import Dispatcher
from bot.chat.model import Message, Place, Responder
from bot.discord.membership import Membership
from bot.discord.reading import SPOKEN, is_hidden, message_of
from bot.discord.remedies import explained, has_message_content
from bot.discord.responders import DiscordWayBack, MessageResponder, ResumedResponder, UnaskedResponder
from knowledge.problems import SeenitError

log = logging.getLogger(__name__)

_MOST_MESSAGES = 1000  # of one channel or thread

Channel = discord.TextChannel | discord.Thread | discord.DMChannel


class DiscordCatchUp:
    def __init__(self, client: discord.Client, dispatcher: Dispatcher, membership: Membership) -> None:
        self._client, self._rules, self._membership = client, dispatcher.rules, membership
        self._dispatcher, self._catching_up = dispatcher, dispatcher.catching_up

    async def marks(self, guild: discord.Guild) -> None:
        responder = UnaskedResponder(self._client, self._rules.discord)
        if has_message_content(self._client):
            await self._dispatcher.read_marks_again(
                "discord",
                lambda channel: responder if guild.get_channel(int(channel)) else None,
                pause=0.2,
                drop_if_gone=True,
            )

    async def server(self, guild: discord.Guild) -> None:
        """Only channels with a recent message cost a request."""
        if not (since := self._catching_up.since):
            return
        for parent in (channel for channel in guild.channels if not is_hidden(channel)):
            may = parent.permissions_for(guild.me)
            if (
                may.view_channel
                and may.read_message_history
                and isinstance(parent, discord.TextChannel | discord.ForumChannel)
            ):
                channels: list[discord.TextChannel | discord.Thread] = list(parent.threads)
                channels += [parent] if isinstance(parent, discord.TextChannel) else []
                recent = [it for it in channels if discord.utils.snowflake_time(it.last_message_id or 0) >= since]
                await self._replay(recent, since)

    async def commands_and_direct_messages(self) -> None:
        try:
            await self._catching_up.resume_commands("discord", self._revive)
            since = self._catching_up.since
            for channel_id in await self._catching_up.direct_channels("discord") if since else ():
                if since and (channel := await self._direct_channel(int(channel_id), since)):
                    await self._replay([channel], since)
        except SeenitError as problem:
            log.error("Could not look for missed direct messages. %s", problem)

    async def _direct_channel(self, channel_id: int, since: datetime) -> discord.DMChannel | None:
        with explained("read a direct message"):
            try:
                data = await self._client.http.get_channel(channel_id)
            except (discord.NotFound, discord.Forbidden):
                return None
            if discord.utils.snowflake_time(int(str(data.get("last_message_id") or 0))) < since:
                return None
            channel = await self._client.fetch_channel(channel_id)
            if isinstance(channel, discord.DMChannel) and channel.recipient:
                return channel if await self._membership.serves(None, channel.recipient.id) else None
        return None

    async def _revive(self, encoded: str) -> tuple[Place, Responder]:
        way_back = msgspec.json.decode(encoded, type=DiscordWayBack)
        return way_back.place, ResumedResponder(self._client, self._rules.discord, way_back.token)

    async def _replay(self, channels: Sequence[Channel], since: datetime) -> None:
        assert self._client.user is not None
        history: list[tuple[Message, Responder]] = []
        try:
            for channel in channels:
                with explained(f"read channel {channel.id}"):
                    newest_first = channel.history(limit=_MOST_MESSAGES, after=since, oldest_first=False)
                    for message in reversed([message async for message in newest_first]):
                        if message.type in SPOKEN:
                            responder = MessageResponder(self._client, self._rules.discord, message, channel)
                            place = self._membership.place_of(channel, None, message.author.id)
                            history.append((message_of(message, place, self._client.user.id), responder))
            await self._catching_up.replay(history)
        except SeenitError as problem:
            log.error("Could not look for missed questions. %s", problem)
