"""The [web] table."""

from bot.settings.section import Section


class WebSettings(Section, frozen=True):
    pass
