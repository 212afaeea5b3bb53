"""Patterns are compiled on first use: most pastes need a handful of the several hundred, and start-up stays quick."""

import re
from functools import cache
from typing import cast

from knowledge.text.ends import both_ends

_SAMPLE = 1 << 14


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


class _Lazy:
    def __init__(self, source: str) -> None:
        self._source = source

    def __getattr__(self, name: str) -> object:
        method = getattr(compiled(self._source), name)
        setattr(self, name, method)  # from now on, as fast as the pattern itself
        return method


def lazy(pattern: str) -> re.Pattern[str]:
    """For a module's constants."""
    return cast("re.Pattern[str]", _Lazy(pattern))


def sample_of(text: str) -> str:
    """Both ends of a long text, which show well enough how it was saved."""
    return both_ends(text, _SAMPLE)
