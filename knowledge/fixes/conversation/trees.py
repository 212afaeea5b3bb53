"""Boosted trees, stored as plain lists and evaluated with numpy."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray


class StoredForest(Struct, frozen=True):
    """Full binary trees of one depth, a row each, with the splits in breadth-first order."""

    features: list[list[int]]
    thresholds: list[list[float]]  # a greater value goes right
    leaves: list[list[float]]


class Forest:
    def __init__(self, stored: StoredForest) -> None:
        trees, splits = len(stored.features), len(stored.features[0])
        self._depth = splits.bit_length()
        self._features = np.array(stored.features, dtype=np.intp).ravel()
        self._thresholds = np.array(stored.thresholds, dtype=np.float32).ravel()
        self._leaves = np.array(stored.leaves, dtype=np.float32).ravel()
        self._roots = np.arange(trees) * splits
        self._first_leaves = np.arange(trees) * (splits + 1) - splits

    def predict(self, table: NDArray[np.float32]) -> NDArray[np.float32]:
        """The sum over all trees, for each row."""
        values, row_starts = table.ravel(), np.arange(len(table))[:, None] * table.shape[1]
        nodes = np.zeros((len(table), 1), dtype=np.intp)
        for _ in range(self._depth):
            splits = nodes + self._roots
            goes_right = values.take(self._features.take(splits) + row_starts) > self._thresholds.take(splits)
            nodes = 2 * nodes + 1 + goes_right
        sums: NDArray[np.float32] = self._leaves.take(nodes + self._first_leaves).sum(axis=1)
        return sums
