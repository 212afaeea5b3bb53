"""The plain texts that a pattern needs. Looking for them is far quicker than compiling or running it."""

import re
from collections.abc import Iterator
from functools import cache

from ahocorasick_rs import BytesAhoCorasick, Implementation

from knowledge.errors.patterns import compiled

_TOKEN = re.compile(
    r"\(\?[a-z]+\)|(?P<open>\((?:\?(?:P<\w+>|[^)]{0,3}?[:=!]))?)|(?P<close>\)(?:[?*]|\{0?,\d*\})?)|(?P<bar>\|)"
    r"|(?P<text>(?:(?:[^\\()\[|.?*+{^$]|\\\W)(?![?*]|\{[\d,]))+)|\[(?:\\.|[^]])*\]|\{[\w,]*\}|\\?."
)


def has_cue(pattern: str, text: str) -> bool:
    """False only where the pattern cannot match, whatever the case of its letters."""
    searcher = _searcher(pattern)
    return searcher is None or bool(searcher.find_matches_as_indexes(text.lower().encode(errors="replace")))


def cued_matches(pattern: str, text: str) -> Iterator[re.Match[str]]:
    """Like `re.finditer`."""
    return compiled(pattern).finditer(text) if has_cue(pattern, text) else iter(())


@cache
def _searcher(pattern: str) -> BytesAhoCorasick | None:
    cues = [cue.encode() for cue in cues_of(pattern)]
    return BytesAhoCorasick(cues, implementation=Implementation.ContiguousNFA) if all(cues) else None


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
