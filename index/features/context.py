"""What is known of a candidate besides its wording: its meaning, platform, versions, fix and standing."""

import math
from collections.abc import Sequence

import numpy as np

from index.cards import Card
from index.features.table import Features
from index.question import Question
from index.snapshot import Snapshot
from index.vectors import unpack


def _row(question: Question, card: Card, index: Snapshot) -> dict[str, float]:
    platforms = set(question.platforms)
    shared = [
        not set(versions).isdisjoint(card.versions[name])
        for name, versions in question.versions.items()
        if name in card.versions
    ]
    solved = min(0.98, max(0.02, card.solved))
    return {
        "same_platform": not platforms.isdisjoint(card.platforms),
        "other_platform": bool(platforms and card.platforms) and platforms.isdisjoint(card.platforms),
        "same_version": math.log1p(sum(shared)),
        "other_version": math.log1p(len(shared) - sum(shared)),
        "linked_to": math.log1p(index.keywords.frequency("links", card.key)),
        "solved": math.log(solved / (1 - solved)),
        "has_fix": card.fix is not None,
        "fix_probability": card.fix.probability if card.fix else 0,
        "fix_points": bool(card.fix and card.fix.points_to),
        "replies": math.log1p(card.reply_count),
        "no_replies": not card.reply_count,
        "asked_error": bool(question.causes),
    }


def context_features(question: Question, cards: Sequence[Card], index: Snapshot) -> Features:
    rows = [_row(question, card, index) for card in cards]
    meaning = (unpack([card.vector for card in cards]) @ question.vector).astype(float)
    return {"meaning": meaning} | {name: np.array([row[name] for row in rows], float) for name in rows[0]}
