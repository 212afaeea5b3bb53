"""The [sync] table."""

from typing import Annotated

from msgspec import Meta

from bot.settings.section import Section


class SyncSettings(Section, frozen=True):
    every_minutes: Annotated[float, Meta(ge=0, le=1_000_000)] = 15  # while serving; 0 turns the timer off
    walk_hours: Annotated[float, Meta(ge=0, le=100_000)] = 3  # between the timer's walks through a whole list
    full_pass_days: Annotated[float, Meta(gt=0, le=10_000)] = 7  # between readings of every thread
    requests_per_minute: Annotated[float, Meta(ge=1)] = 120  # for each source
    private_repositories: bool = False  # their issues are then quoted to anyone who can ask
