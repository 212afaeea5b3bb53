"""The texts that may be the fix: passages of the best threads, built-in notes and packages."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import knowledge.notes.builtin as builtin
import knowledge.notes.packages as packages
from index.extract.question import Question
from index.extract.records import RecordedPassage, ThreadRecord
from index.retrieval.features.table import Column
from index.storage.view import View
from knowledge.advice import Advice
from knowledge.fixes import Passage
from knowledge.fixes.actions import actions_in, instruction_terms, recorded
from knowledge.text.addresses import address_key

_THREADS = 10
_LEAST_SAME = 0.008
_PASSAGES_PER_THREAD = 8
_MOST_ADVICE = 4
_NEWS_LENGTH = 200
_NEWS = frozenset(
    "fix done merg close resolv verifi solv work now should issu problem bug alreadi confirm think believ sure reopen "
    "not ticket seem look like probabl pr patch push commit good great ok".split()
)


class QuotedCandidate(NamedTuple):
    row: int  # of its thread, among the candidate threads
    record: ThreadRecord
    passage: Passage
    terms: list[str]
    actions: list[str]

    @property
    def id(self) -> str:
        return passage_id(self.record.key, self.passage)

    @property
    def text(self) -> str:
        return self.passage.text


class BuiltinCandidate(NamedTuple):
    advice: Advice
    terms: list[str]
    actions: list[str]
    by_words: float = 0.0  # for a question with no error: the probability that the note solves it, judged as a thread

    @property
    def id(self) -> str:
        return self.advice.key

    @property
    def text(self) -> str:
        return self.advice.text


FixCandidate = QuotedCandidate | BuiltinCandidate


def passage_id(key: str, passage: Passage) -> str:
    return f"{key} {passage.post_number}.{passage.part}"


def passages_in(record: ThreadRecord) -> list[RecordedPassage]:
    """An index from before passages has each thread's one fix, and answers from that while it is rebuilt."""
    if record.packed_passages or record.fix is None:
        return record.passages()
    return [recorded(Passage.of(record.fix))]


def quoted_candidates(records: Sequence[ThreadRecord], same: Column, view: View) -> list[QuotedCandidate]:
    rows = [
        row for row in np.argsort(-same, kind="stable").tolist() if records[row].fix or records[row].packed_passages
    ]
    candidates = []
    for row in (row for row in rows[:_THREADS] if same[row] >= _LEAST_SAME):
        passages = sorted(passages_in(records[row]), key=lambda one: -one.passage.chance - one.passage.accepted)
        news = {one.passage.follow_up.post_number for one in passages if one.passage.follow_up and "#" in one.actions}
        candidates += [
            QuotedCandidate(row, records[row], one.passage, one.terms.split(), one.actions.split())
            for one in passages[:_PASSAGES_PER_THREAD]
            if _says_something(one) and not _is_news_of_another(one, news) and not _only_points(one.passage, view)
        ]
    return candidates


def _says_something(recorded: RecordedPassage) -> bool:
    """A bare "Fixed" names nothing to do."""
    passage = recorded.passage
    return (
        passage.accepted
        or "://" in passage.text
        or bool(recorded.actions)
        or not _NEWS.issuperset(recorded.terms.split())
    )


def _is_news_of_another(recorded: RecordedPassage, news: set[int]) -> bool:
    """A later "it is merged now" is shown under the change that it tells of, and is no second fix."""
    passage = recorded.passage
    return (
        passage.post_number in news
        and not passage.accepted
        and "#" not in recorded.actions
        and len(passage.text) < _NEWS_LENGTH
    )


def _only_points(passage: Passage, view: View) -> bool:
    """The thread that it points to speaks for itself. A person's mark is shown all the same."""
    return bool(passage.points_to and not passage.accepted and view.record(address_key(passage.points_to)))


def advice_for(question: Question) -> list[Advice]:
    asked = question.errors, question.text, question.setup
    return [*packages.advise(*asked)[:_MOST_ADVICE], *builtin.advise(*asked)[:_MOST_ADVICE]]


def builtin_candidate(advice: Advice, by_words: float = 0.0) -> BuiltinCandidate:
    return BuiltinCandidate(advice, instruction_terms(advice.text), actions_in(advice.text), by_words)
