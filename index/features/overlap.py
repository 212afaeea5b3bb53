"""How much of the question's wording each candidate holds, term by term and pair by pair."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from index.cards import Card
from index.features.table import Column, Features
from index.question import Question
from index.rarity import Rarity
from index.terms import term_ids

_USUAL_LENGTH = 250
_Places = NDArray[np.intp]


def _places(values: NDArray[np.integer], among: NDArray[np.integer]) -> _Places:
    """Each value's place in the sorted `among`, or -1."""
    if not len(among):
        return np.full(len(values), -1, np.intp)
    places = np.minimum(np.searchsorted(among, values), len(among) - 1)
    return np.where(among[places] == values, places, -1)


class Overlap:
    """Counts the question's terms, and its pairs of neighbouring terms, in all candidates at once."""

    def __init__(self, passages: Sequence[list[str]], cards: Sequence[Card], rarity: Rarity) -> None:
        terms = list(dict.fromkeys(term for passage in passages for term in passage))
        ids = term_ids(terms)
        order = np.argsort(ids)
        self._place = {terms[old]: new for new, old in enumerate(order.tolist())}
        self._rarity = np.array([rarity[term] for term in terms])[order]
        self._pairs = np.unique(np.concatenate([self._pair_codes(self._passage(passage)) for passage in passages]))

        self.lengths = np.array([len(card.term_ids) // 4 for card in cards])
        text = np.frombuffer(b"".join(card.term_ids for card in cards), np.uint32)
        ends = np.cumsum(self.lengths)
        opening_ends = ends - self.lengths + [card.opening_length for card in cards]
        maybe = np.zeros(1 << 16, bool)  # a cheap first sieve
        maybe[ids.astype(np.uint16)] = True
        positions = np.flatnonzero(maybe[text.astype(np.uint16)])
        places = _places(text[positions], ids[order])
        positions, places = positions[places >= 0], places[places >= 0]
        owners = np.searchsorted(ends, positions, "right")
        opens = positions < opening_ends[owners]
        self.counts = self._tally(owners, places, len(terms))
        self.opening_counts = self._tally(owners[opens], places[opens], len(terms))

        pair_places = _places(self._pair_codes(places), self._pairs)
        paired = np.flatnonzero((np.diff(positions) == 1) & (pair_places >= 0))
        self.pair_counts = self._tally(owners[paired], pair_places[paired], len(self._pairs))
        paired = paired[opens[paired]]
        self.opening_pair_counts = self._tally(owners[paired], pair_places[paired], len(self._pairs))

    def _tally(self, owners: _Places, places: _Places, width: int) -> NDArray[np.intp]:
        return np.bincount(owners * width + places, minlength=len(self.lengths) * width).reshape(
            len(self.lengths), width
        )

    def _passage(self, passage: list[str]) -> _Places:
        return np.array([self._place[term] for term in passage], np.intp)

    def _pair_codes(self, places: _Places) -> _Places:
        return places[:-1] * len(self._place) + places[1:]

    def terms(self, passage: list[str]) -> tuple[_Places, Column]:
        """The passage's distinct terms, as columns of the counts, and their weights."""
        places = np.unique(self._passage(passage))
        return places, self._rarity[places]

    def pairs(self, passage: list[str]) -> tuple[_Places, Column]:
        codes = np.unique(self._pair_codes(self._passage(passage)))
        first, second = np.divmod(codes, max(1, len(self._place)))
        return np.searchsorted(self._pairs, codes), (self._rarity[first] + self._rarity[second]) / 2


def _share(held: NDArray[np.generic], places: _Places, weights: Column, slack: float = 0.5) -> Column:
    """The weighted share that is held. The slack keeps a few common words from making a full match."""
    share: Column = held[:, places] @ weights / (weights.sum() + slack)
    return share


def overlap_features(question: Question, cards: Sequence[Card], rarity: Rarity) -> Features:
    wordings = [cause.wording for cause in question.causes] or [[]]
    names = question.causes[0].names if question.causes else []
    core = question.causes[0].core if question.causes else []
    overlap = Overlap([question.terms, question.prose, names, core, *wordings], cards, rarity)
    held, opening = overlap.counts > 0, overlap.opening_counts > 0
    pairs, opening_pairs = overlap.pair_counts > 0, overlap.opening_pair_counts > 0
    damping = 1.2 * (0.25 + 0.75 * overlap.lengths / _USUAL_LENGTH)
    saturated = overlap.counts / (overlap.counts + damping[:, None])
    # A pair that many candidates share is what every log of this kind prints.
    unusual = np.log((len(cards) + 20) / (pairs.sum(0) + 0.5)) / np.log(2 * (len(cards) + 20))
    all_terms, all_weights = overlap.terms(question.terms)
    all_pairs, pair_weights = overlap.pairs(question.terms)
    core_terms, core_weights = overlap.terms(core)
    core_pairs, core_pair_weights = overlap.pairs(core)
    name_terms, name_weights = overlap.terms(names)
    prose_terms, prose_weights = overlap.terms(question.prose)
    missing = (~held[:, core_terms]) * core_weights
    return {
        "keywords": _share(saturated, all_terms, all_weights**2),
        "keywords_mass": np.log1p(saturated[:, all_terms] @ all_weights**2),
        "keywords_opening": _share(opening, all_terms, all_weights**2),
        "prose": _share(saturated, prose_terms, prose_weights**2, 1),
        "phrases": _share(pairs, all_pairs, pair_weights * unusual[all_pairs]),
        "phrases_mass": np.log1p(pairs[:, all_pairs] @ (pair_weights * unusual[all_pairs])),
        "error_terms": _share(held, core_terms, core_weights**2, 0.1),
        "error_terms_opening": _share(opening, core_terms, core_weights**2, 0.1),
        "error_phrases": _share(pairs, core_pairs, core_pair_weights),
        "error_phrases_opening": _share(opening_pairs, core_pairs, core_pair_weights),
        "error_phrases_mass": np.log1p(pairs[:, core_pairs] @ (core_pair_weights * unusual[core_pairs])),
        "error_rarest_held": (held[:, core_terms] * core_weights).max(1, initial=0),
        "error_rarest_missing": missing.max(1, initial=0),
        "message_phrases": _share(pairs, *overlap.pairs(wordings[0])),
        "any_message_phrases": np.max([_share(pairs, *overlap.pairs(wording)) for wording in wordings], 0),
        "names_held": _share(held, name_terms, name_weights, 0.2),
        "names_missing": _share(~held, name_terms, name_weights, 0.2),
        "length": np.log1p(overlap.lengths / _USUAL_LENGTH),
    }
