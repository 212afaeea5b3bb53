"""The ways back to Discord: for a message, for an interaction, and for a command from before a restart."""

import asyncio
import logging
import secrets
from contextlib import suppress
from typing import Any

import discord
from msgspec import Struct

from bot.chat.model import Address, ChatConversation, Message, Place, PlatformError, Response
from bot.discord.conversations import Conversations
from bot.discord.reading import SPOKEN, message_of, place_of
from bot.discord.remedies import INTENT_REMEDY, NETWORK_ERRORS, explained, has_message_content
from bot.discord.rendering import content_of, view_of
from bot.settings.chat import DiscordSettings

log = logging.getLogger(__name__)

_NO_HISTORY_PERMISSION = 160002
_LAPSED = (10015, 50027)  # never acknowledged, or over 15 minutes old
_RETRY_DELAYS = (0.2, 2)
_EARLIER_MESSAGES = 50
_TYPING_SECONDS = 8  # Discord shows it for ten.


async def _send(
    channel: discord.abc.Messageable, response: Response, to: discord.PartialMessage | None = None, footer: str = ""
) -> None:
    """Tries again after a dropped connection. Discord keeps only one message of a nonce, so none is doubled."""
    footer += f"\n<@&{response.ping}>" if response.ping else ""
    content, nonce = content_of(response.reply, footer), secrets.token_hex(10)
    options: dict[str, Any] = {"reference": to.to_reference(fail_if_not_exists=False)} if to else {}
    if response.ping:
        role = discord.Object(int(response.ping))
        options["allowed_mentions"] = discord.AllowedMentions(everyone=False, users=False, roles=[role])
    for delay in (*_RETRY_DELAYS, None):
        try:
            await channel.send(content, view=view_of(response), nonce=nonce, suppress_embeds=True, **options)
            return
        except NETWORK_ERRORS:
            if delay is None:
                raise
            await asyncio.sleep(delay)


async def _send_reply(
    channel: discord.abc.Messageable, response: Response, to: discord.PartialMessage | None, footer: str = ""
) -> None:
    try:
        await _send(channel, response, to, footer)
    except discord.HTTPException as problem:
        if problem.code != _NO_HISTORY_PERMISSION:
            raise
        await _send(channel, response, footer=footer)


async def _keep_typing(channel: discord.abc.Messageable) -> None:
    with explained("show that I am typing"):
        while True:
            await channel.typing()
            await asyncio.sleep(_TYPING_SECONDS)


class _Responder:
    _signature = ""

    def __init__(self, client: discord.Client, settings: DiscordSettings) -> None:
        self._client, self._settings = client, settings

    async def post(self, channel: str, response: Response) -> None:
        with explained(f"write in channel {channel}"):
            await _send(
                self._client.get_partial_messageable(int(channel)), response, footer=self._signature * response.signed
            )

    async def reply_to(self, address: Address, response: Response) -> None:
        channel_id, own_id = map(int, address.message_id.split(":"))
        channel = self._client.get_partial_messageable(channel_id)
        with explained(f"reply in channel {channel_id}"):
            await _send_reply(channel, response, channel.get_partial_message(own_id))

    async def show_working(self) -> None:
        """A deferred command says so by itself."""

    async def earlier(self) -> list[Message]:
        return []

    async def remove(self, message_id: str) -> None:
        channel_id, own_id = map(int, message_id.split(":"))
        with explained("remove my message"), suppress(discord.NotFound):
            await self._client.get_partial_messageable(channel_id).get_partial_message(own_id).delete()

    async def conversation(self, message_id: str, thread: str | None) -> ChatConversation | None:
        if not has_message_content(self._client):
            raise PlatformError(f"I cannot learn a thread without reading its messages. {INTENT_REMEDY}")
        with explained("read the thread"):
            return await Conversations(self._client, self._settings).around(message_id)


class UnaskedResponder(_Responder):
    """For work that nobody started, which can only read, and post in a channel."""

    async def reply(self, response: Response) -> None:
        raise PlatformError("Nobody asked, so there is nowhere to reply.")

    tell = reply

    async def take_down(self) -> None:
        raise PlatformError("No button was pressed, so there is nothing to take down.")


