"""The evidence for and against each candidate, as numbers that mean the same in any archive."""

from collections.abc import Sequence

from index.cards import Card
from index.features.context import context_features
from index.features.errors import error_features
from index.features.overlap import overlap_features
from index.features.table import Features
from index.question import Question
from index.snapshot import Snapshot


def measure(question: Question, cards: Sequence[Card], index: Snapshot) -> Features:
    return (
        overlap_features(question, cards, index.rarity)
        | error_features(question, cards, index)
        | context_features(question, cards, index)
    )
