"""The language of a note's `match`: a regular expression over flattened text, with placeholders for names."""

import re
from functools import cache

from knowledge.errors import clean_text

# A name goes into commands that people copy, so it holds no space or shell syntax, and only an option starts with "-".
_WORD = r"\w(?:[\w.+:-]{0,78}[\w+])?"
_FOLDERS = r"(?:[^\s']{0,200}[/\\])?"
_PLACEHOLDERS = {
    "name": f"(?P<name>{_WORD})",
    "other": f"(?P<other>{_WORD})",
    "library": f"(?P<library>{_WORD})",
    "file": rf"{_FOLDERS}(?P<file>\.?\w(?:[\w.+-]{{0,78}}[\w+])?)",
    "path": r"(?P<path>(?:\./)?\w(?:[\w./+-]{0,78}[\w+])?)",
    "package": r"(?P<package>(?:@[\w.-]{1,40}/)?\w(?:[\w.-]{0,58}\w)?)",
    "option": r"(?P<option>--?\w(?:[\w=+.-]{0,58}[\w+])?)",
    "version": r"(?P<version>\d{1,6}(?:\.\d{1,6}){0,3})",
}
PLACEHOLDER = re.compile(r"\{(" + "|".join([*_PLACEHOLDERS, "value"]) + r")\}")
_QUOTES = re.compile('[`"‘’“”´]')


def flatten(text: str) -> str:
    """One line with one kind of quote, so that neither wrapping nor a locale's quotes matter."""
    return _QUOTES.sub("'", " ".join(clean_text(text).split())).encode(errors="replace").decode()


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """`.*` stands for a short gap."""
    bounded = pattern.replace(".*", ".{0,200}?")
    return re.compile(PLACEHOLDER.sub(lambda found: _PLACEHOLDERS[found[1]], bounded), re.IGNORECASE)
