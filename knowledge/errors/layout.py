"""Restores the lines as one tool printed them: parts what ran together, and leaves out what came between."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from knowledge.errors.catalog import catalog
from knowledge.errors.cleaning import clean_line
from knowledge.errors.languages import may_be_translated
from knowledge.errors.paste import LONGEST_LINE, Paste
from knowledge.errors.patterns import compiled, lazy, sample_of
from knowledge.errors.saving import restored
from knowledge.errors.teaching import NO_LESSONS, Lessons, lines_with_cues
from knowledge.errors.wrapping import GONE, breaks_off

_SOURCE_PLACE = r"[^\s'\"`‘“]{1,300}?(?::\d+(?::\d+)?:|\(\d+(?:,\d+)?\) ?:) (?:fatal |error|warning|note|undefined)"
_LINE_STARTS = (
    r"\[ {0,2}\d{1,3}%\] |\[\d+/\d+\] [A-Z]|(?:g|mingw32-)?make(?:\[\d+\])?: |ninja: |collect2(?:\.exe)?: "
    r"|CMake (?:Error|Warning)[ :]|Call Stack \(most|-- (?:Configuring|Looking|Found|Check|Detecting|Performing) "
    r"|Traceback \(most|File [\"“][^\"”]{1,300}[\"”], line \d|During handling of|The above exception was"
    r"|In file included from |compilation terminated|\d+ (?:errors?|warnings?) (?:generated|detected in)"
    r"|\d{1,5} \| |\^[~^]|\^ symbol:|FAILED: |FAILURE: |Stack trace(?: returned|:)|\[bt\] \(|/usr/bin/ld: "
    r"|npm (?:ERR!|error) "
    r"|clang(?:\+\+)?: error|--> \S+:\d|at [\w$./<>]++\((?:\w+\.\w+:\d|Native)|Caused by: [a-z]|note: run with "
    r"|#\d+ +0x|##\[|\[ +(?:RUN|FAILED) +\]|\* (?:What went wrong|Try):|symbol: +(?:class|method|variable) "
    r"|[├╰]─▶ |× [A-Z]|cause: [A-Z]|\[std(?:out|err)\] |hint: [A-Z]"
    r"|={12}|-{20}|\+-{12}|[^\s:]++: line \d+: +\d+ [A-Z]"
)
# These also occur inside a line. Each is paired with what must come before it to make it the start of another.
_LIKELY_STARTS = {
    "place": (rf"(?=[^\s:(]*+[:(][\d\\/]){_SOURCE_PLACE}", r"error|warning|note|undefined|: In |%\] |\^"),
    "exception": (r"[\w.]++(?:(?<=\wError)|(?<=Exception)): ", r"^(?:File [\"“]|\[bt\]|\^)"),
    "clock": (r"\[\d\d:\d\d:\d\d\] ", r"Error: \S"),
    "date": (r"\d{4}-\d\d-\d\d[ T]\d\d:", r"^\d{4}-\d\d-\d\d[ T]\d\d:.{24}"),
    "level": (r"\[(?:ERROR|INFO)\] ", r"^\[(?:ERROR|INFO)\] .{24}|^symbol:"),
}
# Where a new line began, in a log whose line breaks were lost. The first look-ahead only saves time.
_SEAM = lazy(
    rf" (?![a-z]++ (?![\w$./<>]*+\(|terminated|ERR!|error ))(?:(?={_LINE_STARTS})|"
    + "|".join(f"(?P<{kind}>(?={start}))" for kind, (start, _) in _LIKELY_STARTS.items())
    + ")"
)
_SHORTEST_FLATTENED = 70
_LONGEST_LEAD = 12

_JOB_PROGRESS = lazy(
    r"[^\[]{0,40}\[(?: {0,2}\d{1,3}%|\d+/\d+)\] (?:Building|Built|Linking|Generating)(?: [^\s:]++){1,5}\s*$"
)
_METER = lazy(r"\d ?%|\d/\d")


class Layout(NamedTuple):
    paste: Paste
    numbers: list[int]  # for each place in the paste, its line in the text, from 1
    cued: list[int]  # the places that may hold an error


def lay_out(text: str, lessons: Lessons = NO_LESSONS) -> Layout | None:
    """None for a text in which no line could be an error."""
    text, lines = restored(text)
    cued_lines = {*catalog().lines_with_cues(text), *lines_with_cues(lessons, lines)}
    if is_translated := may_be_translated(sample_of(text)):
        cued_lines.update(at for at, line in enumerate(lines) if may_be_translated(line))
    if not cued_lines:
        return None
    filler = _filler(text, lines)
    raw: list[str] = []
    numbers: list[int] = []
    cued: list[int] = []
    done = 0
    for at in sorted(cued_lines | filler):
        if at < done:
            continue
        raw += lines[done:at]
        numbers += range(done + 1, at + 1)
        done = at + 1
        if at not in filler:
            line = lines[at].rstrip()
            if done < len(lines) and breaks_off(line, lines[done]):
                line, done = f"{line} {lines[done]}", done + 1
            for piece, has_cue in _pieces_of(line):
                if has_cue:
                    cued.append(len(raw))
                raw.append(piece)
                numbers.append(at + 1)
    raw += lines[done:]
    numbers += range(done + 1, len(lines) + 1)
    return Layout(Paste(raw, is_translated=is_translated), numbers, cued)


def _filler(text: str, lines: list[str]) -> set[int]:
    """Other jobs' progress, lines that are gone, and the blank lines of a text that has one after every line."""
    filler = set()
    if "%] " in text or "] Building " in text:
        filler = {at for at, line in enumerate(lines) if "] " in line and _JOB_PROGRESS.match(line)}
    if GONE in text:
        filler.update(at for at, line in enumerate(lines) if line == GONE)
    if len(lines) > 2 and not any(map(str.strip, islice(lines, 1, None, 2))):
        filler.update(range(1, len(lines), 2))
    return filler


