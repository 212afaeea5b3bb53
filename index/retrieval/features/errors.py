"""The question's errors held against each candidate's own."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from index.extract.question import Question
from index.extract.records import RecordedError, ThreadRecord
from index.extract.terms import signature_term
from index.retrieval.features.table import Features, columns
from index.retrieval.tools import COMPILERS_AND_LINKERS
from index.storage.rarity import Rarity
from index.storage.snapshot import Snapshot
from knowledge.errors import FoundError

_LATER_ERROR = 0.8  # how much the question's other errors count, beside its first
_LEAST_SHARED = 0.15
_SHOWN_LIKENESS = 0.6
_OF_A_PAIRING = (
    *("likeness", "likeness_if_sure", "likeness_if_compiler"),
    *("other_name", "signature_sharers", "their_error_count", "error_after_fix", "error_post"),
)


class Pairing(NamedTuple):
    likeness: float  # of the two signatures: the weight of the terms that both hold, over that of all their terms
    asked: FoundError
    theirs: RecordedError

    @property
    def names_differ(self) -> bool:
        return bool(self.asked.names and self.theirs.names) and set(self.asked.names).isdisjoint(self.theirs.names)


class _AskedErrors:
    def __init__(self, question: Question, rarity: Rarity) -> None:
        self._rarity, self._errors = rarity, [cause.found for cause in question.causes]
        self._terms = [set(cause.terms) for cause in question.causes]
        self._weights = [rarity.weight(terms) for terms in self._terms]

    def pairings(self, record: ThreadRecord) -> dict[int, Pairing]:
        """By the asked error's place, the candidate's most similar one."""
        best: dict[int, Pairing] = {}
        for theirs in record.errors:
            their_terms = set(theirs.terms.split())
            for place, (terms, weight) in enumerate(zip(self._terms, self._weights, strict=True)):
                shared = self._rarity.weight(terms & their_terms)
                if shared > weight * _LEAST_SHARED:
                    likeness = round(shared / (weight + self._rarity.weight(their_terms - terms)), 6)
                    if place not in best or likeness > best[place].likeness:
                        best[place] = Pairing(likeness, self._errors[place], theirs)
        return best


def _pairing_row(pairings: dict[int, Pairing], record: ThreadRecord, index: Snapshot) -> dict[str, float]:
    if not pairings:
        return dict.fromkeys(_OF_A_PAIRING, 0)
    weighted = {place: pairings[place].likeness * (_LATER_ERROR if place else 1) for place in sorted(pairings)}
    place = max(weighted, key=weighted.__getitem__)
    likeness, (_, asked, theirs) = weighted[place], pairings[place]
    sharers = index.keywords.frequency("signatures", signature_term(theirs.signature, "solved"))
    return {
        "likeness": likeness,
        "likeness_if_sure": likeness * asked.score,
        "likeness_if_compiler": likeness * (asked.tool in COMPILERS_AND_LINKERS),
        "error_post": theirs.post_number,
        "other_name": likeness * pairings[place].names_differ,
        "signature_sharers": likeness * math.log(max(1, sharers)),
        "their_error_count": likeness * math.log1p(len(record.errors)),
        "error_after_fix": likeness * bool(record.fix and theirs.post_number > record.fix.post_number),
    }


def _shows(pairing: Pairing | None) -> bool:
    if pairing is None:
        return False
    return pairing.likeness == 1 or (pairing.likeness >= _SHOWN_LIKENESS and not pairing.names_differ)


def error_features(question: Question, records: Sequence[ThreadRecord], index: Snapshot, rarity: Rarity) -> Features:
    asked = _AskedErrors(question, rarity)
    said = {*question.terms, *question.parts, *(term for cause in question.causes for term in cause.terms)}

    def share_said(terms: set[str]) -> float:
        return rarity.weight(terms & said) / (rarity.weight(terms) + 0.5)

    def row(record: ThreadRecord) -> dict[str, float]:
        pairings = asked.pairings(record)
        opening = [error for error in record.errors[:1] if error.post_number <= record.first_post_number]
        return _pairing_row(pairings, record, index) | {
            "shows_error": _shows(pairings.get(0)),
            "their_error_asked": share_said(set(opening[0].terms.split())) if opening else 0,
            "title": share_said(set(record.title_terms.split())),
            "error_sureness": question.causes[0].found.score if question.causes else 0,
        }

    return columns([row(record) for record in records])
