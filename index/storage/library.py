"""The sections of the docs, in memory. They are searched apart, so that thousands of threads cannot crowd them out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from index.encoders.base import Vectors, unit_rows
from index.extract.records import ThreadRecord
from index.extract.sections import citations_of
from index.extract.terms import term_ids

Numbers = NDArray[np.float64]
_CLEARLY_NEARER = 0.08


class Postings:
    """Which sections hold a term."""

    def __init__(self, packed: Sequence[bytes]) -> None:
        self.lengths = np.array([len(ids) // 4 for ids in packed])
        rows = np.repeat(np.arange(len(packed), dtype=np.uint64), self.lengths)
        self._entries = np.sort(np.frombuffer(b"".join(packed), np.uint32).astype(np.uint64) << np.uint64(32) | rows)

    def counts(self, terms: Sequence[str]) -> Numbers:
        """A row for each section, and a column for each term."""
        lowest = term_ids(terms).astype(np.uint64) << np.uint64(32)
        starts = self._entries.searchsorted(lowest)
        ends = self._entries.searchsorted(lowest | np.uint64(0xFFFFFFFF))
        counts = np.zeros((len(terms), len(self.lengths)))
        for column, (start, end) in enumerate(zip(starts, ends, strict=True)):
            counts[column] = np.bincount(self._entries[start:end].astype(np.uint32), minlength=len(self.lengths))
        return counts.T


class Library:
    """Every array has a row for each section."""

    def __init__(self, records: Sequence[ThreadRecord]) -> None:
        held = [(record.key, record.url or record.key, record.section) for record in records if record.section]
        sections = [section for *_, section in held]
        self.keys = [key for key, *_ in held]
        self.has_text = [record.fix is not None for record in records if record.section]
        self.headings = [section.headings for section in sections]
        self.has_code = np.array([section.has_code for section in sections])
        self.terms = Postings([section.term_ids for section in sections])
        self.pairs = Postings([section.pair_ids for section in sections])
        self.heading_terms = Postings([section.heading_ids for section in sections])

        pages: dict[str, int] = {}
        self.pages = np.array([pages.setdefault(url.partition("#")[0], len(pages)) for _, url, _ in held])
        places = list(zip(self.pages.tolist(), self.headings, strict=True))
        rows = {place: row for row, place in enumerate(places)}
        self.parents = np.array([rows.get((page, headings[:-1]), -1) for page, headings in places])
        self._cited: defaultdict[str, list[int]] = defaultdict(list)
        for row, (_, url, _) in enumerate(held):
            for citation in citations_of(url):
                self._cited[citation].append(row)

        self._firsts = np.cumsum([0, *(len(section.starts) for section in sections)])
        packed = np.frombuffer(b"".join(section.vectors for section in sections), np.float16)
        self._pieces = packed.reshape(self._firsts[-1], -1).astype(np.float32)
        self._wholes = unit_rows(np.array([own.sum(axis=0) for own in np.split(self._pieces, self._firsts[1:-1])]))

    def meaning(self, vector: Vectors) -> Numbers:
        """Halfway between the nearness of a section's best piece and that of all its text."""
        best = np.maximum.reduceat(self._pieces @ vector, self._firsts[:-1])
        nearness: Numbers = (best + self._wholes @ vector).astype(float) / 2
        return nearness

    def nearest_piece(self, row: int, vector: Vectors) -> int:
        """The opening, unless a later piece is clearly nearer."""
        nearness = self._pieces[self._firsts[row] : self._firsts[row + 1]] @ vector
        return int(nearness.argmax()) if nearness.max() > nearness[0] + _CLEARLY_NEARER else 0

    def cited(self, weights: Mapping[str, float]) -> Numbers:
        """Each citation's weight, shared among the sections that it may mean."""
        column = np.zeros(len(self.keys))
        for citation, weight in weights.items():
            if rows := self._cited.get(citation):
                column[rows] += weight / len(rows)
        return column
