"""A paste as a row of lines, each cleaned only when something looks at it."""

import re
from collections.abc import Iterator

from knowledge.errors.cleaning import clean_line
from knowledge.errors.patterns import lazy

# No pattern ever sees more than this, which keeps the time linear in the size of the paste.
LONGEST_LINE = 3000

_SOURCE_PLACE = r"[^\s'\"`‘“]{1,300}?(?::\d+(?::\d+)?:|\(\d+(?:,\d+)?\) ?:) (?:fatal |error|warning|note|undefined)"
# Where a new line began, in a log whose line breaks were lost.
_SEAM = lazy(
    r" (?:(?=[\[\d|^A-Zcgmn/-])(?=\[ {0,2}\d{1,3}%\] |\[\d+/\d+\] [A-Z]|(?:g|mingw32-)?make(?:\[\d+\])?: |ninja: |collect2(?:\.exe)?: "
    r"|CMake (?:Error|Warning)[ :]|Call Stack \(most|-- (?:Configuring|Looking|Found|Check|Detecting|Performing) "
    r"|Traceback \(most|File [\"“][^\"”]{1,300}[\"”], line \d|During handling of|The above exception was"
    r"|In file included from |compilation terminated|\d+ (?:errors?|warnings?) generated|\d{1,5} \| |\^~|FAILED: "
    r"|Stack trace(?: returned|:)|\[bt\] \(|/usr/bin/ld: |npm (?:ERR!|error) |clang(?:\+\+)?: error|--> \S+:\d)"
    rf"|(?=[^\s:(]*+[:(][\d\\/])(?P<place>(?={_SOURCE_PLACE})))"
)
_DIAGNOSTIC = lazy(r"error|warning|note|undefined|: In |%\] |\^")
_SHORTEST_FLATTENED = 70


def pieces_of(line: str) -> list[str]:
    """Part a line that is really a flattened log, or just too long."""
    if len(line) < _SHORTEST_FLATTENED:
        return [line]
    return [piece for part in _unflattened(line) for piece in _chopped(part)]


def _unflattened(line: str) -> Iterator[str]:
    start = 0
    for seam in _SEAM.finditer(line):
        before = line[max(start, seam.start() - LONGEST_LINE) : seam.start()]
        # A short lead is a margin or a label, and the first place may be the tail of a path with spaces.
        if len(before.strip()) > 12 and (seam["place"] is None or _DIAGNOSTIC.search(before)):
            yield line[start : seam.start()]
            start = seam.end()
    yield line[start:]


def _chopped(line: str) -> Iterator[str]:
    """Overlap the pieces, so that no short message is cut in two."""
    start = 0
    while len(line) - start > LONGEST_LINE:
        yield line[start : start + LONGEST_LINE]
        start = line.find(" ", start + LONGEST_LINE - 400, start + LONGEST_LINE - 200) + 1 or start + LONGEST_LINE - 200
    yield line[start:]


class Paste:
    """Indexing gives a cleaned line, or "" past either end."""

    def __init__(self, raw: list[str]) -> None:
        self.raw = raw
        self._cleaned: dict[int, str] = {}

    def __len__(self) -> int:
        return len(self.raw)

    def __getitem__(self, place: int) -> str:
        line = self._cleaned.get(place)
        if line is None:
            if not 0 <= place < len(self.raw):
                return ""
            line = self._cleaned[place] = clean_line(self.raw[place].rstrip().rpartition("\r")[2][:LONGEST_LINE])
        return line

    def next_filled(self, place: int, within: int = 3) -> int | None:
        """The next line that is not blank."""
        return next((below for below in range(place + 1, place + within + 1) if self[below]), None)

    def previous_filled(self, place: int, within: int = 3) -> int | None:
        return next((above for above in range(place - 1, place - within - 1, -1) if self[above]), None)

    def find(self, pattern: re.Pattern[str], place: int, within: int) -> tuple[int, re.Match[str]] | None:
        """The nearest line that matches: below `place`, or above it if `within` is negative."""
        step = 1 if within > 0 else -1
        for other in range(place + step, place + within + step, step):
            if not 0 <= other < len(self.raw):
                break
            if match := pattern.search(self[other]):
                return other, match
        return None

    def run_end(self, place: int, pattern: re.Pattern[str], most: int) -> int:
        """The far end of the matching lines that follow `place`, or precede it if `most` is negative."""
        step = 1 if most > 0 else -1
        end = place
        while end != place + most and 0 <= end + step < len(self.raw) and pattern.match(self[end + step]):
            end += step
        return end

    def joined(self, first: int, last: int) -> str:
        return " ".join(filter(None, (self[place].strip() for place in range(first, last + 1))))
