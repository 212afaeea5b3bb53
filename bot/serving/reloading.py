"""Which settings a running `seenit serve` can take up."""

import logging
from pathlib import Path

from msgspec.structs import replace

from bot.settings import Settings, load_settings
from knowledge.problems import SeenitError

log = logging.getLogger(__name__)


def reloaded(running: Settings, file: Path) -> Settings:
    """Raises SeenitError for a bad file."""
    if not file.exists():  # The defaults would serve no community.
        raise SeenitError(f"{file} is not there.")
    written = load_settings(file)
    for setting, before, now in (
        ("servers under [discord]", running.discord.servers, written.discord.servers),
        ("workspaces under [slack]", running.slack.workspaces, written.slack.workspaces),
    ):
        if before and not now:  # as when the file was emptied, or is half written
            raise SeenitError(f"{file} has no {setting}, so that bot would answer nobody. If you mean it, restart.")
    if written.discord.reads_messages and not running.discord.reads_messages:
        log.warning("Restart seenit, so that it can ask Discord for the message content intent.")
    for name in ("mode", "host", "port"):
        if getattr(written.slack, name) != getattr(running.slack, name):
            log.warning("A new %s under [slack] needs a restart of seenit.", name)
    if written.errors != running.errors:
        log.warning("The new [errors] need a restart of seenit, which then builds the index again.")
    return replace(
        running,
        chat=written.chat,
        answers=written.answers,
        assistant=written.assistant,
        discord=written.discord,
        slack=written.slack,
    )
