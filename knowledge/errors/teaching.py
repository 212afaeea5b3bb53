"""What one community has said of its own lines: which are errors, and which only wrappers.

A process serves one home, so what it was taught holds for every reading in it.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ahocorasick_rs import AhoCorasick
from msgspec import Struct

from knowledge.errors.cleaning import clean_line
from knowledge.errors.labels import without_labels
from knowledge.errors.model import Role
from knowledge.errors.paste import Paste
from knowledge.errors.rules import Finding
from knowledge.errors.signatures import normal_form

_LINES_AT_EACH_END = 1000  # of those that hold a cue, which bounds the work of any number of patterns
_SCORE = 0.96  # the community knows its own lines better than a toolchain's shapes do


class Lessons(Struct, frozen=True, kw_only=True):
    """A pattern is plain text in which `*` stands for anything, so no pattern can take long."""

    errors: tuple[str, ...] = ()
    wrappers: tuple[str, ...] = ()
    noted: tuple[str, ...] = ()  # lines that have a note, matched by their signatures


NO_LESSONS = Lessons()
_taught = NO_LESSONS


def teach(lessons: Lessons) -> None:
    global _taught
    _taught = lessons


def taught() -> Lessons:
    return _taught


def cue_of(pattern: str) -> str:
    """Its longest word, which cleaning leaves as it is."""
    return max(re.findall(r"[^\W\d_]+", pattern.lower()), key=len, default="")


def lines_with_cues(lessons: Lessons, lines: Sequence[str]) -> Iterator[int]:
    if lessons != NO_LESSONS:
        matcher = _matcher(lessons)
        yield from (at for at, line in enumerate(lines) if matcher.cues_in(line))


def with_lessons(lessons: Lessons, findings: list[Finding], paste: Paste, places: Sequence[int]) -> list[Finding]:
    """A line that was read already keeps its wording, and so its signature."""
    if lessons == NO_LESSONS:
        return findings
    by_place = {finding.at: finding for finding in findings}
    matcher = _matcher(lessons)
    cued = [place for place in sorted({*places, *by_place}) if matcher.cues_in(paste[place])]
    del cued[_LINES_AT_EACH_END:-_LINES_AT_EACH_END]
    for place in cued:
        line = paste[place].strip()
        if role := matcher.role_of(line):
            said = without_labels(line) or line
            fresh = Finding(at=place, first=place, last=place, statement=said, tool="project", score=0)
            finding = by_place.setdefault(place, fresh)
            finding.role, finding.score = role, _SCORE
            if role == "wrapper":
                finding.crash = finding.ends_traceback = False  # or it would count as the cause where it stands alone
    return [by_place[place] for place in sorted(by_place)]


class _Matcher:
    def __init__(self, lessons: Lessons) -> None:
        patterns: list[tuple[Role, str]] = [("wrapper", pattern) for pattern in lessons.wrappers]
        patterns += [("cause", pattern) for pattern in lessons.errors]
        self._patterns = [(cue_of(text), role, _plain(clean_line(text)).split("*")) for role, text in patterns]
        self._signatures = {_signature(clean_line(line)) for line in lessons.noted}
        cues = {*(cue for cue, _, _ in self._patterns), *map(cue_of, self._signatures)}
        self._searcher = AhoCorasick(sorted(cues - {""}))

    def cues_in(self, line: str) -> list[str]:
        return self._searcher.find_matches_as_strings(line.lower().encode(errors="replace").decode(), overlapping=True)

    def role_of(self, line: str) -> Role | None:
        cues, plain = set(self.cues_in(line)), _plain(line)
        for cue, role, parts in self._patterns:
            if cue in cues and _holds_in_order(plain, parts):
                return role
        return "cause" if self._signatures and _signature(line) in self._signatures else None


@lru_cache(maxsize=4)
def _matcher(lessons: Lessons) -> _Matcher:
    return _Matcher(lessons)


def _plain(text: str) -> str:
    return " ".join(text.lower().split())


def _signature(line: str) -> str:
    return normal_form(without_labels(line.strip()))


def _holds_in_order(line: str, parts: list[str]) -> bool:
    start = 0
    for part in parts:
        if (start := line.find(part, start)) < 0:
            return False
        start += len(part)
    return True
