"""From measured questions to the weights that rank fixes."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from benchmarks.ranking_fit.logistic import fit_logistic, stacked
from benchmarks.ranking_fit.measuring import Measured
from index.ranking.features import with_thread_scores
from index.ranking.scoring import alone, company_features
from index.weights import FixModel, Logistic
from knowledge.fixes.actions import REMEDIES

AGAINST = {
    *("fails", "me_too", "nudge", "asks_details", "unsure", "later", "promises", "sends_away", "duplicate", "?"),
    *("cannot_reproduce", "new_trouble", "shows_error", "abandoned", "terse", "points_away", "in_question"),
    *(
        "before_error",
        "errors_between",
        "late_error",
        "far_from_late_error",
        "long_thread",
        "for_another",
        "names_newer_error",
        "second_part",
    ),
    *("other_name", "names_missing", "other_platform", "other_version", "other_days"),
    *("general", "later_error", "not_first", "raised", "prose_length", "log_length", "crash", "echo", "first_person"),
    *("other_threads", "rivals", "builtin_rivals", "rival_threads", "rival_in_thread"),
}
EITHER_WAY = {
    *("by_asker", "staff", "refers", "closes", "if_not", "for_me", "_thread", "_link", "_ref", "_block", "_version"),
    *("plain_words", "small_archive", "question_length", "package", "by_words", "builtin", "signature_sharers"),
    *REMEDIES,
}
PASSAGE_PENALTY, SMALL_PENALTY = 25.0, 2.0
TRACK_PENALTY = 1.5
LEAST_LOG_ODDS = -3.2  # texts that are this unlikely by themselves would drown the rest
# Labels of whole posts say less than labels of texts, and are more lenient.
WEIGHT_OF_POST_LABEL = 0.35


class Labelled(NamedTuple):
    measured: Measured
    same: np.ndarray
    target: np.ndarray  # by candidate
    weight: np.ndarray
    offset: str  # labels of one kind share a bias


def labelled(one: Measured, same: np.ndarray) -> Labelled | None:
    if not one.fixes.candidates:
        return None
    candidates, case = one.fixes.candidates, one.case
    if case.keys or case.verdicts:
        target = np.array([one.solves(candidate) for candidate in candidates], float)
        return Labelled(one, same, target, np.ones(len(target)), "")
    if case.origin not in ("pairs", "four", "bare"):
        return None
    solving = {f"{thread} {post}" for thread, posts in case.same.items() for post in posts}
    target = np.array([one.label_of(candidate) in solving for candidate in candidates], float)
    return Labelled(one, same, target, (np.arange(len(target)) < len(one.fixes.rows)) * WEIGHT_OF_POST_LABEL, "posts")


def _fit(tables: Sequence[dict], questions: Sequence[Labelled], parts: Sequence[slice], penalty: float) -> Logistic:
    target = np.concatenate([one.target[part] for one, part in zip(questions, parts, strict=True)])
    weight = np.concatenate([one.weight[part] for one, part in zip(questions, parts, strict=True)])
    kinds = np.concatenate([[one.offset] * len(one.target[part]) for one, part in zip(questions, parts, strict=True)])
    offsets = [kinds == kind for kind in sorted(set(kinds) - {""})]
    return fit_logistic(stacked(tables, list(tables[0])), target, weight, penalty, AGAINST, EITHER_WAY, offsets)


def fit_fixes(questions: Sequence[Labelled]) -> FixModel:
    quoting = [one for one in questions if one.measured.fixes.rows]
    tables = [with_thread_scores(one.measured.fixes.quoted, one.same, one.measured.fixes.rows) for one in quoting]
    passage = _fit(tables, quoting, [slice(len(one.measured.fixes.rows)) for one in quoting], PASSAGE_PENALTY)

    advised = [one for one in questions if one.measured.fixes.builtin and not one.offset]
    parts = [slice(len(one.measured.fixes.rows), None) for one in advised]
    builtin = _fit([one.measured.fixes.builtin for one in advised], advised, parts, SMALL_PENALTY)

    model = FixModel(
        passage=passage, builtin=builtin, track_records=_track_records(advised, builtin), together=Logistic(0, {})
    )
    # A note's own question must not flatter it, or the last step would trust track records too much.
    tables, parts = [], []
    for community in sorted({one.measured.case.community for one in questions}):
        others = [one for one in advised if one.measured.case.community != community]
        unflattered = replace(model, track_records=_track_records(others, builtin))
        for one in (one for one in questions if one.measured.case.community == community):
            log_odds = alone(unflattered, one.measured.fixes, one.same)
            likely = log_odds > LEAST_LOG_ODDS
            features = company_features(one.measured.fixes, log_odds, one.same)
            tables.append((one, {name: values[likely] for name, values in features.items()}))
            parts.append(likely)
    together = _fit([table for _, table in tables], [one for one, _ in tables], parts, SMALL_PENALTY)
    return replace(model, together=together)


def _track_records(advised: Sequence[Labelled], builtin: Logistic) -> dict[str, float]:
    """How much better or worse each note and package did than its kind, shrunk where it was seldom shown."""
    surprise, evidence = Counter(), Counter()
    for one in advised:
        table, first = one.measured.fixes, len(one.measured.fixes.rows)
        for candidate, chance, right in zip(
            table.candidates[first:], builtin.chances(table.builtin), one.target[first:], strict=True
        ):
            if candidate.key not in one.measured.found.by_words:
                surprise[candidate.id] += right - chance
                evidence[candidate.id] += chance * (1 - chance)
    records = {key: round(float(surprise[key] / (evidence[key] + TRACK_PENALTY)), 2) for key in sorted(surprise)}
    return {key: record for key, record in records.items() if abs(record) >= 0.1}
