"""The [chat], [discord] and [slack] tables."""

from bot.settings.section import Section


class ChatSettings(Section, frozen=True):
    pass


class DiscordSettings(Section, frozen=True):
    pass


class SlackSettings(Section, frozen=True):
    pass
