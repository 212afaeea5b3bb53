"""From each candidate thread's features to the probability that it is the same problem, and that it solves it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from index.retrieval.features import PARTS
from index.retrieval.features.context import Links
from index.retrieval.features.table import Column, Features
from index.weights import ThreadModel, log_odds_of
from knowledge.fixes.conversation.weighing import sigmoid

# However alike the rest of two logs is, a thread that does not show the error is at most worth a look.
_WITHOUT_THE_ERROR = 0.45
_WHOLE_QUOTE = 0.99


class ThreadScores(NamedTuple):
    same_problem: Column
    confidence: Column


def shows_the_error(features: Features) -> NDArray[np.bool_]:
    # The reader may have missed in a thread what it found in the paste, so the error's words in a row count too.
    quoted = (features["quotes_error"] >= _WHOLE_QUOTE) & (features["names_missing"] == 0)
    shown: NDArray[np.bool_] = (features["error_sureness"] == 0) | (features["shows_error"] > 0) | quoted
    return shown


def capped(chances: Column, where: NDArray[np.bool_]) -> Column:
    """Bends those chances to stay under the limit. It keeps their order, and what is under half the limit as it is."""
    half = _WITHOUT_THE_ERROR / 2
    return np.where(where & (chances > half), half + half * np.tanh((chances - half) / half), chances)


def link_features(alike: Column, links: Links) -> Features:
    """`alike` is in log-odds. A thread that the likely ones link to is likely too."""
    chances = sigmoid(alike)
    return {
        "alike": alike,
        "pointed_to": np.sqrt((links.pointers * chances[:, None]).max(axis=0)),
        "mentioned": np.sqrt(chances @ links.mentions),
        "mentions": np.sqrt(links.mentions @ chances),
    }


def score_threads(model: ThreadModel, features: Features, links: Links) -> ThreadScores:
    same = model.same.chances(link_features(model.alike.log_odds(features), links))
    product = same * model.solves.chances(features)
    # The best of thousands of threads looks better than it is. The best of a few needs no such correction.
    calibrated = np.interp(product, list(model.calibration), list(model.calibration.values()))
    confidence = calibrated + (product - calibrated) * features["small_archive"]
    hidden = ~shows_the_error(features)
    same, confidence = capped(same, hidden), capped(confidence, hidden)
    return ThreadScores(same, confidence)


def reasons(
    model: ThreadModel, features: Features, links: Links, rows: list[int], confidences: list[float]
) -> list[dict[str, float]]:
    """What each part added to some candidates. A candidate's parts sum to the log-odds of its confidence."""
    weights, alike = model.alike.weights, model.alike.log_odds(features)
    parts = {
        part: sum((weights[name] * features[name][rows] for name in names if name in weights), np.zeros(len(rows)))
        for part, names in PARTS.items()
    }
    parts["starting point"] += model.alike.bias
    same = model.same.log_odds(link_features(alike, links))[rows]
    product = log_odds_of(sigmoid(same) * model.solves.chances(features)[rows])
    parts |= {"links": same - alike[rows], "solved": product - same}
    parts["calibration"] = log_odds_of(np.array(confidences)) - product
    return [dict(zip(parts, values, strict=True)) for values in np.array(list(parts.values())).T.tolist()]
