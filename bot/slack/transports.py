"""The two ways in which Slack's events arrive."""

import asyncio
from collections.abc import Callable
from typing import Protocol

from aiohttp import WSMessage, web
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk import signature
from slack_sdk.signature import SignatureVerifier

from bot.chat.clock import Clock
from bot.core.waiting import rest
from bot.slack.api import Endpoints, check_app_token, web_client
from bot.slack.manifest import EVENTS_PATH
from bot.slack.remedies import SlackError
from knowledge.problems import SeenitError

# Slack sends each payload over any open connection, and never repeats a command or a click. With two, none is
# lost while one is being replaced.
CONNECTIONS = 2
PING_SECONDS = 5
_MAX_REQUEST_BYTES = 4 * 1024 * 1024


class Transport(Protocol):
    @property
    def connected(self) -> bool: ...

    async def serve(self, app: AsyncApp, stop: asyncio.Event, catch_up: Callable[[], None]) -> None:
        """Hands requests to `app` until `stop` is set. Calls `catch_up` once it hears Slack, and after an outage."""


class SocketTransport:
    def __init__(self, app_token: str, endpoints: Endpoints) -> None:
        self._token, self._endpoints = app_token, endpoints
        self._handlers: list[AsyncSocketModeHandler] = []
        self._is_away = True  # until Slack says hello

    @property
    def connected(self) -> bool:
        sessions = (handler.client.current_session for handler in self._handlers)
        return not self._is_away and any(session is not None and not session.closed for session in sessions)

    async def serve(self, app: AsyncApp, stop: asyncio.Event, catch_up: Callable[[], None]) -> None:
        await check_app_token(self._token, self._endpoints)
        client = web_client(None, self._endpoints)
        self._handlers = [
            AsyncSocketModeHandler(app, self._token, web_client=client, ping_interval=PING_SECONDS)
            for _ in range(CONNECTIONS)
        ]

        async def on_hello(frame: WSMessage) -> None:
            if self._is_away and '"hello"' in frame.data:
                self._is_away = False
                catch_up()

        for handler in self._handlers:
            handler.client.on_message_listeners.append(on_hello)
        connecting = [asyncio.create_task(handler.client.connect()) for handler in self._handlers]  # type: ignore[no-untyped-call]
        try:
            while not stop.is_set():
                await rest(stop, 12 * PING_SECONDS)
                if not (stop.is_set() or self.connected):
                    self._is_away = True
                    await self._give_up_if_revoked()
        finally:
            for task in connecting:
                task.cancel()
            closing = (handler.client.close() for handler in self._handlers)  # type: ignore[no-untyped-call]
            await asyncio.gather(*connecting, *closing, return_exceptions=True)

    async def _give_up_if_revoked(self) -> None:
        try:
            await check_app_token(self._token, self._endpoints)
        except SlackError as problem:
            if problem.is_bad_token:
                raise


class _SlackTime(signature.Clock):
    """A signature lasts five minutes, so with a wrong clock every request would be refused."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock

    def now(self) -> float:
        return self._clock.now().timestamp()


class HttpTransport:
    def __init__(self, signing_secret: str, host: str, port: int, clock: Clock) -> None:
        self._verifier = SignatureVerifier(signing_secret, _SlackTime(clock))
        self._host, self._port = host, port
        self.bound_port: int | None = None

    @property
    def connected(self) -> bool:
        return self.bound_port is not None

    async def serve(self, app: AsyncApp, stop: asyncio.Event, catch_up: Callable[[], None]) -> None:
        async def receive(request: web.Request) -> web.Response:
            # Bolt parses a body before it checks the signature, so the check is made here.
            body = await request.read()
            if self._verifier.is_valid_request(body, request.headers):
                return await to_aiohttp_response(await app.async_dispatch(await to_bolt_request(request)))
            if b"ssl_check=1" in body.split(b"&"):  # Slack's test of the certificate, which asks for nothing
                return web.Response()
            return web.Response(status=401, text="The request's signature is wrong, or more than 5 minutes old.")

        routes = web.Application(client_max_size=_MAX_REQUEST_BYTES)
        routes.router.add_post(EVENTS_PATH, receive)
        runner = web.AppRunner(routes, access_log=None)
        await runner.setup()
        try:
            await self._listen(runner)
            catch_up()
            await stop.wait()
        finally:
            self.bound_port = None
            await runner.cleanup()

    async def _listen(self, runner: web.AppRunner) -> None:
        try:
            await web.TCPSite(runner, self._host, self._port).start()
        except OSError as problem:
            raise SeenitError(
                f"Slack's HTTP mode cannot listen on {self._host}:{self._port}: {problem.strerror}. "
                "Change `host` or `port` under [slack]."
            ) from problem
        self.bound_port = runner.addresses[0][1]
