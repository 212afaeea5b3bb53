"""What `seenit doctor` reports, one line for each thing that it checks."""

from typing import Literal

from msgspec import Struct

# "warning": it works, but not as well as it could. "failed": a part of the bot cannot work until it is mended.
Level = Literal["ok", "warning", "failed"]


class CheckResult(Struct, frozen=True):
    subject: str  # such as "Slack bot token"
    level: Level
    detail: str  # what was found; never a token
    remedy: str | None = None


def ok(subject: str, detail: str) -> CheckResult:
    return CheckResult(subject, "ok", detail)


def warning(subject: str, detail: str, remedy: str) -> CheckResult:
    return CheckResult(subject, "warning", detail, remedy)


def failed(subject: str, detail: str, remedy: str) -> CheckResult:
    return CheckResult(subject, "failed", detail, remedy)
