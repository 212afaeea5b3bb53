"""Counts the question's terms in all candidates at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from index.extract.records import ThreadRecord
from index.extract.terms import term_ids
from index.retrieval.features.table import Column
from index.storage.rarity import Rarity

Places = NDArray[np.intp]


def _places(values: NDArray[np.integer], among: NDArray[np.integer]) -> Places:
    """Each value's place in the sorted `among`, or -1."""
    if not len(among):
        return np.full(len(values), -1, np.intp)
    places = np.minimum(np.searchsorted(among, values), len(among) - 1)
    return np.where(among[places] == values, places, -1)


def _distinct(values: Places) -> Places:
    """For so few values, quicker than `np.unique`, whose first call also loads all of `np.ma`."""
    return np.array(sorted(set(values.tolist())), np.intp)


class Overlap:
    """`counts` and `pair_counts` have a row for each candidate, and a column for each term or pair of neighbours."""

    def __init__(self, passages: Sequence[list[str]], records: Sequence[ThreadRecord], rarity: Rarity) -> None:
        terms = list(dict.fromkeys(term for passage in passages for term in passage))
        ids = term_ids(terms)
        order = np.argsort(ids)
        self._ids = ids[order]
        self._place = {terms[old]: new for new, old in enumerate(order.tolist())}
        self._rarity = np.array([rarity[term] for term in terms])[order]
        self._pairs = _distinct(np.concatenate([self._pair_codes(self._passage(passage)) for passage in passages]))

        self.lengths = np.array([len(record.term_ids) // 4 for record in records])
        text = np.frombuffer(b"".join(record.term_ids for record in records), np.uint32)
        ends = np.cumsum(self.lengths)
        maybe = np.zeros(1 << 16, bool)  # a cheap first sieve
        maybe[ids.astype(np.uint16)] = True
        positions = np.flatnonzero(maybe[text.astype(np.uint16)])
        places = _places(text[positions], self._ids)
        positions, places = positions[places >= 0], places[places >= 0]
        owners = np.searchsorted(ends, positions, "right")
        self.counts = self._tally(owners, places, len(terms))

        pair_places = _places(self._pair_codes(places), self._pairs)
        paired = np.flatnonzero((np.diff(positions) == 1) & (pair_places >= 0))
        self.pair_counts = self._tally(owners[paired], pair_places[paired], len(self._pairs))

    def held_by(self, texts: Sequence[bytes]) -> NDArray[np.bool_]:
        """Which terms each of some short texts holds."""
        places = _places(np.frombuffer(b"".join(texts), np.uint32), self._ids)
        owners = np.repeat(np.arange(len(texts)), [len(text) // 4 for text in texts])
        return self._tally(owners[places >= 0], places[places >= 0], len(self._ids)) > 0

    def _tally(self, owners: Places, places: Places, width: int) -> NDArray[np.intp]:
        return np.bincount(owners * width + places, minlength=len(self.lengths) * width).reshape(
            len(self.lengths), width
        )

    def _passage(self, passage: list[str]) -> Places:
        return np.array([self._place[term] for term in passage], np.intp)

    def _pair_codes(self, places: Places) -> Places:
        return places[:-1] * len(self._place) + places[1:]

    def terms(self, passage: list[str]) -> tuple[Places, Column]:
        """The passage's distinct terms, as columns of the counts, and their weights."""
        places = _distinct(self._passage(passage))
        return places, self._rarity[places]

    def pairs(self, passage: list[str]) -> tuple[Places, Column]:
        codes = _distinct(self._pair_codes(self._passage(passage)))
        first, second = np.divmod(codes, max(1, len(self._place)))
        return np.searchsorted(self._pairs, codes), (self._rarity[first] + self._rarity[second]) / 2
