"""From cases to weights: a linear model with word weights, averaged with boosted trees, then calibrated."""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

import lightgbm
import numpy as np
from msgspec.structs import replace
from scipy import optimize, sparse
from sklearn.linear_model import LogisticRegression

from benchmarks.fixes_fit.cases import Case
from knowledge.fixes.conversation.features import FEATURES
from knowledge.fixes.conversation.trees import StoredForest
from knowledge.fixes.conversation.weighing import (
    ConversationModel,
    ConversationWeights,
    Role,
    holds_inputs,
    solved_inputs,
    word_sources,
)

DEPTH, ROUNDS, LEARNING_RATE = 4, 130, 0.14
FEATURE_PENALTY, WORD_PENALTY = 35.0, 0.3
LINEAR_SHARE = 0.5
MIN_POSTS = 3  # a word gets weights when two communities each use it in this many posts, which keeps out their jargon
CALIBRATION_FOLDS = 4
ROLES = get_args(Role)


class Choices:
    """Cases as one table, with the loss of choosing a post, or none, in each thread."""

    def __init__(self, cases: Sequence[Case]) -> None:
        self.table = np.concatenate([case.table for case in cases])
        sizes = [len(case.table) for case in cases]
        self.starts, self.thread = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
        posts = [(post.number, case) for case in cases for post in case.conversation.posts]
        self.right = np.array([number in case.posts for number, case in posts], dtype=float)
        self.best = np.array([number == case.best if case.best else number in case.posts for number, case in posts])
        # Marked threads are all solved, so they teach which post and not whether.
        self.may_be_unsolved = np.array([case.origin != "marks" for case in cases], dtype=float)

    def loss(self, strengths: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """The loss, its gradient and its curvature: half for any right post, half for the best one."""
        odds = np.exp(strengths.clip(-30, 30))
        total = np.add.reduceat(odds, self.starts) + self.may_be_unsolved
        chosen, losses = odds / total[self.thread], np.log(total)
        gradient = chosen.copy()
        for wanted in (self.right, self.best):
            share = np.add.reduceat(odds * wanted, self.starts)
            share[share == 0] = 1.0
            losses -= np.log(share) / 2
            gradient -= odds * wanted / share[self.thread] / 2
        return losses.sum(), gradient, np.maximum(chosen * (1 - chosen), 1e-3)


def fit(cases: Sequence[Case]) -> ConversationWeights:
    """The probabilities are fitted on the strengths of threads that the model had not seen."""
    unseen = []
    for train, test in folds(cases, CALIBRATION_FOLDS):
        model = ConversationModel(fit_strengths(train))
        unseen += [(case, model.strengths(case.conversation, case.table)) for case in test if case.is_fair_sample]
    solved = LogisticRegression(fit_intercept=False).fit(
        [solved_inputs(strengths) for _, strengths in unseen], [bool(case.posts) for case, _ in unseen]
    )
    holds = LogisticRegression(fit_intercept=False).fit(
        np.concatenate([holds_inputs(strengths) for _, strengths in unseen]),
        [post.number in case.posts for case, _ in unseen for post in case.conversation.posts],
    )
    fitted_on = dict(sorted(Counter(f"{case.community} {case.origin}" for case in cases).items()))
    return replace(
        fit_strengths(cases), fitted_on=fitted_on, solved=_short(solved.coef_[0]), holds=_short(holds.coef_[0])
    )


def folds(cases: Sequence[Case], count: int) -> list[tuple[list[Case], list[Case]]]:
    """The cases to fit on and those to score, `count` times. A thread with two labels stays on one side."""
    return [
        (
            [case for case in cases if case.number % count != fold],
            [case for case in cases if case.number % count == fold],
        )
        for fold in range(count)
    ]


def fit_strengths(cases: Sequence[Case]) -> ConversationWeights:
    """Weights that give strengths, and no probabilities yet."""
    choices, vocabulary = Choices(cases), _vocabulary(cases)
    linear, by_word = _fit_linear(choices, _word_table(cases, vocabulary))
    words = {
        role: {word: round(weight, 2) for word, weight in zip(vocabulary, row, strict=True) if round(weight, 2)}
        for role, row in zip(ROLES, (LINEAR_SHARE * by_word).reshape(len(ROLES), -1).tolist(), strict=True)
    }
    forest = _fit_forest(choices, 1 - LINEAR_SHARE)
    return ConversationWeights(
        features=list(FEATURES), linear=_short(LINEAR_SHARE * linear), words=words, forest=forest, solved=[], holds=[]
    )


def _vocabulary(cases: Sequence[Case]) -> list[str]:
    posts = Counter(
        (case.community, word) for case in cases for wording in case.conversation.wordings for word in wording.counts
    )
    communities = Counter(word for (_, word), count in posts.items() if count >= MIN_POSTS)
    return sorted(word for word, count in communities.items() if count >= 2)


def _word_table(cases: Sequence[Case], vocabulary: Sequence[str]) -> sparse.csr_array:
    """A row for each post, and a column for each word in each role."""
    column_of = {word: column for column, word in enumerate(vocabulary)}
    rows, columns, values, start = [], [], [], 0
    for case in cases:
        for position, role, wording, share in word_sources(case.conversation):
            offset = ROLES.index(role) * len(vocabulary)
            found = [offset + column_of[word] for word in wording.counts if word in column_of]
            columns += found
            rows += [start + position] * len(found)
            values += [share] * len(found)
        start += len(case.table)
    return sparse.csr_array((values, (rows, columns)), shape=(start, len(ROLES) * len(vocabulary)))


def _fit_linear(choices: Choices, words: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """The weights of the features with their bias, and those of the words."""
    # Each column is scaled so that one penalty suits them all, which also lets the optimiser converge quickly.
    mean, spread = choices.table.mean(axis=0), np.maximum(choices.table.std(axis=0), 0.2) * FEATURE_PENALTY**0.5
    features = np.c_[(choices.table - mean) / spread, np.ones(len(choices.table))]
    words, split = words / WORD_PENALTY**0.5, features.shape[1]

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient, _ = choices.loss(features @ weights[:split] + words @ weights[split:])
        return loss + weights @ weights / 2, np.r_[gradient @ features, gradient @ words] + weights

    start = np.zeros(split + words.shape[1])
    found = optimize.minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": 80}).x
    linear = found[: split - 1] / spread
    return np.r_[linear, found[split - 1] - linear @ mean], found[split:] / WORD_PENALTY**0.5


def _fit_forest(choices: Choices, share: float) -> StoredForest:
    settings = {
        "objective": lambda strengths, _: choices.loss(strengths)[1:],
        "max_depth": DEPTH, "num_leaves": 2**DEPTH, "learning_rate": LEARNING_RATE, "min_data_in_leaf": 25,
        "feature_fraction": 0.25, "lambda_l2": 10, "extra_trees": True, "max_bin": 31, "use_missing": False,
        "num_threads": 1, "deterministic": True, "force_col_wise": True, "seed": 0, "verbose": -1,
    }  # fmt: skip
    booster = lightgbm.train(settings, lightgbm.Dataset(choices.table), ROUNDS)
    forest = StoredForest([], [], [])
    for tree in booster.dump_model()["tree_info"]:
        # A leaf above the last level stands in for both of its children, which makes every tree full.
        level, splits = [tree["tree_structure"]], []
        for _ in range(DEPTH):
            splits += level
            level = [node.get(side, node) for node in level for side in ("left_child", "right_child")]
        forest.features.append([node.get("split_feature", 0) for node in splits])
        forest.thresholds.append([round(node.get("threshold", 0), 4) for node in splits])
        forest.leaves.append([round(node["leaf_value"] * share, 4) for node in level])
    return forest


def _short(values: np.ndarray) -> list[float]:
    return values.round(4).tolist()
