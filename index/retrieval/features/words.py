"""How much of the question's wording each candidate holds, term by term and pair by pair."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from index.extract.question import Question
from index.extract.records import ThreadRecord
from index.retrieval.features.overlap import Overlap, Places
from index.retrieval.features.table import Column, Features
from index.storage.rarity import Rarity

_USUAL_LENGTH = 250


def _share(held: NDArray[np.bool_] | Column, places: Places, weights: Column, slack: float = 0.5) -> Column:
    """The weighted share that is held. The slack keeps a few common words from making a full match."""
    share: Column = held[:, places] @ weights / (weights.sum() + slack)
    return share


def word_features(question: Question, records: Sequence[ThreadRecord], rarity: Rarity) -> Features:
    wordings = [cause.wording for cause in question.causes] or [[]]
    names, core = (question.causes[0].names, question.causes[0].core) if question.causes else ([], [])
    overlap = Overlap([question.terms, question.prose, question.places, names, core, *wordings], records, rarity)
    terms, weights = overlap.terms(question.terms)
    pairs, pair_weights = overlap.pairs(question.terms)
    core_terms, core_weights = overlap.terms(core)
    prose_terms, prose_weights = overlap.terms(question.prose)
    places, place_weights = overlap.terms(question.places)

    held, pairs_held = overlap.counts > 0, overlap.pair_counts > 0
    damping = 1.2 * (0.25 + 0.75 * overlap.lengths / _USUAL_LENGTH)  # BM25's
    saturated = overlap.counts / (overlap.counts + damping[:, None])
    # In a large archive, a term that no candidate holds is the asker's own: a user name, a file of theirs.
    findable = np.maximum(held[:, terms].any(0), rarity.inexperience)
    # A pair that many candidates share is what every log of this kind prints.
    unusual = np.log((len(records) + 20) / (pairs_held.sum(0) + 0.5)) / np.log(2 * (len(records) + 20))
    in_fix = overlap.held_by([record.fix_term_ids for record in records])
    return {
        "keywords": _share(saturated, terms, weights**2 * findable),
        "phrases": np.log1p(pairs_held[:, pairs] @ (pair_weights * unusual[pairs])),
        "prose": _share(saturated, prose_terms, prose_weights**2, 1),
        "fix_terms": np.log1p(in_fix[:, terms] @ weights**2),
        "error_phrases": np.max([_share(pairs_held, *overlap.pairs(wording)) for wording in wordings], 0),
        "rarest_error_term": (held[:, core_terms] * core_weights).max(1, initial=0),
        "quotes_error": _share(pairs_held, *overlap.pairs(core), 1e-9),
        "names_missing": _share(~held, *overlap.terms(names), 0.2),
        "same_places": np.log1p(held[:, places] @ place_weights),
        "thread_length": np.log1p(overlap.lengths / _USUAL_LENGTH),
        "question_length": np.full(len(records), np.log1p(len(terms))),
    }
