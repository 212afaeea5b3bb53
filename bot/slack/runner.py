"""The Slack bot as a front end of `seenit serve`."""

import asyncio
import logging

from bot.chat.dispatcher import Dispatcher
from bot.settings import Settings
from bot.slack.api import SLACK, Endpoints, SlackApi
from bot.slack.catch_up import SlackCatchUp
from bot.slack.checks import unlisted_workspace
from bot.slack.listeners import Listeners
from bot.slack.remedies import SlackError
from bot.slack.tokens import SlackTokens
from bot.slack.transports import HttpTransport, SocketTransport, Transport
from bot.slack.workspace import Workspace

log = logging.getLogger(__name__)

_REVIEW_SECONDS = 15


class SlackRunner:
    name = "slack"

    def __init__(
        self, dispatcher: Dispatcher, settings: Settings, tokens: SlackTokens, endpoints: Endpoints = SLACK
    ) -> None:
        self._dispatcher, self._settings, self._tokens = dispatcher, settings.slack, tokens
        self._api = SlackApi(tokens.bot, endpoints, dispatcher.clock)
        self.transport: Transport | None = None

    @property
    def connected(self) -> bool:
        return self.transport is not None and self.transport.connected

    async def run(self, stop: asyncio.Event) -> None:
        try:
            await self._serve(stop)
        except SlackError as problem:
            if problem.is_bad_token:
                raise
            raise ConnectionError(str(problem)) from None  # worth trying again, which a SeenitError is not

    async def _serve(self, stop: asyncio.Event) -> None:
        settings = self._settings
        secret = self._tokens.secret_for(settings.mode)
        identity = await self._api.identity()
        if finding := unlisted_workspace(identity, settings):
            log.warning("%s. %s", finding.detail, finding.remedy)
        self._api.moves = await asyncio.to_thread(self._dispatcher.answerer.archive.store.channels.moves, "slack")
        workspace = Workspace(self._api, identity, self._dispatcher.rules)
        await workspace.name_channels()
        listeners = Listeners(self._dispatcher, workspace)

        async def reload() -> None:
            await workspace.name_channels()
            await listeners.events.review_channels()

        self._dispatcher.reload_listeners["slack"] = reload
        reviewing = asyncio.create_task(listeners.events.review_channels())
        try:
            # Slack tells of some 50 channels a minute, so those of a large export are looked at while serving.
            await asyncio.wait([reviewing], timeout=_REVIEW_SECONDS)
            if reviewing.done():
                reviewing.result()
            await self._listen(listeners, SlackCatchUp(self._dispatcher, workspace), secret, stop)
        finally:
            reviewing.cancel()

    async def _listen(self, listeners: Listeners, catch_up: SlackCatchUp, secret: str, stop: asyncio.Event) -> None:
        settings = self._settings
        if settings.mode == "http":
            self.transport = HttpTransport(secret, settings.host, settings.port, self._dispatcher.clock)
        else:
            self.transport = SocketTransport(secret, self._api.endpoints)
        # Whoever asks while the last replies go out is told that the bot is restarting.
        drained = asyncio.Event()
        draining = asyncio.create_task(self._drain(stop, drained))
        try:
            await self.transport.serve(listeners.app, drained, lambda: listeners.start(catch_up.run()))
        finally:
            draining.cancel()

    async def _drain(self, stop: asyncio.Event, drained: asyncio.Event) -> None:
        await stop.wait()
        await self._dispatcher.drain()
        drained.set()
