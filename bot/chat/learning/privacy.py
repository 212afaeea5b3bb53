"""When a channel turns private, so do the threads that were learned in it or imported from an export of it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from bot.chat.model import Place, Platform
from bot.chat.rules import Rules
from bot.core.archive import Archive

_KEY_PREFIXES = {"discord": "discord.com/channels/", "slack": "slack.com/archives/"}


class PrivateChannel(NamedTuple):
    place: Place
    aliases: tuple[str, ...] = ()  # on Discord: its `name_alias`, and the ids of its threads


def name_alias(server: int | str, name: str) -> str:
    """A Discord thread's link does not name its channel, so an imported one is known by the channel's name."""
    return f"{server}#{name}"


class Privacy:
    """Every method blocks. None of them updates the index."""

    def __init__(self, archive: Archive, rules: Rules) -> None:
        self._store, self._rules = archive.store, rules
        self._solutions = archive.store.solutions

    def stored_channels(self, platform: Platform) -> list[str]:
        """The channels, or their aliases, that stored threads came from."""
        return sorted(self._by_channel(platform))

    def discord_origins(self, server: int) -> dict[str, int]:
        """The id or `name_alias` of each channel that a server's stored threads came from, with one id to look up."""
        origins, learned_in = {}, self._solutions.channels("discord")
        for key, thread_id, tag in self._store.threads.under(f"{_KEY_PREFIXES['discord']}{server}/"):
            _, linked, alias = _link_parts("discord", key, thread_id, tag)
            if linked.isdecimal():
                origins[learned_in.get(key) or alias or linked] = int(learned_in.get(key, linked))
        return origins

    def follow(self, platform: Platform, channels: Iterable[PrivateChannel]) -> bool:
        """Tells whether any thread changed."""
        by_channel, threads, changed = self._by_channel(platform), self._store.threads, 0
        for place, aliases in channels:
            keys = {key for name in (place.channel, *aliases) for key in by_channel.get(name, ())}
            keys.update(self._solutions.threads_in(platform, place.channel))
            if audience := self._rules.audience(place):
                changed += threads.change_audience(keys, old=None, new=audience)
                self._store.questions.hide_channel(platform, place.channel, audience)
            elif place.private:  # It is listed in `public_channels`, perhaps only since its threads were hidden.
                for name in (place.channel, *(alias for alias in aliases if "#" in alias)):
                    changed += threads.change_audience(keys, old=f"{platform}:{name}", new=None)
        return changed > 0

    def _by_channel(self, platform: Platform) -> dict[str, list[str]]:
        keys = defaultdict(list)
        for key, thread_id, tag in self._store.threads.under(_KEY_PREFIXES[platform]):
            first, second, alias = _link_parts(platform, key, thread_id, tag)
            for name in filter(None, (first if platform == "slack" else second, alias)):
                keys[name].append(key)
        return keys


def _link_parts(platform: Platform, key: str, thread_id: str, tag: str | None) -> tuple[str, str, str | None]:
    """The first two parts of its link, and for an exported Discord thread the `name_alias` of its channel."""
    first, second, *message = [*key.removeprefix(_KEY_PREFIXES[platform]).split("/"), ""]
    is_exported_thread = thread_id == f"discord:{second}" and not any(message)
    return first, second, name_alias(first, tag) if is_exported_thread and tag else None
