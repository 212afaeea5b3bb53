"""From scored candidates to a short list of different fixes that suit the asker."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from index.extract.question import Question
from index.ranking.agreement import SAME_FIX
from index.ranking.candidates import BuiltinCandidate, FixCandidate, QuotedCandidate
from index.ranking.scoring import FixTable
from index.results import Hints
from index.retrieval.features.table import Column
from knowledge.questions.setups import setups_for, suits

MOST_FIXES = 8
_LEAST_CONFIDENCE = 0.04
_CONFIRMS = 0.1  # a thread counts as saying the same when its own passage is at least this likely
_VOTE_FACTOR, _MAX_COUNTED_VOTES = 1.5, 4
_TRIED_FACTOR = 0.25
_NEARLY_EQUAL = 0.9  # a built-in text leads only when it is clearly likelier than the community's own


class Choice(NamedTuple):
    candidate: FixCandidate
    confidence: float
    systems: tuple[str, ...]
    threads: int
    is_vouched: bool  # a maintainer wrote it for this very question
    was_tried: bool
    votes: int

    @property
    def key(self) -> str:
        return source_key(self.candidate)

    @property
    def rank(self) -> float:
        is_builtin = isinstance(self.candidate, BuiltinCandidate)
        return (self.confidence + self.is_vouched) * favour(self.votes) * (_NEARLY_EQUAL if is_builtin else 1)


def source_key(candidate: FixCandidate) -> str:
    return candidate.record.key if isinstance(candidate, QuotedCandidate) else candidate.advice.key


def favour(votes: int) -> float:
    return float(_VOTE_FACTOR ** max(-_MAX_COUNTED_VOTES, min(_MAX_COUNTED_VOTES, votes)))


def choose(
    question: Question, table: FixTable, confidences: Column, hints: Hints, votes: Mapping[str, int]
) -> list[Choice]:
    """Best first. Of the texts that say the same, the likeliest stands for all: its wording counted in its score."""
    candidates, is_same = table.candidates, table.likeness >= SAME_FIX
    is_out = is_same @ np.array([candidate.id in hints.tried for candidate in candidates], bool)
    choices = {}
    for place, candidate in enumerate(candidates):
        is_vouched, confidence = _is_vouched(question, candidate), float(confidences[place])
        if is_out[place] or (confidence < _LEAST_CONFIDENCE and not is_vouched and not hints.every_candidate):
            continue
        setups = setups_for(candidate.text)
        if isinstance(candidate, QuotedCandidate) and not suits(setups, question.setup):
            continue
        systems = (
            candidate.advice.systems if isinstance(candidate, BuiltinCandidate) else (setup.system for setup in setups)
        )
        was_tried = not is_vouched and bool(candidate.actions) and question.tried.issuperset(candidate.actions)
        alike = np.flatnonzero(is_same[place, : len(table.rows)] & (confidences[: len(table.rows)] >= _CONFIRMS))
        choices[place] = Choice(
            candidate,
            confidence * (_TRIED_FACTOR if was_tried else 1),
            tuple(dict.fromkeys(filter(None, systems))),
            max(len({table.rows[other] for other in alike}), 1),
            is_vouched,
            was_tried,
            votes.get(source_key(candidate), 0),
        )
    kept: list[int] = []
    for place in sorted(choices, key=lambda place: (choices[place].was_tried, -choices[place].rank)):
        if not any(is_same[place, other] and not _for_other_systems(choices[place], choices[other]) for other in kept):
            kept.append(place)
    return [choices[place] for place in kept[:MOST_FIXES]]


def _is_vouched(question: Question, candidate: FixCandidate) -> bool:
    """A note on this very error, or a note or page whose heading is this very question."""
    if not (isinstance(candidate, QuotedCandidate) and candidate.record.kind in ("note", "page")):
        return False
    record = candidate.record
    if not question.errors:
        asked = set(question.terms)
        return len(asked) > 1 and asked == set(record.title_terms.split())
    if record.kind != "note" or not question.causes:
        return False
    signature = question.causes[0].found.signature
    return any(
        error.signature == signature and error.post_number <= record.first_post_number for error in record.errors
    )


def _for_other_systems(one: Choice, other: Choice) -> bool:
    return bool(one.systems and other.systems) and set(one.systems).isdisjoint(other.systems)
