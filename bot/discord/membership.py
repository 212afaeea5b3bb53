"""Who is served: the listed servers, and in direct messages their members."""

import time

import discord
from msgspec.structs import replace

from bot.chat.model import Place
from bot.chat.rules import Rules
from bot.discord.reading import place_of

_REMEMBERED_SECONDS = 300
_REMEMBERED_PEOPLE = 1000


class Membership:
    def __init__(self, client: discord.Client, rules: Rules) -> None:
        self._client, self._rules = client, rules
        self._members: dict[int, tuple[str, float]] = {}  # a server of theirs, and until when that is believed

    def lists(self, guild_id: int) -> bool:
        return str(guild_id) in self._rules.discord.servers

    def is_known(self, guild_id: int | None, user_id: int) -> bool:
        """To be served, without a request to Discord."""
        return self._server_of(user_id) is not None if guild_id is None else self.lists(guild_id)

    def _server_of(self, user_id: int) -> str | None:
        server, until = self._members.get(user_id, (None, 0))
        return server if until > time.monotonic() else None

    def place_of(self, channel: object, guild_id: int | None, user_id: int) -> Place:
        """Of somebody who `serves` has just let in."""
        place = place_of(channel)
        return replace(place, server=place.server or (str(guild_id) if guild_id else self._server_of(user_id)))

    async def serves(self, guild_id: int | None, user_id: int) -> bool:
        if (known := self.is_known(guild_id, user_id)) or guild_id is not None:
            return known
        for server in self._rules.discord.servers:
            try:
                await self._client.http.get_member(server, user_id)
            except (discord.NotFound, discord.Forbidden):
                continue
            if len(self._members) >= _REMEMBERED_PEOPLE:
                self._members.clear()
            self._members[user_id] = str(server), time.monotonic() + _REMEMBERED_SECONDS
            return True
        return False
