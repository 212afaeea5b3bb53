"""Slack's Web API: typed results, waits after a 429, and failures that name their remedy."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from typing import Any
from weakref import WeakValueDictionary

import aiohttp
import msgspec
from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry.async_handler import AsyncRetryHandler
from slack_sdk.http_retry.builtin_async_handlers import (
    AsyncConnectionErrorRetryHandler,
    AsyncRateLimitErrorRetryHandler,
    AsyncServerErrorRetryHandler,
)
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse
from slack_sdk.webhook.async_client import AsyncWebhookClient

from bot.chat.clock import Clock
from bot.slack.payloads import Channel, Identity, SlackFile, SlackMessage, SlackPage, User
from bot.slack.remedies import UNREACHABLE, SlackError

Json = dict[str, Any]

_PAGE = 200
_PAGE_OF_PEOPLE = 999
_TRIES_WHEN_LIMITED = 10


class Endpoints(msgspec.Struct, frozen=True):
    api: str = "https://slack.com/api/"
    files: str = "https://files.slack.com"
    signed_files: str = "https://slack-files.com"  # some files redirect there, and it takes no token


SLACK = Endpoints()


def library_logger() -> logging.Logger:
    """Below WARNING, Slack's libraries log whole payloads, people's messages among them."""
    logger = logging.getLogger("seenit.slack.library")
    logger.setLevel(logging.WARNING)
    logger.addFilter(_is_no_false_alarm)
    return logger


def _is_no_false_alarm(record: logging.LogRecord) -> bool:
    """Bolt finds SLACK_BOT_TOKEN by itself, and warns that it will go unused."""
    return "`token` will be unused" not in str(record.msg)


def _retries(*, repeatable: bool) -> list[AsyncRetryHandler]:
    """A post is tried again only when it surely did not arrive, or the reply could appear twice."""
    limited = AsyncRateLimitErrorRetryHandler(_TRIES_WHEN_LIMITED)
    if repeatable:
        return [limited, AsyncConnectionErrorRetryHandler(3), AsyncServerErrorRetryHandler(3)]
    return [limited, AsyncConnectionErrorRetryHandler(3, error_types=[aiohttp.ClientConnectorError])]


def web_client(token: str | None, endpoints: Endpoints, *, repeatable: bool = True) -> AsyncWebClient:
    return AsyncWebClient(token, endpoints.api, logger=library_logger(), retry_handlers=_retries(repeatable=repeatable))


async def _call(client: AsyncWebClient, method: str, **request: Any) -> AsyncSlackResponse:
    try:
        return await client.api_call(method, **request)
    except SlackApiError as refusal:
        data = getattr(refusal.response, "data", None)
        raise SlackError(method, (isinstance(data, dict) and data.get("error")) or UNREACHABLE) from None
    except (aiohttp.ClientError, TimeoutError) as problem:
        raise SlackError(method, UNREACHABLE) from problem


async def check_app_token(token: str, endpoints: Endpoints) -> None:
    """The Socket Mode client would try a refused token for ever."""
    await _call(web_client(token, endpoints), "apps.connections.open")


class SlackApi:
    """Every method raises SlackError."""

    def __init__(self, token: str, endpoints: Endpoints = SLACK, clock: Clock | None = None) -> None:
        self.token, self.endpoints, self._clock = token, endpoints, clock or Clock()
        self.moves: dict[str, str] = {}  # the current id of a channel that got a new one, by the first, which we use
        self._reader = web_client(token, endpoints)
        self._writer = web_client(token, endpoints, repeatable=False)
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @property
    def proxy(self) -> str | None:
        return self._reader.proxy

    async def _read(self, method: str, **arguments: str | int | None) -> AsyncSlackResponse:
        return await self._call(self._reader, method, params=self._current(arguments))

    async def _write(self, method: str, body: Json) -> None:
        await self._call(self._writer, method, json=self._current(body))

    async def _call(self, client: AsyncWebClient, method: str, **request: Json) -> AsyncSlackResponse:
        response = await _call(client, method, **request)
        self._clock.observe(response.headers.get("Date"))
        return response

    def _current(self, arguments: Json) -> Json:
        moved = self.moves.get(arguments.get("channel", ""))
        return _present(arguments | ({"channel": moved} if moved else {}))

    def first_id(self, channel: str) -> str:
        return next((first for first, current in self.moves.items() if current == channel), channel)

    async def identity(self) -> Identity:
        found = await self._read("auth.test")
        assert isinstance(found.data, dict)
        scopes = found.headers.get("x-oauth-scopes", "").replace(",", " ").split()
        return msgspec.convert(found.data | {"scopes": scopes}, Identity)

    async def channel(self, channel: str) -> Channel:
        found = await self._read("conversations.info", channel=channel)
        return msgspec.convert(found["channel"] | {"id": channel}, Channel)

    async def joined(self, *, direct: bool = False) -> list[Channel]:
        """The channels that the bot is in. Listing its `direct` conversations too needs the scope im:read."""
        types = "public_channel,private_channel" + ",im" * direct
        listed = [it async for page in self._pages("users.conversations", types=types) for it in page.channels]
        return [msgspec.structs.replace(channel, id=self.first_id(channel.id)) for channel in listed]

    async def user(self, user: str) -> User:
        return msgspec.convert((await self._read("users.info", user=user))["user"], User)

    async def guests(self) -> frozenset[str]:
        pages = self._responses("users.list", _PAGE_OF_PEOPLE)
        people = [user async for page in pages for user in msgspec.convert(page["members"], list[User])]
        return frozenset(user.id for user in people if user.is_guest)

    async def members(self, channel: str) -> list[str]:
        pages = self._responses("conversations.members", _PAGE_OF_PEOPLE, channel=channel)
        return [user async for page in pages for user in page["members"]]

    async def file(self, file: str) -> SlackFile:
        return msgspec.convert((await self._read("files.info", file=file))["file"], SlackFile)

    def history(self, channel: str, before: str | None = None) -> AsyncGenerator[SlackPage]:
        """The messages outside threads, newest first."""
        return self._pages("conversations.history", channel=channel, latest=before)

    async def thread(self, channel: str, root: str) -> list[SlackMessage]:
        """Oldest first. Slack repeats the first message on every page."""
        pages = self._pages("conversations.replies", channel=channel, ts=root)
        return list({message.ts: message async for page in pages for message in page.messages}.values())

    async def _pages(self, method: str, **arguments: str | None) -> AsyncGenerator[SlackPage]:
        async for page in self._responses(method, _PAGE, **arguments):
            yield msgspec.convert(page.data, SlackPage)

    async def _responses(self, method: str, size: int, **arguments: str | None) -> AsyncGenerator[AsyncSlackResponse]:
        cursor = None
        while True:
            page = await self._read(method, limit=size, cursor=cursor, **arguments)
            yield page
            if not (cursor := (page["response_metadata"] or {}).get("next_cursor")):
                return

    async def post(self, channel: str, content: Json, thread: str | None = None) -> None:
        """A channel takes about one post a second, so posts there wait in line."""
        async with self._turns.setdefault(channel, asyncio.Lock()):
            body = content | {"channel": channel, "thread_ts": thread}
            await self._write("chat.postMessage", body)

    async def whisper(self, channel: str, user: str, content: Json, thread: str | None = None) -> None:
        body = content | {"channel": channel, "user": user, "thread_ts": thread}
        await self._write("chat.postEphemeral", body)

    async def delete(self, channel: str, ts: str) -> None:
        await self._write("chat.delete", {"channel": channel, "ts": ts})

    async def open_form(self, trigger: str, view: Json) -> None:
        await self._write("views.open", {"trigger_id": trigger, "view": view})

    async def respond(self, response_url: str, body: Json) -> None:
        """Answers a command or a click. It works in channels that the bot has not joined, too."""
        hook = AsyncWebhookClient(response_url, logger=library_logger(), retry_handlers=_retries(repeatable=False))
        try:
            answer = await hook.send_dict(_present(body))
        except (aiohttp.ClientError, TimeoutError) as problem:
            raise SlackError("a response", UNREACHABLE) from problem
        if answer.status_code != 200:
            raise SlackError("a response", f"status {answer.status_code}")


def _present(body: Json) -> Json:
    return {name: value for name, value in body.items() if value is not None}
