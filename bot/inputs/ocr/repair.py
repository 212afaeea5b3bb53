"""Undoes what the terminal and the reading did to a log: wrapped lines and look-alike characters."""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

_NARROWEST_TERMINAL = 40
_STARTS_A_LINE = re.compile(
    r" {2}|[A-Z][a-z]+[ :]|[A-Z]+: |-- |\[ *\d|\[[A-Z]+\] |#\d+ |"
    r"\S+:\d+:|\S+\(\d+[,\d]*\) ?:|[$>] |PS [A-Z]:|\S+@\S+[:\s]"
    r"|(?:g?make(?:\[\d+\])?|ninja|collect2|error|warning|note|clang\S*|cc1\w*|\S*/ld):|npm |compilation terminated"
    r"|\d+ (?:error|warning)|[A-Z][\w.]*(?:Error|Exception):"
)
_SURELY_FITS = 0.9  # of the longest row, in characters, whose widths differ in most fonts
_MID_SENTENCE = re.compile(r"""[a-z'"`(][^;{}]*$""")
_SPEAKER = re.compile(r"\S+ ?:(?: |$)")
_ENDS_A_LINE = re.compile(r" [a-z]+ed\.$")
_AS_DIGITS = str.maketrans("OolI", "0011")
_AS_MARKS = str.maketrans("AΛへヘ∧", "^^^^^")


def _as_digits(found: re.Match[str]) -> str:
    return found[0].translate(_AS_DIGITS)


# Each holds only where the other reading is all but impossible in a log.
_MENDS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"^[\s|\d]*+[~AΛへヘ∧^]+$", lambda found: found[0].translate(_AS_MARKS)),  # carets under a source line
    (r"\b[0O]x[0-9a-fOol]{4,}\b", _as_digits),
    (r"(?<=[a-z+]:)(?=[Ol:]*\d)[\dOl]+:(?:[\dOl]+:)?(?= )", _as_digits),  # main.c:1O:5:
    (r"(?<=\b[CE])(?=\w*\d\w*\d)[\dOol]{4}\b|(?:(?<=\b(?:LNK|MSB))|(?<=\b[TC]S))[\dOol]{4}\b", _as_digits),
    (r"(?<=[A-Z])0{1,2}(?=[A-Z])(?!\w*\d)|(?<=[A-Z]{3})0\b", lambda found: "O" * len(found[0])),  # ERR0R, INF0
    (r"(?<![^\s_(\[])0(?=[A-Z]{2})|(?<=[A-Z]{2})o(?=[A-Z]+\b)", "O"),  # 0SError, ERRoR
    (r"(?<=[a-z])0(?=[A-Z][a-z])|(?<![\w.])0(?![xb])(?=[a-z]{3,}\b)|(?<= -)0(?=[1-3s] -)", "O"),  # 0bject, -02
    (r"(?<![\w.])[1I](?=ib|d(?::|\.(?:lld|gold|exe)| returned)|ine \d|ink|ocal|lvm)|(?<= -)1(?=[A-Za-z])", "l"),
    (r"(?<=\.)[s5]0\b", "so"),
    (r"(?<=[A-Za-z]\.)0(?=: in function|:\(|')", "o"),
    (r"(?<= )[\^、·](?=[^\s^~][^']*')", "`"),
)


class Row(NamedTuple):
    text: str
    reaches_edge: bool


def repaired(rows: list[Row]) -> str:
    return "\n".join(map(_mended, _unwrapped(rows)))


def _unwrapped(rows: list[Row]) -> list[str]:
    """A picture that was cropped to its longest line looks wrapped too, so the next line must read like a rest."""
    width = max(len(row.text) for row in rows)
    full = [row for row in rows if len(row.text) == width]
    texts = [row.text for row in rows]
    if width < _NARROWEST_TERMINAL:
        return texts
    is_terminal = len(full) > 2 or any(row.reaches_edge for row in full)
    broken = [at for at in range(1, len(texts)) if _is_broken_between_words(texts[at - 1], texts[at], width)]
    if not is_terminal or sum(len(texts[at - 1]) < width - 1 for at in broken) >= len(full):
        for at in reversed(broken):
            texts[at - 1 : at + 1] = [f"{texts[at - 1]} {texts[at].lstrip()}"]
        return texts
    lines: list[str] = []
    before = 0
    for text, _ in rows:
        if text and before >= width - 1 and _goes_on(lines[-1], text, surely_wraps=len(full) > 1 and before == width):
            lines[-1] += " " * (width - before) + text  # A row that is one short ended in a space.
        else:
            lines.append(text)
        before = len(text)
    return lines


def _is_broken_between_words(row: str, below: str, width: int) -> bool:
    """As a chat, a browser or an editor's panel wraps: the next word had no room, and the sentence goes on."""
    rest = below.removeprefix(" ")
    if " " not in row.strip() or len(row) + 1 + len(rest.partition(" ")[0]) <= _SURELY_FITS * width:
        return False
    if not _MID_SENTENCE.match(rest) or _STARTS_A_LINE.match(rest) or row.endswith((".", ";", "{", "}", "]", ")")):
        return False
    return row.endswith(":") or not _SPEAKER.match(rest)


def _goes_on(line: str, below: str, *, surely_wraps: bool) -> bool:
    if surely_wraps and not below.startswith(("  ", "[")) and not line.endswith((".", "'", ")")):
        return True
    return not (_STARTS_A_LINE.match(below) or _ENDS_A_LINE.search(line))


def _mended(line: str) -> str:
    line = unicodedata.normalize("NFKC", line)
    for pattern, mend in _MENDS:
        line = re.sub(pattern, mend, line)
    return line
