"""From cases to weights.

A first model, with no word weights, labels the threads that nobody labelled. The word weights are fitted on those
guesses, which carries what the phrase lists know over to the words that occur beside them. The final model uses both.
"""

from collections import Counter
from collections.abc import Sequence

import lightgbm
import numpy as np
from scipy import optimize, sparse
from sklearn.linear_model import LogisticRegression

from benchmarks.fixes_fit.cases import Case
from knowledge.fixes.features import FEATURES, LEXICAL, Conversation, feature_table
from knowledge.fixes.weighing import WORD_WEIGHT_UNIT, Lexicon, Weights, holds_inputs, sigmoid, solved_inputs
from knowledge.trees import Forest, StoredForest

DEPTH, ROUNDS, LEARNING_RATE = 4, 200, 0.05
LINEAR_PENALTY, WORD_PENALTY = 40.0, 1.0
LINEAR_SHARE = 0.5
MARK_WEIGHT = 0.5
MIN_POSTS = 6  # a word gets a weight when two communities each use it in this many posts
FOLDS = 4


class Choices:
    """Cases as one table, with the loss of choosing a post, or none, in each thread."""

    def __init__(self, cases: Sequence[Case], tables: Sequence[np.ndarray]) -> None:
        self.table = np.concatenate(tables)
        sizes = [len(table) for table in tables]
        self.starts, self.thread = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
        posts = [(post.number, case) for case in cases for post in case.conversation.posts]
        self.right = np.array([number in case.posts for number, case in posts], dtype=float)
        self.best = np.array([number == case.best if case.best else number in case.posts for number, case in posts])
        # Marked threads are all solved, so they teach which post and not whether.
        self.may_be_unsolved = np.array([case.origin != "marks" for case in cases], dtype=float)
        self.weight = np.where(self.may_be_unsolved, 1.0, MARK_WEIGHT)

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
        weight = self.weight[self.thread]
        return losses @ self.weight, gradient * weight, np.maximum(chosen * (1 - chosen), 1e-3) * weight


def fit_linear(choices: Choices) -> np.ndarray:
    mean, spread = choices.table.mean(axis=0), np.maximum(choices.table.std(axis=0), 0.2)
    scaled = np.c_[(choices.table - mean) / spread, np.full(len(choices.table), 10.0)]

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient, _ = choices.loss(scaled @ weights)
        return loss + LINEAR_PENALTY * weights @ weights / 2, scaled.T @ gradient + LINEAR_PENALTY * weights

    found = optimize.minimize(objective, np.zeros(scaled.shape[1]), jac=True, method="L-BFGS-B").x
    return np.r_[found[:-1] / spread, 10 * found[-1] - (found[:-1] / spread) @ mean]


def fit_forest(choices: Choices, share: float) -> StoredForest:
    settings = {
        "objective": lambda strengths, _: choices.loss(strengths)[1:],
        "max_depth": DEPTH, "num_leaves": 2**DEPTH, "learning_rate": LEARNING_RATE, "min_data_in_leaf": 25,
        "feature_fraction": 0.25, "lambda_l2": 10, "extra_trees": True, "max_bin": 31, "use_missing": False,
        "num_threads": 1, "deterministic": True, "force_col_wise": True, "seed": 0, "verbose": -1,
    }  # fmt: skip
    booster = lightgbm.train(settings, lightgbm.Dataset(choices.table), ROUNDS)
    forest = StoredForest([], [], [])
    for tree in booster.dump_model()["tree_info"]:
        level, splits = [tree["tree_structure"]], []
        for _ in range(DEPTH):
            splits += level
            level = [node.get(side, node) for node in level for side in ("left_child", "right_child")]
        forest.features.append([node.get("split_feature", 0) for node in splits])
        forest.thresholds.append([round(node.get("threshold", 0), 4) for node in splits])
        forest.leaves.append([round(node["leaf_value"] * share, 4) for node in level])
    return forest


def fit_strengths(cases: Sequence[Case], tables: Sequence[np.ndarray]) -> tuple[StoredForest, np.ndarray]:
    choices = Choices(cases, tables)
    return fit_forest(choices, 1 - LINEAR_SHARE), fit_linear(choices) * LINEAR_SHARE


def strengths_of(model: tuple[StoredForest, np.ndarray], tables: Sequence[np.ndarray]) -> list[np.ndarray]:
    forest, linear = Forest(model[0]), model[1]
    return [forest.predict(table) + table @ linear[:-1] + linear[-1] for table in tables]


