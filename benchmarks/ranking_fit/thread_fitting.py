"""From measured questions to the weights that rank threads."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from scipy import optimize

from benchmarks.ranking_fit.logistic import fit_logistic, stacked
from benchmarks.ranking_fit.measuring import Measured
from index.retrieval.features import PARTS
from index.retrieval.thread_scoring import link_features, score_threads
from index.weights import Logistic, ThreadModel

SOLVES = PARTS["solved"]
FOR_ERRORS = tuple(
    name for names in PARTS.values() for name in names if name not in (*SOLVES, "title_rank", "linked_to")
)
FOR_PLAIN_WORDS = (
    *("small_archive", "question_length", "meaning", "meaning_rank", "their_error_asked", "title", "title_rank"),
    *("keywords", "phrases", "phrases_rank", "prose_rank", "fix_terms", "thread_length", "other_platform"),
    *PARTS["standing"],
)
AGAINST = {
    *(*PARTS["other names"], *PARTS["common error"], "points_away"),
    *("thread_length", "other_platform", "other_version", "other_days", "error_after_fix"),
}
JUDGED = ("questions", "pairs")
LINKED = ("linked", "duplicates")
WEIGHT_OF_ORIGIN = {"questions": 1.0, "pairs": 1.0, "four": 0.75, "linked": 0.15, "duplicates": 0.3}
SAME_IF_RELATED = {"linked": 0.7, "duplicates": 1.0}
SAME_PENALTY, SMALL_PENALTY = 40.0, 5.0
KNOTS = np.array([0, 0.3, 0.65, 0.85, 1])
LEAST_SLOPE = 0.3


def _sameness(one: Measured) -> np.ndarray:
    return np.maximum(one.among(one.case.same), SAME_IF_RELATED.get(one.case.origin, 0.1) * one.among(one.case.related))


def _fit_solves(questions: Sequence[Measured], names: Sequence[str]) -> Logistic:
    judged = [one for one in questions if one.case.origin in JUDGED]
    same = np.concatenate([one.among(one.case.same) for one in judged])
    solving = np.concatenate([one.among(one.case.solving) for one in judged])[same]
    features = {name: values[same] for name, values in stacked([one.found.features for one in judged], names).items()}
    return fit_logistic(features, solving * 1.0, np.ones(len(solving)), SMALL_PENALTY, AGAINST)


def _calibration(questions: Sequence[Measured], model: ThreadModel) -> dict[float, float]:
    """A rising line through the first matches."""
    firsts = []
    for one in questions:
        if one.case.origin in JUDGED:
            confidence = score_threads(model, one.found.features, one.found.links).confidence
            firsts.append((confidence.max(), one.among(one.case.solving)[confidence.argmax()]))
    product, right = np.array(firsts).T
    widths = np.diff(KNOTS)
    along = (product[:, None] - KNOTS[:-1]).clip(0, widths)
    slopes = optimize.minimize(
        # The pull towards a slope of 1 decides where there are few cases.
        lambda slopes: ((along @ slopes - right) ** 2).sum() + 0.1 * ((slopes - 1) ** 2).sum(),
        np.ones(len(widths)),
        bounds=[(LEAST_SLOPE, None)] * len(widths),
        constraints=[{"type": "ineq", "fun": lambda slopes: 0.99 - widths @ slopes}],
    ).x
    return dict(zip(KNOTS.tolist(), np.r_[0, np.cumsum(widths * slopes)].round(4).tolist(), strict=True))


def fit_threads(questions: Sequence[Measured], *, has_error: bool) -> ThreadModel:
    questions = [
        one
        for one in questions
        if one.has_error == has_error and one.case.origin in WEIGHT_OF_ORIGIN and one.found.records
    ]
    origins = np.concatenate([[one.case.origin] * len(one.found.records) for one in questions])
    target, weight = np.concatenate([*map(_sameness, questions)]), np.array([WEIGHT_OF_ORIGIN[one] for one in origins])
    # A question that was chosen for having a link has a match more often than most.
    offsets = [origins == origin for origin in LINKED]
    own = stacked([one.found.features for one in questions], FOR_ERRORS if has_error else FOR_PLAIN_WORDS)
    alike = fit_logistic(own, target, weight, SAME_PENALTY, AGAINST, PARTS["starting point"], offsets)
    linked = [link_features(alike.log_odds(one.found.features), one.found.links) for one in questions]
    same = fit_logistic(stacked(linked, list(linked[0])), target, weight, SMALL_PENALTY, offsets=offsets)
    solves = _fit_solves(questions, SOLVES if has_error else ("solved",))
    model = ThreadModel(alike=alike, same=same, solves=solves, calibration={0.0: 0.0, 1.0: 1.0})
    return replace(model, calibration=_calibration(questions, model))
