"""The evidence for and against each candidate, as numbers that mean the same in any archive."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from index.extract.question import Question
from index.extract.records import ThreadRecord
from index.extract.terms import State, signature_term
from index.retrieval.candidates import is_unanswered_repeat
from index.retrieval.features.context import context_features
from index.retrieval.features.errors import error_features
from index.retrieval.features.table import Column, Features
from index.retrieval.features.words import word_features
from index.storage.rarity import Rarity
from index.storage.snapshot import Snapshot

# The parts of the ranking, as `--explain` and the benchmark name them.
PARTS = {
    "starting point": ("small_archive", "question_length", "error_sureness"),
    "meaning": ("meaning", "meaning_rank"),
    "same error": (
        *("likeness", "likeness_rank", "likeness_if_sure", "likeness_if_compiler"),
        *("error_phrases", "rarest_error_term", "their_error_asked"),
    ),
    "other names": ("other_name", "names_missing"),
    "common error": ("signature_sharers", "their_error_count"),
    "keywords": ("keywords", "phrases", "phrases_rank", "prose_rank", "fix_terms", "thread_length"),
    "title": ("title", "title_rank"),
    "platform and version": ("other_platform", "other_version", "same_places", "other_days"),
    "standing": ("linked_to", "replies", "points_away"),
    "solved": ("solved", "error_after_fix"),
}
_STATES: tuple[State, ...] = ("any", "solved")
_RANKED = ("meaning", "likeness", "phrases", "prose", "title")


def _reciprocal_rank(values: Column, rivals: NDArray[np.bool_]) -> Column:
    ranks: Column = 1 / np.maximum((values[rivals] >= values[:, None]).sum(axis=1) + ~rivals, 1)
    return ranks


def _rarity_for(question: Question, index: Snapshot) -> Rarity:
    if not question.causes:
        return index.rarity
    cause = question.causes[0]
    every, solved = (
        index.keywords.frequency("signatures", signature_term(cause.found.signature, state)) for state in _STATES
    )
    return index.rarity.without_repeats(max(every - max(solved, 1), 0), [*cause.terms, *cause.wording])


def measure(question: Question, records: Sequence[ThreadRecord], index: Snapshot) -> Features:
    """Unanswered repeats of the asked error count neither as rivals nor against its rarity."""
    rarity = _rarity_for(question, index)
    rivals = np.array([not is_unanswered_repeat(question, record) for record in records])
    features = (
        word_features(question, records, rarity)
        | error_features(question, records, index, rarity)
        | context_features(question, records, index)
    )
    # To be the best of four threads says little.
    field = 1 - rarity.inexperience
    return (
        features
        | {f"{name}_rank": field * _reciprocal_rank(features[name], rivals) for name in _RANKED}
        | {"small_archive": np.full(len(records), 1 - field)}
    )
