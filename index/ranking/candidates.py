"""The passages of the best threads that may be the fix."""

from typing import NamedTuple

import numpy as np

from index.extract.records import ThreadRecord
from index.ranking.substance import says_something
from index.retrieval.candidates import is_note_on
from index.retrieval.retriever import Retrieved
from index.storage.view import View
from knowledge.fixes import Fix
from knowledge.text.addresses import address_key

_THREADS = 10
_LEAST_SAME = 0.008
_PASSAGES_PER_THREAD = 8
_NEWS_LENGTH = 200


class Candidate(NamedTuple):
    row: int  # of its thread, among those retrieved
    record: ThreadRecord
    fix: Fix


def quoted_candidates(found: Retrieved) -> list[Candidate]:
    if found.question.is_only_wrapper:
        return []  # it is shared by unrelated failures, so no thread's fix is for it
    records, same = found.records, found.scores.same_problem
    rows = [
        row
        for row in np.argsort(-same, kind="stable").tolist()
        if (records[row].fix or records[row].packed_passages) and records[row].key not in found.set_aside
    ]
    if found.sections and not found.question.errors:  # They are quoted by where the question points in them.
        rows = [row for row in rows if records[row].kind != "page"]
    candidates = []
    best = [row for row in rows[:_THREADS] if same[row] >= _LEAST_SAME]
    notes = [row for row, record in enumerate(records) if row not in best and is_note_on(found.question, record)]
    for row in best + notes:
        record = records[row]
        passages = record.passages() or ([record.fix] if record.fix else [])
        passages.sort(key=lambda fix: -fix.chance - fix.accepted)
        news = {fix.follow_up.post_number for fix in passages if fix.follow_up and "#" in fix.actions}
        candidates += [
            Candidate(row, record, fix)
            for fix in passages[:_PASSAGES_PER_THREAD]
            if says_something(fix) and not _is_news_of_another(fix, news) and not _only_points(fix, found.view)
        ]
    return candidates


def _is_news_of_another(fix: Fix, news: set[int]) -> bool:
    """A later "it is merged now" is shown under the change that it tells of, and is no second fix."""
    return fix.post_number in news and not fix.accepted and "#" not in fix.actions and len(fix.text) < _NEWS_LENGTH


def _only_points(fix: Fix, view: View) -> bool:
    """The thread that it points to speaks for itself. A person's mark is shown all the same."""
    return bool(fix.points_to and not fix.accepted and view.record(address_key(fix.points_to)))
