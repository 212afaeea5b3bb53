"""The chat platforms, one record each. A platform's library is imported only when its tokens are set.

bot/chat holds the policy and bot/replies the wording, and neither imports a chat library. A new platform needs:

1. A `PlatformSettings` table in bot/settings/chat.py, which `Settings` and `Rules` know.
2. Its name in `Platform`, its commands in `notices.py`, and the start of its links in `privacy.py`.
3. A record here, where `serve`, `sync` and `doctor` find it, and its steps in bot/cli/init.py.
4. A runner, which connects, tells the `Clock` the time, acknowledges each event, drops bots and unlisted communities,
   and hands a `Message` to the `Dispatcher`. On connecting it hands recent history to `CatchingUp`.
5. A `Responder` that renders a `Reply`. Every string in a reply is literal: escape it, and let `fit` meet the limits.
6. A `HistorySync` that reads past threads, and its checks for `seenit doctor`.
7. A fake server in tests/fakes/ that enforces the limits, a case in tests/bot/replies/test_any_text.py, and a
   `Community` in tests/bot/chat/community.py, which runs the scripted conversations on it.
"""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from bot.core.archive import Archive
from bot.discord.token import TOKEN_VARIABLE, token_from_environment
from bot.maintenance.checks import CheckResult, failed, ok
from bot.maintenance.import_summary import ImportSummary
from bot.settings import Settings
from bot.settings.chat import PlatformSettings
from bot.slack.tokens import SlackTokens
from knowledge.problems import SeenitError

if TYPE_CHECKING:
    from bot.chat.dispatcher import Dispatcher
    from bot.serving.component import Component

Tokens = TypeVar("Tokens")

HOW_TO_CONNECT = (
    "To run the bots, set DISCORD_TOKEN, or SLACK_BOT_TOKEN and SLACK_APP_TOKEN. `seenit init` shows how to get them."
)


class ChatPlatform(ABC, Generic[Tokens]):
    name: str  # in settings, logs and JSON
    title: str
    token_variable: str

    @abstractmethod
    def tokens(self) -> Tokens | None:
        """From the environment. Raises SeenitError when the platform is half set up."""

    @abstractmethod
    def settings(self, settings: Settings) -> PlatformSettings: ...

    @abstractmethod
    def lists_a_community(self, settings: Settings) -> bool: ...

    @abstractmethod
    def runner(self, dispatcher: "Dispatcher", settings: Settings, tokens: Tokens) -> "Component": ...

    @abstractmethod
    async def _check(self, settings: Settings, tokens: Tokens) -> list[CheckResult]: ...

    @abstractmethod
    async def _sync(self, archive: Archive, tokens: Tokens, *, full: bool) -> ImportSummary: ...

    async def check(self, settings: Settings) -> list[CheckResult]:
        """For `seenit doctor`. Raises SeenitError."""
        if tokens := self.tokens():
            return await self._check(settings, tokens)
        title, variable = self.title, self.token_variable
        if self.lists_a_community(settings):
            remedy = f"Set {variable}. `seenit init` shows where to get it."
            return [failed(f"{title} token", f"the settings list {title}, but {variable} is not set", remedy)]
        return [ok(title, f"off, since {variable} is not set")]

    def has_history(self, settings: Settings) -> bool:
        """Whether it has a token and channels to learn from."""
        try:
            return bool(self.settings(settings).learn_channels and self.tokens())
        except SeenitError:
            return True  # Its own sync says what is wrong, and the others go on.

    async def sync_history(self, archive: Archive, *, full: bool = False) -> ImportSummary:
        """The caller holds the platform's sync lock, and updates the index. Raises SeenitError."""
        if tokens := self.tokens():
            return await self._sync(archive, tokens, full=full)
        raise SeenitError(f"There is no token for {self.name}. `seenit init` shows how to get one.")


class _Discord(ChatPlatform[str]):
    name, title, token_variable = "discord", "Discord", TOKEN_VARIABLE

    def tokens(self) -> str | None:
        return token_from_environment()

    def settings(self, settings: Settings) -> PlatformSettings:
        return settings.discord

    def lists_a_community(self, settings: Settings) -> bool:
        return bool(settings.discord.servers)

    def runner(self, dispatcher: "Dispatcher", settings: Settings, tokens: str) -> "Component":
        from bot.discord.runner import DiscordRunner

        return DiscordRunner(dispatcher, settings, tokens)

    async def _check(self, settings: Settings, tokens: str) -> list[CheckResult]:
        from bot.discord.checks import check_discord

        return await check_discord(settings.discord, tokens)

    async def _sync(self, archive: Archive, tokens: str, *, full: bool) -> ImportSummary:
        from bot.discord.history import sync_history

        return await sync_history(archive, tokens, full=full)


class _Slack(ChatPlatform[SlackTokens]):
    name, title, token_variable = "slack", "Slack", "SLACK_BOT_TOKEN"

    def tokens(self) -> SlackTokens | None:
        return SlackTokens.from_environment()

    def settings(self, settings: Settings) -> PlatformSettings:
        return settings.slack

    def lists_a_community(self, settings: Settings) -> bool:
        return bool(settings.slack.workspaces)

    def runner(self, dispatcher: "Dispatcher", settings: Settings, tokens: SlackTokens) -> "Component":
        from bot.slack.runner import SlackRunner

        return SlackRunner(dispatcher, settings, tokens)

    async def _check(self, settings: Settings, tokens: SlackTokens) -> list[CheckResult]:
        from bot.slack.checks import check_slack

        return await check_slack(settings.slack, tokens)

    async def _sync(self, archive: Archive, tokens: SlackTokens, *, full: bool) -> ImportSummary:
        from bot.slack.history import sync_history

        return await sync_history(archive, tokens, full=full)


PLATFORMS: tuple[ChatPlatform[Any], ...] = (_Discord(), _Slack())
