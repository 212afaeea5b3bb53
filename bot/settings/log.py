"""The [log] table."""

from typing import Annotated, Literal

from msgspec import Meta

from bot.settings.section import SettingsSection


class LogSettings(SettingsSection, frozen=True):
    format: Annotated[Literal["text", "json"], Meta(description='"text" or "json".')] = "text"
    level: Annotated[
        Literal["debug", "info", "warning", "error"], Meta(description='"debug", "info", "warning" or "error".')
    ] = "info"
