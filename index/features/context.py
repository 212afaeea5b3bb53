"""What is known of a candidate besides its wording: its meaning, platform, versions, fix and standing."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from index.cards import Card
from index.environment import version_gaps
from index.features.table import Features, columns
from index.question import Question
from index.snapshot import Snapshot
from index.vectors import unpack

_OTHER_RELEASE_DAYS = 180


def _row(question: Question, card: Card, index: Snapshot) -> dict[str, float]:
    days = abs((question.day - card.created_at.date()).days) if question.day and card.created_at else 0
    solved = min(0.98, max(0.02, card.solved))
    return {
        "other_platform": bool(question.platforms and card.platforms)
        and set(question.platforms).isdisjoint(card.platforms),
        "other_version": math.log1p(len(version_gaps(question.versions, card.versions))),
        "other_days": math.log1p(days / _OTHER_RELEASE_DAYS),
        "linked_to": math.log1p(index.keywords.frequency("links", card.key)),
        "solved": math.log(solved / (1 - solved)),
    }


def context_features(question: Question, cards: Sequence[Card], index: Snapshot) -> Features:
    links = Counter(key for card in cards for key in card.links)
    return columns([_row(question, card, index) for card in cards]) | {
        "meaning": (unpack([card.vector for card in cards]) @ question.vector).astype(float),
        "linked_by_candidates": np.log1p([links[card.key] for card in cards]),
    }
