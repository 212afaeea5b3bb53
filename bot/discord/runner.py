"""Runs the Discord client for `seenit serve`."""

import asyncio
import logging

import discord

from bot.chat.dispatcher import Dispatcher
from bot.discord.client import DiscordClient
from bot.discord.remedies import INTENT_REMEDY
from bot.discord.token import TOKEN_REMEDY
from bot.settings import Settings
from knowledge.problems import SeenitError

log = logging.getLogger(__name__)

_SPARE_SESSIONS = 20
_AUTHENTICATION_FAILED = 4004


class DiscordRunner:
    name = "discord"

    def __init__(self, dispatcher: Dispatcher, settings: Settings, token: str) -> None:
        self._dispatcher, self._token = dispatcher, token
        self._message_content = settings.discord.reads_messages
        self._client: DiscordClient | None = None

    @property
    def connected(self) -> bool:
        return self._client is not None and self._client.connected

    async def run(self, stop: asyncio.Event) -> None:
        try:
            await self._session(stop)
        except discord.PrivilegedIntentsRequired:
            log.error(
                "Discord does not let the bot read messages, so it answers only when asked. %s Then restart seenit.",
                INTENT_REMEDY,
            )
            self._message_content = False
            await self._session(stop)

    async def _session(self, stop: asyncio.Event) -> None:
        client = self._client = DiscordClient(self._dispatcher, message_content=self._message_content)
        self._dispatcher.reload_listeners["discord"] = client.reload
        async with client:
            running, stopping = asyncio.create_task(self._connect(client)), asyncio.create_task(stop.wait())
            try:
                await asyncio.wait((running, stopping), return_when=asyncio.FIRST_COMPLETED)
                if not stop.is_set():
                    running.result()
                    raise ConnectionError("Discord closed the connection.")
                await self._dispatcher.drain()
            finally:
                running.cancel()
                stopping.cancel()
                await asyncio.gather(running, stopping, return_exceptions=True)

    async def _connect(self, client: DiscordClient) -> None:
        try:
            await client.login(self._token)
            await _spare_the_token(client)
            await client.connect()
        except (discord.LoginFailure, discord.ConnectionClosed) as problem:
            if isinstance(problem, discord.ConnectionClosed) and problem.code != _AUTHENTICATION_FAILED:
                raise
            raise SeenitError(f"Discord refused the bot token. {TOKEN_REMEDY}") from problem


async def _spare_the_token(client: DiscordClient) -> None:
    """Discord resets the token of a bot that connects 1,000 times in a day, as one in a crash loop would."""
    limits = await client.fetch_session_start_limits()
    if limits.remaining < _SPARE_SESSIONS:
        seconds = limits.reset_after / 1000
        log.error(
            "The bot has nearly used up Discord's connections for today, so it waits %d minutes. "
            "Find out why it restarts so often.",
            seconds // 60,
        )
        await asyncio.sleep(seconds)
