"""Who people are and what channels are, remembered briefly to stay within Slack's rate limits."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

from bot.slack.api import SlackApi
from bot.slack.payloads import Channel, User
from bot.slack.remedies import SlackError

T = TypeVar("T")

_FRESH_SECONDS = 300
_MOST_ENTRIES = 5000


class _Recent(Generic[T]):
    """Callers that ask at the same time share one request. A failure is not remembered."""

    def __init__(self, fetch: Callable[[str], Coroutine[Any, Any, T]]) -> None:
        self._fetch = fetch
        self._entries: dict[str, asyncio.Task[T]] = {}
        self._emptied_at = time.monotonic()

    async def get(self, key: str) -> T:
        if time.monotonic() - self._emptied_at > _FRESH_SECONDS or len(self._entries) > _MOST_ENTRIES:
            self._entries, self._emptied_at = {}, time.monotonic()
        if key not in self._entries:
            self._entries[key] = asyncio.create_task(self._fetch(key))
        try:
            return await asyncio.shield(self._entries[key])
        except Exception:
            self.forget(key)
            raise

    def forget(self, key: str) -> None:
        self._entries.pop(key, None)


class Directory:
    def __init__(self, api: SlackApi) -> None:
        self._users, self._channels = _Recent(api.user), _Recent(api.channel)

    async def user(self, user: str) -> User:
        try:
            return await self._users.get(user)
        except SlackError as problem:
            if problem.code not in ("user_not_found", "user_not_visible"):
                raise
            return User(user)

    async def channel(self, channel: str) -> Channel:
        return await self._channels.get(channel)

    def forget_channel(self, channel: str) -> None:
        self._channels.forget(channel)