class Unlabelled:
    """Each community's unlabelled threads, prepared once for every fit."""

    def __init__(self, conversations: dict[str, list[Conversation]]) -> None:
        self.tables = {name: [wordless_table(one) for one in group] for name, group in conversations.items()}
        grams = {
            name: [wording.grams for one in group for wording in one.wordings] for name, group in conversations.items()
        }
        self.common = {
            name: {gram for gram, count in Counter(g for post in posts for g in post).items() if count >= MIN_POSTS}
            for name, posts in grams.items()
        }
        self.vocabulary = sorted(self._shared(list(grams)))
        column = {gram: position for position, gram in enumerate(self.vocabulary)}
        self.counts = {}
        for name, posts in grams.items():
            columns = [sorted(column[gram] for gram in column.keys() & post) for post in posts]
            ends = np.cumsum([0, *map(len, columns)])
            flat = np.fromiter((position for row in columns for position in row), dtype=np.int32)
            self.counts[name] = sparse.csr_array((np.ones(len(flat)), flat, ends), shape=(len(posts), len(column)))

    def _shared(self, communities: Sequence[str]) -> set[str]:
        uses = Counter(gram for name in communities for gram in self.common[name])
        return {gram for gram, count in uses.items() if count >= 2}

    def fit_words(self, model, communities: Sequence[str]) -> tuple[dict[str, list[int]], list[float]]:
        shared = self._shared(communities)
        kept = [position for position, gram in enumerate(self.vocabulary) if gram in shared]
        counts = sparse.vstack([self.counts[name] for name in communities]).tocsr()[:, kept]
        counts = sparse.diags_array(np.maximum(counts.sum(axis=1), 1) ** -0.5) @ counts
        tables = [table for name in communities for table in self.tables[name]]
        chosen = [np.exp(one - np.logaddexp.reduce(one, initial=0.0)) for one in strengths_of(model, tables)]
        by_asker, is_question = np.concatenate(tables)[:, [FEATURES.index("by_asker"), FEATURES.index("is_question")]].T > 0
        # A large community would otherwise decide what every word means.
        weight = np.concatenate([np.full(self.counts[name].shape[0], self.counts[name].shape[0] ** -0.5) for name in communities])
        weight /= weight.mean()
        is_fix, fix_so_far = np.concatenate(chosen), np.concatenate([one.cumsum() for one in chosen])
        targets = [(~by_asker, is_fix), (by_asker, is_fix), (by_asker & ~is_question, fix_so_far)]
        fitted = np.array([_soft_logistic(counts[rows], target[rows], weight[rows]) for rows, target in targets])
        units = (fitted[:, :-1].T / WORD_WEIGHT_UNIT).round().astype(int).tolist()
        return dict(zip((self.vocabulary[position] for position in kept), units, strict=True)), _short(fitted[:, -1])


def _soft_logistic(counts: sparse.csr_array, target: np.ndarray, weight: np.ndarray) -> np.ndarray:
    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        words, logits = weights[:-1], counts @ weights[:-1] + weights[-1]
        errors = (sigmoid(logits) - target) * weight
        loss = (np.logaddexp(0, logits) - target * logits) @ weight + WORD_PENALTY * words @ words / 2
        return loss, np.r_[errors @ counts + WORD_PENALTY * words, errors.sum()]

    start = np.zeros(counts.shape[1] + 1)
    return optimize.minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": 40}).x


def wordless_table(conversation: Conversation) -> np.ndarray:
    return feature_table(conversation, [[0.0] * len(LEXICAL)] * len(conversation.posts))


def fit(cases: Sequence[Case], unlabelled: Unlabelled, communities: Sequence[str]) -> Weights:
    first = fit_strengths(cases, [wordless_table(case.conversation) for case in cases])
    words, word_bias = unlabelled.fit_words(first, communities)
    lexicon = Lexicon(words, word_bias)
    tables = [feature_table(case.conversation, lexicon.estimates(case.conversation.wordings)) for case in cases]
    forest, linear = fit_strengths(cases, tables)
    solved, holds = _calibrate(cases, tables)
    return Weights(
        features=list(FEATURES), words=words, word_bias=word_bias, forest=forest, linear=_short(linear),
        solved=solved, holds=holds,
    )  # fmt: skip


def _calibrate(cases: Sequence[Case], tables: Sequence[np.ndarray]) -> tuple[list[float], list[float]]:
    """Fitted on the strengths of threads that the model had not seen."""
    unseen = []
    for fold in range(FOLDS):
        train = [position for position in range(len(cases)) if position % FOLDS != fold]
        model = fit_strengths([cases[position] for position in train], [tables[position] for position in train])
        unseen += zip(cases[fold::FOLDS], strengths_of(model, tables[fold::FOLDS]), strict=True)
    unseen = [(case, strengths) for case, strengths in unseen if case.origin != "marks"]
    solved = LogisticRegression(fit_intercept=False).fit(
        [solved_inputs(strengths) for _, strengths in unseen], [bool(case.posts) for case, _ in unseen]
    )
    holds = LogisticRegression(fit_intercept=False).fit(
        np.concatenate([holds_inputs(strengths) for _, strengths in unseen]),
        [post.number in case.posts for case, _ in unseen for post in case.conversation.posts],
    )
    return _short(solved.coef_[0]), _short(holds.coef_[0])


def _short(values: np.ndarray) -> list[float]:
    return values.round(4).tolist()
