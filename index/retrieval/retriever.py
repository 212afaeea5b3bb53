"""The threads, pages and notes that one viewer may see, and that may bear on a question."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from msgspec import structs

from index.extract.question import Question
from index.extract.records import ThreadRecord
from index.results import NO_HINTS, Hints
from index.retrieval.candidates import gather
from index.retrieval.features import measure
from index.retrieval.features.context import Links, links_among
from index.retrieval.features.table import Features
from index.retrieval.preferring import set_aside
from index.retrieval.sections import FoundSection, find_sections, shipped_section_model
from index.retrieval.thread_scoring import ThreadScores, score_threads
from index.storage.view import View
from index.weights import ThreadModel, Weights
from knowledge.fixes import Fix
from knowledge.notes.advising import builtin_fixes

_NOTES_BY_WORDS, _LEAST_BY_WORDS = 2, 0.15
_KNOWN_ERROR, _WORDS_BESIDE_AN_ERROR = 0.2, 8


@dataclass(frozen=True)
class Retrieved:
    """Features, links and scores have a row for each record."""

    question: Question
    hints: Hints
    view: View
    model: ThreadModel
    records: list[ThreadRecord]
    features: Features
    links: Links
    builtin: list[Fix] = field(default_factory=list)
    by_words: dict[str, float] = field(default_factory=dict)  # for notes that plain words found: their chance
    sections: dict[str, FoundSection] = field(default_factory=dict)  # of the docs, for plain words; best first

    @cached_property
    def scores(self) -> ThreadScores:
        if not self.records:
            return ThreadScores(np.zeros(0), np.zeros(0))
        same, confidence = scores = score_threads(self.model, self.features, self.links)
        for row, record in enumerate(self.records if self.sections else ()):
            if record.kind == "page" and not self.question.errors:
                same[row] = confidence[row] = 0
            if section := self.sections.get(record.key):
                same[row] = max(same[row], section.same_problem)
                confidence[row] = max(confidence[row], section.confidence)
        return scores

    @cached_property
    def set_aside(self) -> set[str]:
        """The keys of the threads from other sources than the one that the question prefers."""
        return set_aside(self.question, self.records, self.scores.same_problem, self.hints) if self.records else set()

    @cached_property
    def by_key(self) -> dict[str, ThreadRecord]:
        return {record.key: record for record in self.records}


def retrieve(
    question: Question, view: View, weights: Weights, hints: Hints = NO_HINTS, notes: View | None = None
) -> Retrieved:
    """`notes` is the index of the built-in notes, which only a question in plain words needs."""
    builtin = builtin_fixes(question.errors, question.text, question.setup)  # first, since it needs no vector
    found, by_words = _with_sections(_search(question, view, weights, hints)), {}
    if notes and not question.errors:
        noted, known = _search(question, notes, weights, NO_HINTS), {fix.key for fix in builtin}
        # The project's own docs and threads know better what its members' words mean.
        least = max(found.scores.same_problem.max(initial=0), _LEAST_BY_WORDS)
        for row in np.argsort(-noted.scores.confidence)[:_NOTES_BY_WORDS].tolist():
            if (fix := noted.records[row].fix) and fix.key not in known and noted.scores.same_problem[row] >= least:
                builtin.append(structs.replace(fix, reach="likely"))
                by_words[fix.key] = float(noted.scores.confidence[row])
    return replace(found, builtin=builtin, by_words=by_words)


def _with_sections(found: Retrieved) -> Retrieved:
    """Where a thread links a section, its question is a way to find that section."""
    question, view = found.question, found.view
    if question.errors:  # Its words speak only where no thread is about its error.
        scored = zip(found.records, found.scores.same_problem, strict=True)
        is_known = any(same >= _KNOWN_ERROR and record.kind != "page" for record, same in scored)
        if is_known or len(question.prose) < _WORDS_BESIDE_AN_ERROR:
            return found
    if not (question.terms and (library := view.index.library)):
        return found
    cited: defaultdict[str, float] = defaultdict(float)
    for record, same in zip(found.records, found.scores.same_problem.tolist(), strict=True):
        for citation in record.cited:
            cited[citation] += same**2 / len(record.cited)
    sections = find_sections(question, library, shipped_section_model(), cited)
    shown = {record.key: record for record in view.shown(view.index.table.by_key(list(sections)).values())}
    records = list((found.by_key | shown).values())
    return replace(
        found,
        records=records,
        features=measure(question, records, view.index) if records else {},
        links=links_among(records),
        sections={key: section for key, section in sections.items() if key in shown},
    )


def _search(question: Question, view: View, weights: Weights, hints: Hints) -> Retrieved:
    records = [] if view.index.is_empty else gather(question, view)
    features = measure(question, records, view.index) if records else {}
    return Retrieved(question, hints, view, weights.for_threads(question), records, features, links_among(records))
