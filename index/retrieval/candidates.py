"""The few dozen threads that are worth a close look: by signature, by keywords and from FAISS."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from index.extract.question import Question
from index.extract.records import ThreadRecord
from index.extract.terms import State, signature_term
from index.storage.keywords import Field
from index.storage.snapshot import Snapshot
from index.storage.vectors import unpack
from index.storage.view import View
from knowledge.text.addresses import address_key

_BY_SIGNATURE: dict[State, int] = {"noted": 6, "marked": 4, "solved": 12, "any": 4}
_BY_ERROR_TERMS = 15
_BY_TEXT = 20
_BY_VECTOR = 20
_TEXT_TERMS = 32
_ERROR_TERMS = 16
_LINKED = 10
_REPEATS = 3


def _most_telling(terms: Iterable[str], index: Snapshot, limit: int) -> list[str]:
    counts = Counter(terms)
    known = (term for term in counts if index.rarity[term] < 1)
    return sorted(known, key=lambda term: -index.rarity[term] * min(counts[term], 3) ** 0.5)[:limit]


def _by_error(question: Question, index: Snapshot) -> list[int]:
    signatures = [cause.found.signature for cause in question.causes]

    def by_signature(state: State, limit: int) -> list[int]:
        return index.keywords.search((("signatures", signature_term(one, state)) for one in signatures), limit)

    terms = _most_telling((term for cause in question.causes[:2] for term in cause.terms), index, _ERROR_TERMS)
    fields: tuple[Field, ...] = ("errors", "text", "title")
    return [
        *(number for state, limit in _BY_SIGNATURE.items() for number in by_signature(state, limit)),
        *index.keywords.search(((field, term) for term in terms for field in fields), _BY_ERROR_TERMS),
    ]


def _by_text(question: Question, index: Snapshot) -> list[int]:
    terms = _most_telling(question.terms + question.prose + question.parts + question.places, index, _TEXT_TERMS)
    fields: tuple[Field, ...] = ("text", "title")
    return index.keywords.search(((field, term) for term in terms for field in fields), _BY_TEXT)


def gather(question: Question, view: View) -> list[ThreadRecord]:
    """The threads that any search finds, and the ones that those link to most."""
    index = view.index
    numbers = {
        *_by_error(question, index),
        *_by_text(question, index),
        *index.vectors.search(question.vector, _BY_VECTOR),
    }
    found = {record.key: record for record in view.shown(index.table.by_number(list(numbers)).values())}
    linked = Counter(key for record in found.values() for key in record.links)
    # A thread that was closed with a pointer is worth only as much as the thread that it points to.
    linked.update(address_key(record.fix.points_to) for record in found.values() if record.fix and record.fix.points_to)
    others = [key for key, _ in linked.most_common(_LINKED) if key not in found]
    return _with_few_repeats(question, [*found.values(), *view.shown(index.table.by_key(others).values())])


def is_note_on(question: Question, record: ThreadRecord) -> bool:
    """A maintainer wrote it for this very error."""
    if record.kind != "note" or not question.causes:
        return False
    signature = question.causes[0].found.signature
    return any(one.signature == signature and one.post_number <= record.first_post_number for one in record.errors)


def is_unanswered_repeat(question: Question, record: ThreadRecord) -> bool:
    if record.fix or not question.causes:
        return False
    return any(error.signature == question.causes[0].found.signature for error in record.errors)


def _with_few_repeats(question: Question, records: list[ThreadRecord]) -> list[ThreadRecord]:
    repeats = [record for record in records if is_unanswered_repeat(question, record) and not record.packed_passages]
    if len(repeats) <= _REPEATS:
        return records
    nearness = unpack([record.vector for record in repeats]) @ question.vector
    dropped = {repeats[row].key for row in np.argsort(-nearness)[_REPEATS:]}
    return [record for record in records if record.key not in dropped]
