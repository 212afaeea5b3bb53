"""Which candidate fixes say the same thing."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from index.extract.question import Question
from index.storage.rarity import Rarity
from knowledge.fixes import Fix

SAME_FIX = 0.5  # from this likeness on, two texts are one fix
_SHARED_REMEDY = 0.55

Likeness = NDArray[np.float64]  # from 0 to 1, with a row and a column for each candidate


def _cosines(weighted: Sequence[dict[str, float]]) -> Likeness:
    column: dict[str, int] = {}
    columns = [column.setdefault(token, len(column)) for weights in weighted for token in weights]
    table = np.zeros((len(weighted), len(column)), np.float32)
    rows = np.repeat(np.arange(len(weighted)), np.array([len(weights) for weights in weighted], int))
    table[rows, columns] = [weight for weights in weighted for weight in weights.values()]
    table /= np.maximum(np.linalg.norm(table, axis=1, keepdims=True), 1e-9)
    return (table @ table.T).astype(float)


def likeness_of(fixes: Sequence[Fix], question: Question, rarity: Rarity) -> Likeness:
    """By the same flag, package or change, the same kind of remedy, or the same words. The error's own say little."""
    asked = {term for cause in question.causes[:1] for term in cause.terms}
    words = [{term: rarity[term] * (0.4 if term in asked else 1) for term in fix.terms.split()} for fix in fixes]
    actions = [fix.actions.split() for fix in fixes]
    named = _cosines([{action: 1.0 for action in own if action[0] != "~"} for own in actions])
    remedies = _cosines([{action: 1.0 for action in own if action[0] == "~"} for own in actions])
    has_names = named.diagonal() > 0
    # "Install A" and "install B" share most of their words.
    differ = has_names & has_names[:, None] & (named == 0)
    likeness = 1 - (1 - named) * (1 - _SHARED_REMEDY * remedies) * (1 - _cosines(words))
    likeness[differ] *= 0.45
    np.fill_diagonal(likeness, 1)
    return likeness.clip(0, 1)
