"""Slack's secrets, from the environment. Importing this does not import slack-bolt."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass

from bot.slack.remedies import NEW_APP_TOKEN, NEW_BOT_TOKEN, NEW_SIGNING_SECRET
from knowledge.problems import SeenitError

_FORMS = {
    "SLACK_BOT_TOKEN": (r"xoxb-[!-~]+", NEW_BOT_TOKEN),
    "SLACK_APP_TOKEN": (r"xapp-[!-~]+", NEW_APP_TOKEN),
    "SLACK_SIGNING_SECRET": (r"(?!xox|xapp)[!-~]+", NEW_SIGNING_SECRET),
}


class MissingSecretError(SeenitError):
    def __init__(self, cause: str, remedy: str) -> None:
        self.cause, self.remedy = cause, remedy
        super().__init__(f"{cause}. {remedy}")


@dataclass(frozen=True, repr=False)
class SlackTokens:
    bot: str
    app: str | None = None  # for Socket Mode
    signing_secret: str | None = None  # for HTTP mode

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> "SlackTokens | None":
        """None when Slack is not set up at all. Raises SeenitError when it is half set up."""
        bot, app, signing_secret = (_read(environment, name) for name in _FORMS)
        if not (bot or app or signing_secret):
            return None
        if not bot:
            raise SeenitError(f"SLACK_BOT_TOKEN is not set, though another Slack secret is. {NEW_BOT_TOKEN}")
        if not (app or signing_secret):
            raise SeenitError(
                f"Only SLACK_BOT_TOKEN is set. For Socket Mode: {NEW_APP_TOKEN} For HTTP mode: {NEW_SIGNING_SECRET}"
            )
        return cls(bot, app, signing_secret)

    def secret_for(self, mode: str) -> str:
        """The one that lets events in."""
        if secret := self.signing_secret if mode == "http" else self.app:
            return secret
        name, other = ("SLACK_SIGNING_SECRET", "socket") if mode == "http" else ("SLACK_APP_TOKEN", "http")
        raise MissingSecretError(
            f'Slack\'s mode is "{mode}", but {name} is not set',
            f'{_FORMS[name][1]} Or set mode = "{other}" under [slack].',
        )


def _read(environment: Mapping[str, str], name: str) -> str | None:
    # Docker's --env-file keeps quotes, and a file saved on Windows leaves a carriage return.
    value = environment.get(name, "").strip().strip("\"'")
    form, remedy = _FORMS[name]
    if value and not re.fullmatch(form, value):
        raise SeenitError(f"{name} holds the wrong kind of value. {remedy}")
    return value or None
