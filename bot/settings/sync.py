"""The [sync] table."""

from bot.settings.section import Section


class SyncSettings(Section, frozen=True):
    pass
