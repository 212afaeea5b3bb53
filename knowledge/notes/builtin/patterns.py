"""The language of a note's `match`: a regular expression over flattened text, with placeholders for names."""

import re
from collections.abc import Iterator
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
_TOKEN = re.compile(
    r"(?P<open>\((?:\?(?:P<\w+>|[^)]{0,3}?[:=!]))?)|(?P<close>\)[?*]?)|(?P<bar>\|)"
    r"|(?P<text>(?:(?:[^\\()\[|.?*+{^$]|\\\W)(?![?*]|\{\d))+)|\[[^]]*\]|\{[\w,]*\}|\\?."
)


def flatten(text: str) -> str:
    """One line with one kind of quote, so that neither wrapping nor a locale's quotes matter."""
    return _QUOTES.sub("'", " ".join(clean_text(text).split())).encode(errors="replace").decode()


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """`.*` stands for a short gap."""
    bounded = pattern.replace(".*", ".{0,200}?")
    return re.compile(PLACEHOLDER.sub(lambda found: _PLACEHOLDERS[found[1]], bounded), re.IGNORECASE)


def cues_of(pattern: str) -> list[str]:
    """Plain texts in lower case, of which every match holds at least one. The shortest is as long as can be."""
    return _cues_in_group(_TOKEN.finditer(re.sub(r"\(\?P=\w+\)", ".", pattern)))


def _cues_in_group(tokens: Iterator[re.Match[str]]) -> list[str]:
    """Reads up to the end of the group. An alternative without plain text gives an empty cue."""
    cues: list[str] = []
    best = [""]
    for token in tokens:
        found = [""]
        if token["text"]:
            found = [re.sub(r"\\(.)", r"\1", token["text"]).lower()]
        elif token["open"]:
            inner = _cues_in_group(tokens)
            found = found if token["open"].endswith(("!", "=")) else inner
        elif token["bar"]:
            cues, best = cues + best, [""]
        elif token["close"]:
            return cues + best if token["close"] == ")" else [""]
        if min(map(len, found)) > min(map(len, best)):
            best = found
    return cues + best
