"""The [errors] table."""

import re
from typing import Annotated

from msgspec import Meta

from bot.settings.section import SettingsSection

_MOST_PATTERNS, _LONGEST_PATTERN = 500, 300
_A_WORD = re.compile(r"[^\W\d_]{3}")
_REGULAR_EXPRESSION = re.compile(r"^\^|\.[*+]|\\[dswb.\[(]|\(\?")


class ErrorSettings(SettingsSection, frozen=True):
    causes: Annotated[
        tuple[str, ...],
        Meta(
            max_length=_MOST_PATTERNS,
            description="A line that holds one of these texts is an error. `*` stands for anything. Try them with "
            "`seenit errors`. Changing them builds the index again.",
            examples=['["chain is stuck at height *", "LINT * needs attention"]'],
        ),
    ] = ()
    wrappers: Annotated[
        tuple[str, ...],
        Meta(
            max_length=_MOST_PATTERNS,
            description="A line that holds one of these texts only says that something else failed.",
            examples=['["Error: task * did not finish"]'],
        ),
    ] = ()

    def __post_init__(self) -> None:
        for pattern in (*self.causes, *self.wrappers):
            shown = repr(pattern[:60])
            if not _A_WORD.search(pattern) or len(pattern) > _LONGEST_PATTERN or "\n" in pattern:
                raise ValueError(
                    f"{shown} must be part of one line, with a word of three letters or more and at most "
                    f"{_LONGEST_PATTERN} characters"
                )
            if _REGULAR_EXPRESSION.search(pattern):
                raise ValueError(f"{shown} looks like a regular expression. Write plain text, with * for what varies")