class MessageResponder(_Responder):
    def __init__(
        self,
        client: discord.Client,
        settings: DiscordSettings,
        message: discord.Message,
        channel: discord.abc.Messageable,
    ) -> None:
        super().__init__(client, settings)
        self._message, self._channel = message, channel

    async def reply(self, response: Response) -> None:
        with explained(f"reply in channel {self._message.channel.id}"):
            await _send_reply(self._channel, response, self._message)

    async def show_working(self) -> None:
        await _keep_typing(self._channel)

    async def earlier(self) -> list[Message]:
        assert self._client.user is not None
        channel = self._channel
        with explained(f"read channel {self._message.channel.id}"):
            history = channel.history(limit=_EARLIER_MESSAGES, before=self._message)
            messages = [message async for message in history if message.type in SPOKEN][::-1]
            if isinstance(channel, discord.Thread) and all(it.id != channel.id for it in (*messages, self._message)):
                holder = channel.parent if isinstance(channel.parent, discord.TextChannel) else channel
                with suppress(discord.NotFound, discord.Forbidden):
                    messages.insert(0, await holder.fetch_message(channel.id))
        return [message_of(message, place_of(channel), self._client.user.id) for message in messages]

    async def tell(self, response: Response) -> None:
        """Only an interaction can have a private reply. A direct message is for when the channel is barred."""
        try:
            await self.reply(response)
        except PlatformError:
            with explained("send a direct message"):
                await _send(self._message.author, response, footer=f"\n-# About {self._message.jump_url}")

    async def take_down(self) -> None:
        raise PlatformError("A message has no button, so there is nothing to take down.")


class InteractionResponder(_Responder):
    """For an interaction that has been deferred."""

    def __init__(self, interaction: discord.Interaction, settings: DiscordSettings) -> None:
        super().__init__(interaction.client, settings)
        self._interaction, self._signature = interaction, f"\n-# Posted for {interaction.user.mention}"

    async def reply(self, response: Response) -> None:
        # A follow-up would inherit the deferral's privacy, so this is an ordinary message, with who caused it.
        interaction, may = self._interaction, self._interaction.permissions
        in_thread = isinstance(interaction.channel, discord.Thread)
        if interaction.guild_id and not (may.send_messages_in_threads if in_thread else may.send_messages):
            raise PlatformError("You cannot write in this channel, so I cannot write here for you.")
        channel = self._client.get_partial_messageable(interaction.channel_id or 0)
        with explained(f"write in channel {channel.id}"):
            pressed = interaction.message if interaction.message and not interaction.message.flags.ephemeral else None
            await _send_reply(channel, response, pressed, self._signature)

    async def show_working(self) -> None:
        if self._interaction.type is discord.InteractionType.component:
            await _keep_typing(self._client.get_partial_messageable(self._interaction.channel_id or 0))

    async def tell(self, response: Response) -> None:
        with explained("answer a command"):
            await self._interaction.followup.send(
                content_of(response.reply), view=view_of(response), ephemeral=True, suppress_embeds=True
            )

    async def take_down(self) -> None:
        with explained("remove my message"):
            try:
                await self._interaction.delete_original_response()
            except discord.NotFound:
                return  # Somebody was quicker.


class DiscordWayBack(Struct, frozen=True):
    token: str  # an interaction's, which lasts 15 minutes
    place: Place


class ResumedResponder(_Responder):
    """It fills in the command's placeholder, so a reply that did arrive before the restart is not doubled."""

    def __init__(self, client: discord.Client, settings: DiscordSettings, token: str) -> None:
        super().__init__(client, settings)
        self._token = token

    async def tell(self, response: Response) -> None:
        path = "/webhooks/{webhook_id}/{webhook_token}/messages/@original"
        route = discord.http.Route("PATCH", path, webhook_id=self._client.application_id, webhook_token=self._token)
        body = {"content": content_of(response.reply), "components": view_of(response).to_components()}
        with explained("answer a command"):
            try:
                await self._client.http.request(route, json=body | {"allowed_mentions": {"parse": []}})
            except discord.HTTPException as problem:
                if problem.code not in _LAPSED:
                    raise
                log.warning("A command from before the restart can no longer be answered.")

    reply = tell

    async def take_down(self) -> None:
        raise PlatformError("A command has no button, so there is nothing to take down.")
