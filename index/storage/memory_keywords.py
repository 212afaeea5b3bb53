"""Keyword search in memory, for an index that changes between any two questions.

Tantivy takes over 100 times as long to add and commit one thread, and counts a replaced one until its next merge.
Committing in batches would hide the newest threads from a replayed question.
"""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from index.extract.records import KeywordFields
from index.storage.keywords import Field, Keywords

_K1, _B = 1.2, 0.75  # Tantivy's BM25
_COUNT_BITS = 8
_MOST_COUNTED = 2**_COUNT_BITS - 1


class _FieldIndex:
    """Each version of a thread has a slot. A posting is a slot, with the term's count in its low bits."""

    def __init__(self) -> None:
        self.postings: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
        self.replaced: Counter[str] = Counter()
        self.lengths, self.total_length = array("I"), 0

    def add(self, terms: list[str]) -> None:
        slot, postings = len(self.lengths) << _COUNT_BITS, self.postings
        for term, count in Counter(terms).items():
            postings[term].append(slot | count if count < _MOST_COUNTED else slot | _MOST_COUNTED)
        self.lengths.append(len(terms))
        self.total_length += len(terms)

    def remove(self, terms: list[str]) -> None:
        self.replaced.update(set(terms))
        self.total_length -= len(terms)

    def frequency(self, term: str) -> int:
        return len(self.postings.get(term, ())) - self.replaced.get(term, 0)

    def scores(self, terms: list[str], threads: int) -> np.ndarray:
        """By slot. Some thread holds each of the terms."""
        postings = np.frombuffer(b"".join(self.postings[term] for term in terms), np.uint32)
        slots, counts = postings >> _COUNT_BITS, postings & _MOST_COUNTED
        rarities = [math.log1p((threads - held + 0.5) / (held + 0.5)) for held in map(self.frequency, terms)]
        weights = np.repeat(rarities, [len(self.postings[term]) for term in terms])
        lengths = np.frombuffer(self.lengths, np.uint32)[slots] * (threads / self.total_length)
        return np.bincount(slots, weights * counts / (counts + _K1 * (1 - _B + _B * lengths)), len(self.lengths))


class MemoryKeywords(Keywords):
    """Answers what the ranking asks. It completes no titles and mends no misread words."""

    def __init__(self) -> None:
        super().__init__(None)
        self._fields = {field: _FieldIndex() for field in KeywordFields._fields}
        self._held: dict[int, tuple[int, KeywordFields]] = {}
        self._number_in_slot = array("q")  # -1 once replaced

    @property
    def size(self) -> int:
        return len(self._held)

    def put(self, number: int, fields: KeywordFields) -> None:
        if number in self._held:
            slot, old = self._held[number]
            self._number_in_slot[slot] = -1
            for field, terms in zip(self._fields.values(), old, strict=True):
                field.remove(terms.split())
        self._held[number] = (len(self._number_in_slot), fields)
        self._number_in_slot.append(number)
        for field, terms in zip(self._fields.values(), fields, strict=True):
            field.add(terms.split())

    def frequency(self, field: Field, term: str) -> int:
        return self._fields[field].frequency(term)

    def search(self, terms: Iterable[tuple[Field, str]], limit: int) -> list[int]:
        by_field = defaultdict(list)
        for field, term in terms:
            if self.frequency(field, term):
                by_field[field].append(term)
        numbers, scores = np.array(self._number_in_slot), np.zeros(len(self._number_in_slot))
        for field, held in by_field.items():
            scores += self._fields[field].scores(held, self.size)
        hits = np.flatnonzero((scores > 0) & (numbers >= 0))
        return [int(number) for number in numbers[hits[np.argsort(-scores[hits], kind="stable")[:limit]]]]
