"""The past threads of the chat channels that the bot learns from."""

import os
from collections.abc import Awaitable, Callable
from typing import Protocol

from bot.archive import Archive


class History(Protocol):
    @property
    def problems(self) -> list[str]:
        """Each names a channel that could not be read, and the remedy."""


def chat_syncs(archive: Archive, *, full: bool = False) -> dict[str, Callable[[], Awaitable[History]]]:
    """By platform, for those that have a token and channels to learn from. Their libraries load only when run."""

    async def discord() -> History:
        from bot.discord.history import sync_history

        return await sync_history(archive, os.environ["DISCORD_TOKEN"].strip(), full=full)

    async def slack() -> History:
        from bot.slack.history import sync_history
        from bot.slack.tokens import SlackTokens

        tokens = SlackTokens.from_environment()
        assert tokens is not None
        return await sync_history(archive, tokens)

    syncs: dict[str, Callable[[], Awaitable[History]]] = {}
    if archive.settings.discord.learn_channels and os.environ.get("DISCORD_TOKEN", "").strip():
        syncs["Discord"] = discord
    if archive.settings.slack.learn_channels and os.environ.get("SLACK_BOT_TOKEN", "").strip("\"' \r\n"):
        syncs["Slack"] = slack
    return syncs
