"""What is known of a candidate besides its wording: its meaning, platform, versions, fix and standing."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from index.extract.question import Question
from index.extract.records import ThreadRecord
from index.retrieval.features.table import Features, columns
from index.storage.snapshot import Snapshot
from index.storage.vectors import unpack
from knowledge.questions.log_facts import version_gaps
from knowledge.text.addresses import address_key

_OTHER_RELEASE_DAYS = 180


def _row(question: Question, record: ThreadRecord, index: Snapshot) -> dict[str, float]:
    days = abs((question.day - record.created_at.date()).days) if question.day and record.created_at else 0
    solved = min(0.98, max(0.02, record.solved))
    return {
        "other_platform": bool(question.platforms and record.platforms)
        and set(question.platforms).isdisjoint(record.platforms),
        "other_version": math.log1p(len(version_gaps(question.versions, record.versions))),
        "other_days": math.log1p(days / _OTHER_RELEASE_DAYS),
        "linked_to": math.log1p(index.keywords.frequency("links", record.key)),
        "replies": math.log1p(record.reply_count),
        "points_away": record.closed_as_duplicate or bool(record.fix and record.fix.points_to),
        "solved": math.log(solved / (1 - solved)),
    }


def context_features(question: Question, records: Sequence[ThreadRecord], index: Snapshot) -> Features:
    return columns([_row(question, record, index) for record in records]) | {
        "meaning": (unpack([record.vector for record in records]) @ question.vector).astype(float),
    }


class Links(NamedTuple):
    """A row for each candidate that links, and a column for each that is linked to."""

    mentions: NDArray[np.bool_]
    pointers: NDArray[np.bool_]  # the thread's whole answer is that link


def links_among(records: Sequence[ThreadRecord]) -> Links:
    column = {record.key: place for place, record in enumerate(records)}
    mentions, pointers = np.zeros((2, len(records), len(records)), bool)
    for row, record in enumerate(records):
        mentions[row, [column[key] for key in record.links if key in column]] = True
        if record.fix and record.fix.points_to and (key := address_key(record.fix.points_to)) in column:
            pointers[row, column[key]] = True
    return Links(mentions, pointers)
