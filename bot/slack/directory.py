"""Who people are and what channels are, remembered briefly to stay within Slack's rate limits."""

import asyncio
import logging

from async_lru import alru_cache

from bot.slack.api import SlackApi
from bot.slack.payloads import User
from bot.slack.remedies import SlackError

log = logging.getLogger(__name__)

_FRESH_SECONDS = 300
_GUEST_LIST_SECONDS = 900
_MOST_ENTRIES = 5000
_PATIENCE_SECONDS = 1.5


class Directory:
    """Callers that ask at the same time share one request. A failure is not remembered."""

    def __init__(self, api: SlackApi) -> None:
        self._api = api
        self._user = alru_cache(_MOST_ENTRIES, ttl=_FRESH_SECONDS)(api.user)
        self.channel = alru_cache(_MOST_ENTRIES, ttl=_FRESH_SECONDS)(api.channel)
        self._guests = alru_cache(1, ttl=_GUEST_LIST_SECONDS)(api.guests)
        self._members = alru_cache(_MOST_ENTRIES, ttl=_FRESH_SECONDS)(api.members)
        self._had_guest: dict[str, bool] = {}

    async def user(self, user: str) -> User:
        try:
            return await self._user(user)
        except SlackError as problem:
            if problem.code not in ("user_not_found", "user_not_visible"):
                raise
            return User(user)

    def forget_channel(self, channel: str) -> None:
        self.channel.cache_invalidate(channel)

    async def has_guest(self, channel: str) -> bool:
        """A large workspace takes minutes to list. Meanwhile the last answer holds, and the first is yes."""
        try:
            return await asyncio.wait_for(asyncio.shield(self._look_for_guest(channel)), _PATIENCE_SECONDS)
        except TimeoutError:
            return self._had_guest.get(channel, True)

    async def _look_for_guest(self, channel: str) -> bool:
        try:
            guests = await self._guests()
            self._had_guest[channel] = bool(guests) and not guests.isdisjoint(await self._members(channel))
        except SlackError as problem:
            log.warning("Could not tell whether channel %s has a guest. %s", channel, problem)
        return self._had_guest.get(channel, True)

    async def note_joined(self, channel: str, user: str) -> None:
        """A guest who was only just invited is on no list yet."""
        if (await self.user(user)).is_guest:
            self._guests.cache_clear()
            self._members.cache_invalidate(channel)
            self._had_guest[channel] = True
