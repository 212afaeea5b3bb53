"""The threads that were learned in a channel, or imported from an export of it, follow who may read it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from bot.chat.model import Place, Platform
from bot.chat.rules import Rules, open_channels
from bot.core.archive import Archive
from knowledge.viewer import is_private, open_audience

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
        """Tells whether any thread changed. What was once private is shown again only by `public_channels`."""
        by_channel, threads, changed = self._by_channel(platform), self._store.threads, 0
        audiences = [(self._rules.audience(place), place, aliases) for place, aliases in channels]
        settled: set[str] = set()  # Two channels can share a name, and then the one with fewer readers decides.
        for audience, place, aliases in sorted(audiences, key=lambda it: (not is_private(it[0]), it[0] is None)):
            keys = {key for name in (place.channel, *aliases) for key in by_channel.get(name, ())}
            keys = keys.union(self._solutions.threads_in(platform, place.channel)) - settled
            settled |= keys
            former = {None, open_channels(place), _elsewhere(place.channel)}
            if audience is None:
                former |= {f"{platform}:{name}" for name in (place.channel, *(it for it in aliases if "#" in it))}
            else:
                self._store.questions.hide_channel(platform, place.channel, audience)
            changed += sum(threads.change_audience(keys, old=old, new=audience) for old in former - {audience})
        return changed > 0

    def set_apart(self, channels: Iterable[str]) -> None:
        """These Slack channels are another workspace's, which the members of this one could not read."""
        by_channel = self._by_channel("slack")
        for channel in channels:
            new = None if channel in self._rules.slack.public_channels else _elsewhere(channel)
            for old in {open_audience("slack", channel), _elsewhere(channel)} - {new}:
                self._store.threads.change_audience(by_channel[channel], old=old, new=new)

    def _by_channel(self, platform: Platform) -> dict[str, list[str]]:
        keys = defaultdict(list)
        for key, thread_id, tag in self._store.threads.under(_KEY_PREFIXES[platform]):
            first, second, alias = _link_parts(platform, key, thread_id, tag)
            for name in filter(None, (first if platform == "slack" else second, alias)):
                keys[name].append(key)
        return keys


def _elsewhere(channel: str) -> str:
    return open_audience("slack:elsewhere", channel)


def _link_parts(platform: Platform, key: str, thread_id: str, tag: str | None) -> tuple[str, str, str | None]:
    """The first two parts of its link, and for an exported Discord thread the `name_alias` of its channel."""
    first, second, *message = [*key.removeprefix(_KEY_PREFIXES[platform]).split("/"), ""]
    is_exported_thread = thread_id == f"discord:{second}" and not any(message)
    return first, second, name_alias(first, tag) if is_exported_thread and tag else None
