"""A logistic regression whose signs are fixed beforehand: a few communities are too few to learn a direction from."""

from collections.abc import Collection, Sequence

import numpy as np
from scipy import optimize

from index.retrieval.features.table import Features
from index.weights import Logistic
from knowledge.fixes.conversation.weighing import sigmoid


def stacked(tables: Sequence[Features], names: Sequence[str]) -> Features:
    return {name: np.concatenate([table[name] for table in tables]) for name in names}


def fit_logistic(
    features: Features,
    target: np.ndarray,
    weight: np.ndarray,
    penalty: float,
    against: Collection[str] = (),
    either_way: Collection[str] = (),
    offsets: Sequence[np.ndarray] = (),
) -> Logistic:
    """What is in neither list can only count for.

    Each of `offsets` marks rows that get a bias of their own, for the fit alone.
    """
    table = np.stack([*features.values(), *offsets], axis=1).astype(float)
    mean, spread = table.mean(axis=0), table.std(axis=0) + 0.05
    mean[len(features) :] = 0
    scaled = np.c_[(table - mean) / spread, np.ones(len(table))]
    penalties = np.r_[np.full(len(features), penalty), np.full(len(offsets), 0.01), 0]

    def objective(values: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = scaled @ values
        loss = weight @ (np.logaddexp(0, log_odds) - target * log_odds) + penalties @ values**2 / 2
        return loss, scaled.T @ (weight * (sigmoid(log_odds) - target)) + penalties * values

    signs = [(None, 0) if name in against else (None, None) if name in either_way else (0, None) for name in features]
    bounds = signs + [(None, None)] * (len(offsets) + 1)
    found = optimize.minimize(objective, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds).x
    weights = found[:-1] / spread
    named = {name: round(float(value), 4) for name, value in zip(features, weights, strict=False)}
    return Logistic(round(float(found[-1] - weights @ mean), 4), named)
