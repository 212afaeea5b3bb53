"""What the operator's settings mean for one place."""

import logging
from collections.abc import Mapping

from bot.chat.model import Person, Place, Platform
from bot.settings import Settings
from bot.settings.chat import PlatformSettings
from knowledge.text.addresses import address_key
from knowledge.viewer import Viewer, is_private, open_audience

log = logging.getLogger(__name__)


def open_channels(place: Place) -> str:
    """The audience that the place has while it is open."""
    if place.platform == "slack":
        return open_audience("slack", place.channel)
    return open_audience(f"discord:{place.server}")


class Rules:
    """Its tables hold ids in place of the channel names that the platforms have told it of."""

    def __init__(self, settings: Settings) -> None:
        self._ids: dict[str, Mapping[str, str]] = {"discord": {}, "slack": {}}
        self.use(settings)

    def use(self, settings: Settings) -> None:
        self._written, self.chat, self.inputs = settings, settings.chat, settings.inputs
        self.discord = settings.discord.with_ids(self._ids["discord"])
        self.slack = settings.slack.with_ids(self._ids["slack"])

    def name_channels(self, platform: Platform, ids: Mapping[str, str]) -> None:
        """`ids` gives a channel's id for each other way to write it, such as "#help"."""
        if ids != self._ids[platform]:
            self._ids[platform] = ids
            self.use(self._written)
            for name in self.of(platform).channel_names:
                log.warning("No single %s channel that the bot can see is named %s. Give its id.", platform, name)

    def names_channels(self, platform: Platform) -> bool:
        return bool(getattr(self._written, platform).channel_names)

    def of(self, platform: Platform) -> PlatformSettings:
        return self.discord if platform == "discord" else self.slack

    def watches(self, place: Place) -> bool:
        return place.channel in self.of(place.platform).watch_channels

    def learns(self, place: Place) -> bool:
        return place.channel in self.of(place.platform).learn_channels

    def shadows(self, place: Place) -> bool:
        return self.of(place.platform).shadow

    def moderator_channel(self, place: Place) -> str | None:
        channel = self.of(place.platform).moderator_channel
        return None if channel is None or str(channel).startswith("#") else str(channel)

    def helper_role(self, place: Place) -> str | None:
        """With no moderators' channel it is pinged where the question is, so that must be a public place."""
        role = self.of(place.platform).helper_role
        return str(role) if role and (self.moderator_channel(place) or not self.is_private(place)) else None

    def moderates(self, person: Person, place: Place) -> bool:
        return person.moderator or person.id in self.of(place.platform).moderators

    def preferred_sources(self, place: Place) -> tuple[str, ...]:
        return tuple(map(address_key, self.of(place.platform).prefer_sources.get(place.channel, ())))

    def audience(self, place: Place) -> str | None:
        """Who may see what is said here. None: anyone."""
        return f"{place.platform}:{place.thread}" if place.private_thread else self._channel_audience(place)

    def is_private(self, place: Place) -> bool:
        return is_private(self.audience(place))

    def viewer(self, place: Place) -> Viewer:
        """Sees only what everybody who reads this place could read where it was said."""
        own = filter(None, (self.audience(place), self._channel_audience(place)))
        return Viewer(frozenset(own)) if place.outsiders else Viewer.of(*own, open_channels(place))

    def moderators_viewer(self, place: Place) -> Viewer:
        """For what goes from this place to the moderators' channel."""
        return Viewer.of(open_channels(place)) if len(self.discord.servers) < 2 or not place.server else Viewer()

    def _channel_audience(self, place: Place) -> str | None:
        if place.channel in self.of(place.platform).public_channels:
            return None
        return f"{place.platform}:{place.channel}" if place.private else open_channels(place)
