"""The shape that every group of features has."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.float64]  # one value for each candidate
Features = dict[str, Column]


def columns(rows: Sequence[Mapping[str, float]]) -> Features:
    return {name: np.array([row[name] for row in rows], float) for name in rows[0]}
