"""The [sync] table."""

from typing import Annotated

from msgspec import Meta

from bot.settings.section import SettingsSection


class SyncSettings(SettingsSection, frozen=True):
    every_minutes: Annotated[
        float,
        Meta(
            ge=0,
            le=1_000_000,
            description="How often `seenit serve` looks for changes at the live sources. 0 turns that off.",
        ),
    ] = 15
    walk_hours: Annotated[
        float,
        Meta(
            ge=0,
            le=100_000,
            description="How often it goes through a source's whole list, and through the chat channels.",
        ),
    ] = 3
    full_pass_days: Annotated[float, Meta(gt=0, le=10_000, description="How often it reads every thread again.")] = 7
    requests_per_minute: Annotated[
        float, Meta(ge=1, description="The most requests to each site. With a Discourse key it is 30 at most.")
    ] = 120
    max_removed_share: Annotated[
        float, Meta(ge=0, le=1, description="A sync that would remove a larger share of a source stops and asks.")
    ] = 0.2
    max_pages: Annotated[int, Meta(ge=1, description="The most pages that are read from one source of docs.")] = 500
    private_repositories: Annotated[
        bool, Meta(description="Allow private repositories. Their issues are then quoted to anyone who can ask.")
    ] = False
