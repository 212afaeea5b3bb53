"""The gateway's events."""

import asyncio
import logging

import aiohttp
import discord
from discord import app_commands
from msgspec.structs import replace

from bot.chat.clock import Clock
from bot.chat.dispatcher import Dispatcher
from bot.chat.model import PlatformError
from bot.core.decision_log import log_decision
from bot.discord.catch_up import DiscordCatchUp
from bot.discord.interactions import DiscordInteractions
from bot.discord.membership import Membership
from bot.discord.privacy import private_channels, review_privacy
from bot.discord.reading import SPOKEN, channel_ids, message_id, message_of
from bot.discord.remedies import explained
from bot.discord.responders import MessageResponder
from knowledge.problems import SeenitError

log = logging.getLogger(__name__)


def silence_voice_warnings() -> None:
    """The library warns at every start that it cannot join voice channels."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def _telling_the_time(clock: Clock) -> aiohttp.TraceConfig:
    async def observe(_session: object, _context: object, ended: aiohttp.TraceRequestEndParams) -> None:
        clock.observe(ended.response.headers.get("Date"))

    trace = aiohttp.TraceConfig()
    trace.on_request_end.append(observe)
    return trace


class DiscordClient(discord.AutoShardedClient):
    """Caches neither members nor messages."""

    def __init__(self, dispatcher: Dispatcher, *, message_content: bool) -> None:
        silence_voice_warnings()
        super().__init__(
            intents=discord.Intents(
                guilds=True, guild_messages=True, dm_messages=True, message_content=message_content
            ),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            member_cache_flags=discord.MemberCacheFlags.none(),
            chunk_guilds_at_startup=False,
            guild_ready_timeout=0.05,
            http_trace=_telling_the_time(dispatcher.clock),
        )
        self._dispatcher = dispatcher
        self._membership = Membership(self, dispatcher.rules)
        self._interactions = DiscordInteractions(dispatcher, self._membership)
        self._catch_up = DiscordCatchUp(self, dispatcher, self._membership)
        self._shards_up: set[int] = set()
        self._tree = app_commands.CommandTree(
            self,
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        self._interactions.add_commands(self._tree)

    @property
    def connected(self) -> bool:
        return not self.is_closed() and len(self._shards_up) == self.shard_count

    async def setup_hook(self) -> None:
        try:
            with explained("register the commands"):
                await self._tree.sync()
        except PlatformError as problem:
            log.error("%s Mentions work meanwhile; restart seenit to register them.", problem)

    async def reload(self) -> None:
        self._name_channels()
        for guild in self.guilds:
            if self._membership.lists(guild.id):
                await self._review_privacy(guild)
        if self._interactions.offer_marking(self._tree):
            await self.setup_hook()

    async def on_shard_ready(self, shard_id: int) -> None:
        self._shards_up.add(shard_id)
        if shard_id == 0:  # the one that gets direct messages
            with self._dispatcher.workload.under_way():
                await self._catch_up.commands_and_direct_messages()

    async def on_shard_resumed(self, shard_id: int) -> None:
        self._shards_up.add(shard_id)

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._shards_up.discard(shard_id)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        if self._membership.lists(guild.id):
            with self._dispatcher.workload.under_way():
                self._name_channels()
                await self._review_privacy(guild)
                await asyncio.gather(self._catch_up.marks(guild), self._catch_up.server(guild))
        else:
            log.warning(
                "Not serving the server %r. To serve it, add %d to `servers` in [discord].", guild.name, guild.id
            )

    on_guild_join = on_guild_available

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await self._interactions.receive(interaction)

    async def on_message(self, message: discord.Message) -> None:
        await self._receive(message, edited=False)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        # A link preview or a pin comes as an update too, with no time of edit.
        if event.message.edited_at:
            await self._receive(event.message, edited=True)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        if event.guild_id:
            await self._dispatcher.messages_deleted("discord", [message_id(event.channel_id, event.message_id)])

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self._dispatcher.messages_deleted(
            "discord", [message_id(event.channel_id, own) for own in event.message_ids]
        )

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._dispatcher.channel_deleted("discord", str(event.thread_id))

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        self._name_channels()
        await self._dispatcher.channel_deleted("discord", str(channel.id))

    async def on_guild_channel_create(self, _: discord.abc.GuildChannel) -> None:
        self._name_channels()

    async def on_guild_channel_update(self, old: discord.abc.GuildChannel, new: discord.abc.GuildChannel) -> None:
        if self._membership.lists(new.guild.id):
            await self._dispatcher.channels_private("discord", private_channels([new], new.guild.threads, old.name))
            self._name_channels()

    async def on_guild_role_update(self, _: discord.Role, role: discord.Role) -> None:
        if role.is_default() and self._membership.lists(role.guild.id):
            await self._review_privacy(role.guild)

    def _name_channels(self) -> None:
        served = (guild for guild in self.guilds if self._membership.lists(guild.id))
        self._dispatcher.rules.name_channels("discord", channel_ids(it for guild in served for it in guild.channels))

    async def _review_privacy(self, guild: discord.Guild) -> None:
        dispatcher = self._dispatcher
        with dispatcher.workload.under_way():
            await dispatcher.channels_private("discord", private_channels(guild.channels, guild.threads))
            try:
                with explained("look for hidden channels"):
                    found = await review_privacy(self, dispatcher.privacy, guild.id, guild.channels, guild.threads)
                await dispatcher.channels_private("discord", found)
            except SeenitError as problem:
                log.error("%s", problem)

    async def _receive(self, message: discord.Message, *, edited: bool) -> None:
        if message.author.bot or message.webhook_id or message.type not in SPOKEN:
            return
        with self._dispatcher.workload.under_way():
            try:
                with explained("read a message's context"):
                    await self._hand_over(message, edited=edited)
            except PlatformError as problem:
                log.error("%s", problem)

    async def _hand_over(self, message: discord.Message, *, edited: bool) -> None:
        assert self.user is not None
        channel: object = message.channel
        guild_id = message.guild.id if message.guild else getattr(channel, "guild_id", None)
        if not await self._membership.serves(guild_id, message.author.id):
            if guild_id is None or self.user.id in message.raw_mentions:
                log_decision("discord", "refused", "not listed", server=str(guild_id))
            return
        if isinstance(channel, discord.PartialMessageable):
            channel = await self.fetch_channel(channel.id)
        assert isinstance(channel, discord.abc.Messageable)
        place = self._membership.place_of(channel, guild_id, message.author.id)
        heard = replace(message_of(message, place, self.user.id), edited=edited)
        await self._dispatcher.hear(heard, MessageResponder(self, self._dispatcher.rules.discord, message, channel))