def _pieces_of(line: str) -> Iterator[tuple[str, bool]]:
    """The lines within a line, each with whether it may hold an error."""
    *earlier, last = line.split("\r")  # the states of a line that was redrawn
    for state in earlier:
        if catalog().has_cue(state):
            yield from ((piece, True) for piece in _parted(state))
        elif state and not _METER.search(state):
            yield state, False
    for piece in _parted(last):
        yield piece, True


def _parted(line: str) -> list[str]:
    if len(line) < _SHORTEST_FLATTENED:
        return [line]
    return [piece for part in _unflattened(line) for piece in _chopped(part)]


def _unflattened(line: str) -> Iterator[str]:
    start = 0
    for seam in _SEAM.finditer(line, _LONGEST_LEAD):
        before = line[max(start, seam.start() - LONGEST_LINE) : seam.start()]
        # A short lead is a margin or a label, and the first place may be the tail of a path with spaces.
        said = clean_line(before) if seam.start() < _SHORTEST_FLATTENED else before
        if len(said.strip()) > _LONGEST_LEAD and (not seam.lastgroup or _is_whole_line(before, seam.lastgroup)):
            yield line[start : seam.start()]
            start = seam.end()
    yield line[start:]


def _is_whole_line(before: str, next_start: str) -> bool:
    if next_start != "exception" and before.endswith((":", " -")):
        return False
    return compiled(_LIKELY_STARTS[next_start][1]).search(before) is not None


def _chopped(line: str) -> Iterator[str]:
    """Overlap the pieces, so that no short message is cut in two."""
    start = 0
    while len(line) - start > LONGEST_LINE:
        yield line[start : start + LONGEST_LINE]
        start = line.find(" ", start + LONGEST_LINE - 400, start + LONGEST_LINE - 200) + 1 or start + LONGEST_LINE - 200
    yield line[start:]
