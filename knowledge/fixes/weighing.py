"""The fitted model: how likely each post is to be the fix, and the thread to hold one."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from knowledge.fixes.features import LEXICAL, Conversation, Table, feature_table
from knowledge.fixes.wording import Wording
from knowledge.trees import Forest, StoredForest

Values = NDArray[np.float64]
SHIPPED_WEIGHTS = Path(__file__).with_name("weights.json")
WORD_WEIGHT_UNIT = 0.01  # word weights are stored as whole numbers of this


class Weights(msgspec.Struct, frozen=True, kw_only=True):
    """What benchmarks/fit_fixes.py writes to weights.json."""

    features: list[str]
    words: dict[str, list[int]]  # by word or pair of words: one weight for each of LEXICAL
    word_bias: list[float]
    forest: StoredForest
    linear: list[float]  # by feature, then the bias
    solved: list[float]  # logistic weights for `solved_inputs`
    holds: list[float]  # logistic weights for `holds_inputs`


class Lexicon:
    def __init__(self, words: dict[str, list[int]], bias: Sequence[float]) -> None:
        self._rows = {gram: row for row, gram in enumerate(words)}
        self._weights = np.array([*words.values()], dtype=np.float64).reshape(-1, len(LEXICAL)) * WORD_WEIGHT_UNIT
        self._bias = np.array(bias)

    def estimates(self, wordings: Sequence[Wording]) -> list[list[float]]:
        sums = np.zeros((len(wordings), len(LEXICAL)))
        for position, wording in enumerate(wordings):
            if rows := [self._rows[gram] for gram in self._rows.keys() & wording.grams]:
                sums[position] = self._weights.take(rows, axis=0).sum(axis=0) / len(rows) ** 0.5
        # Rounded, so that the order of a set cannot tip a split.
        estimates: list[list[float]] = sigmoid(sums + self._bias).round(4).tolist()
        return estimates


class Scale:
    """Each post gets a strength. The posts and "no fix", whose strength is 0, share one probability by softmax."""

    def __init__(self, weights: Weights) -> None:
        self._lexicon = Lexicon(weights.words, weights.word_bias)
        self._forest = Forest(weights.forest)
        self._linear, self._solved, self._holds = map(np.array, (weights.linear, weights.solved, weights.holds))

    def weigh(self, conversation: Conversation) -> tuple[float, list[float]]:
        """The probability that the thread holds a fix, and that each of its posts does."""
        solved, chances = self.probabilities(self.strengths(self.table(conversation)))
        return solved, chances.tolist()

    def table(self, conversation: Conversation) -> Table:
        return feature_table(conversation, self._lexicon.estimates(conversation.wordings))

    def strengths(self, table: Table) -> Values:
        strengths: Values = self._forest.predict(table) + table @ self._linear[:-1] + self._linear[-1]
        return strengths

    def probabilities(self, strengths: Values) -> tuple[float, Values]:
        """That the thread holds a fix, and that each post does. Several posts may."""
        solved = float(sigmoid(solved_inputs(strengths) @ self._solved))
        return solved, np.minimum(sigmoid(holds_inputs(strengths) @ self._holds), solved)


def load_scale(path: Path) -> Scale:
    return Scale(msgspec.json.decode(path.read_bytes(), type=Weights))


@cache
def shipped_scale() -> Scale:
    return load_scale(SHIPPED_WEIGHTS)


def solved_inputs(strengths: Values) -> Values:
    return np.array([np.logaddexp.reduce(strengths), strengths.max(), 1.0])


def holds_inputs(strengths: Values) -> Values:
    inputs = np.ones((len(strengths), 4))
    inputs[:, 0] = strengths
    inputs[:, 1] = strengths - np.logaddexp.reduce(strengths, initial=0.0)
    inputs[:, 2] = np.exp(inputs[:, 1])
    return inputs


def sigmoid(values: Values) -> Values:
    return 0.5 + 0.5 * np.tanh(values / 2)
