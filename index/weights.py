"""The fitted weights of the ranking, as benchmarks/fit_ranking.py writes them."""

from pathlib import Path

import msgspec
import numpy as np

from index.extract.question import Question
from index.retrieval.features.table import Column, Features
from knowledge.fixes.conversation.weighing import sigmoid

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.json")


class Logistic(msgspec.Struct, frozen=True):
    bias: float
    weights: dict[str, float]

    def log_odds(self, features: Features) -> Column:
        table = np.array([features[name] for name in self.weights])
        log_odds: Column = np.fromiter(self.weights.values(), float) @ table + self.bias
        return log_odds

    def chances(self, features: Features) -> Column:
        return sigmoid(self.log_odds(features))


class ThreadModel(msgspec.Struct, frozen=True, kw_only=True):
    alike: Logistic  # that the thread is about the same problem, by its own words
    same: Logistic  # the same, once the links between the candidates are counted
    solves: Logistic  # that it then holds a fix for it
    calibration: dict[float, float]  # from the product of the last two to the share of first matches that were right


class FixModel(msgspec.Struct, frozen=True, kw_only=True):
    """Each gives the probability that a text solves the question."""

    passage: Logistic  # a person's words, taken alone
    builtin: Logistic  # a built-in note or package, taken alone
    track_records: dict[str, float] = {}  # by key: what is added to its log-odds
    together: Logistic  # either, beside the other candidates


class Weights(msgspec.Struct, frozen=True, kw_only=True):
    fitted_on: dict[str, int]  # how many labelled questions, by community and kind of label
    errors: ThreadModel
    plain_words: ThreadModel
    fixes: FixModel

    def for_threads(self, question: Question) -> ThreadModel:
        return self.errors if question.causes else self.plain_words


def load_weights(file: Path = SHIPPED_WEIGHTS) -> Weights:
    return msgspec.json.decode(file.read_bytes(), type=Weights)


def log_odds_of(chances: Column) -> Column:
    chances = np.clip(chances, 1e-9, 1 - 1e-9)
    return np.log(chances) - np.log1p(-chances)
