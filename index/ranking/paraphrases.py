"""A marked thread answers the question in its title, however that is put."""

import re

import numpy as np

from index.extract.records import ThreadRecord
from index.retrieval.features.table import Column
from index.retrieval.retriever import Retrieved

# Set by hand: only six labelled titles are past the middle point. Four are the same question, and two are related.
_NEARNESS, _CHANCE = (0.8, 0.93, 1.05), (0, 0.77, 0.9)
_LEAST_SAME, _WEIGHT_OF_SAME = 0.12, 0.1
# The model puts a question next to its opposite.
_OPPOSITE = re.compile(
    r"\b(?:without|off|disabl|un(?:inst|load|lock|set|do)|remov|delet|hid|stop|export|downgrad|decr)", re.IGNORECASE
)


def asks_the_same(found: Retrieved, rows: list[int]) -> Column:
    """For each of those threads, the probability that its own fix answers this question in plain words."""
    question, same = found.question, found.scores.same_problem
    likely = [
        row
        for row in dict.fromkeys(rows)
        if same[row] >= _LEAST_SAME
        and not found.features["other_platform"][row]
        and not _pastes_an_error(found.records[row])
        and _direction(found.records[row].title) == _direction(question.text.strip().partition("\n")[0])
    ]
    chances = np.zeros(len(same))
    if likely:
        of_title = question.encoder.encode([found.records[row].title for row in likely]) @ question.vector
        nearness = np.maximum(of_title, found.features["meaning"][likely])
        chances[likely] = np.interp(nearness + _WEIGHT_OF_SAME * same[likely], _NEARNESS, _CHANCE)
    return chances[rows]


def _pastes_an_error(record: ThreadRecord) -> bool:
    """Then its fix is for that error, whatever its title asks."""
    return any(error.post_number == record.first_post_number for error in record.errors)


def _direction(text: str) -> bool:
    return _OPPOSITE.search(text) is not None
