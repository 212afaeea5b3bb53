"""The figures of the ranking, on questions that its weights never saw."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from benchmarks.ranking_fit.measuring import Measured
from index.deciding.verdict import decide
from index.ranking.scoring import select
from index.results import Answer, Caution
from index.weights import Weights


class Outcome(NamedTuple):
    measured: Measured
    answer: Answer
    rank: float  # of the first right thread, from 1
    right: list[bool]  # by fix shown
    builtin: list[bool]


def outcome_of(one: Measured, weights: Weights, caution: Caution) -> Outcome:
    found = one.under(weights)
    answer = decide(found, select(found, weights.fixes, one.fixes), caution)
    wanted = one.case.solving if one.case.judged else one.case.related
    threads = (one.case.name_of(match.key) for match in answer.matches if match.kind == "thread")
    rank = next((place for place, name in enumerate(threads, 1) if name in wanted), np.inf)
    return Outcome(one, answer, rank, list(map(one.solves, answer.fixes)), [fix.is_builtin for fix in answer.fixes])


def of(
    outcomes: Sequence[Outcome], *origins: str, has_error: bool | None = None, community: str | None = None
) -> list[Outcome]:
    return [
        outcome
        for outcome in outcomes
        if (case := outcome.measured.case).origin in origins
        and has_error in (None, outcome.measured.has_error)
        and community in (None, case.community)
    ]


def _mean(values: Sequence[bool]) -> float:
    return float(np.mean(values)) if len(values) else np.nan


def thread_figures(outcomes: Sequence[Outcome]) -> dict[str, float]:
    ranks = np.array([one.rank for one in outcomes if one.measured.case.solving or not one.measured.case.judged])
    return {"answerable": len(ranks)} | {f"hit@{depth}": _mean(ranks <= depth) for depth in (1, 3, 10)}


def with_known_remedy(outcomes: Sequence[Outcome]) -> list[Outcome]:
    return [one for one in outcomes if one.measured.case.keys]


def reply_figures(outcomes: Sequence[Outcome]) -> dict[str, float]:
    """As score.py's `replies` defines them."""
    answered = [one.right[0] for one in outcomes if one.answer.verdict == "answer"]
    builtin = [
        right for one in outcomes for right, is_builtin in zip(one.right, one.builtin, strict=True) if is_builtin
    ]
    return {
        "questions": len(outcomes),
        "helped": _mean([any(one.right) for one in outcomes]),
        "worth_reading": _mean([any(one.right) for one in outcomes if one.right]),
        "answered": len(answered),
        "answer_right": _mean(answered),
        "helped_unasked": sum(answered) / max(len(outcomes), 1),
        "built-in shown": len(builtin),
        "built-in right": _mean(builtin),
    }


def reliability(outcomes: Sequence[Outcome]) -> dict[str, dict[str, float]]:
    firsts = [(one.answer.fixes[0].confidence, one.right[0]) for one in outcomes if one.right]
    rows = {}
    for low, high in pairwise((0, 0.3, 0.45, 0.6, 0.75, 0.9, 1)):
        if band := [first for first in firsts if low < first[0] <= high]:
            said, right = np.mean(band, axis=0)
            rows[f"{low} to {high}"] = {"first fixes": len(band), "mean confidence": said, "right": right}
    return rows
