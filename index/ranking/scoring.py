"""From the candidate fixes to the probability that each one solves the question."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from index.ranking.agreement import SAME_FIX, Likeness, likeness_of
from index.ranking.candidates import quoted_candidates
from index.ranking.features import builtin_features, passage_features, with_thread_scores
from index.ranking.paraphrases import asks_the_same
from index.ranking.sections import section_fixes
from index.results import ScoredFix
from index.retrieval.features.table import Column, Features
from index.retrieval.retriever import Retrieved
from index.retrieval.thread_scoring import ThreadScores, capped, shows_the_error
from index.weights import FixModel
from knowledge.fixes import Fix
from knowledge.fixes.conversation.weighing import sigmoid

_EXACT, _LIKELY_POST, _SMALL = 0.99, 0.6, 0.4
_CLEARLY_ABOUT_IT, _FAIRLY_ABOUT_IT, _FEW_TERMS = 0.6, 0.15, 4
_UNRELATED, _RELATED = 0.04, 0.12
_FOR_A_NEWER_ERROR = 0.2  # of a long thread, whose later fixes would otherwise answer its first error
_BUILTIN = -1  # stands for the thread of a built-in text


class FixTable(NamedTuple):
    """The quoted candidates come first, then the built-in ones."""

    candidates: list[Fix]
    rows: list[int]  # of each quoted candidate's thread
    quoted: Features
    builtin: Features
    likeness: Likeness

    @property
    def sources(self) -> NDArray[np.intp]:
        return np.array([*self.rows, *[_BUILTIN] * (len(self.candidates) - len(self.rows))], np.intp)


def fix_table(found: Retrieved) -> FixTable:
    question, quoted, rarity = found.question, quoted_candidates(found), found.view.index.rarity
    fixes = [*(candidate.fix for candidate in quoted), *found.builtin]
    return FixTable(
        fixes,
        [candidate.row for candidate in quoted],
        passage_features(question, quoted, found.features, rarity) if quoted else {},
        builtin_features(question, found.builtin, found.by_words) if found.builtin else {},
        likeness_of(fixes, question, rarity),
    )


def select(found: Retrieved, model: FixModel, table: FixTable | None = None) -> list[ScoredFix]:
    """Every candidate, with the probability that it solves the question. The fitting gives a ready `table`."""
    return [*_select(found, model, table or fix_table(found)), *section_fixes(found)]


def _select(found: Retrieved, model: FixModel, table: FixTable) -> list[ScoredFix]:
    if not table.candidates:
        return []
    confidences = _chances(model, table, found)
    elsewhere = np.zeros(len(confidences), bool)
    if table.rows:
        elsewhere[: len(table.rows)] = table.quoted["before_error"] + table.quoted["for_another"] > 0
        confidences = under_the_rules(table, confidences, found.scores, shows_the_error(found.features))
    if not found.question.errors and table.rows:
        is_mark = (table.quoted["accepted"] > 0) & (table.quoted["second_part"] == 0) & ~elsewhere[: len(table.rows)]
        marks = np.flatnonzero(is_mark)
        confidences[marks] = np.maximum(confidences[marks], asks_the_same(found, [table.rows[mark] for mark in marks]))
    scored = zip(table.candidates, confidences.tolist(), elsewhere.tolist(), strict=True)
    return [ScoredFix.of(fix, confidence, is_elsewhere=is_elsewhere) for fix, confidence, is_elsewhere in scored]


def alone(model: FixModel, table: FixTable, same: Column) -> Column:
    """In log-odds."""
    quoted, builtin = np.zeros(0), np.zeros(0)
    if table.quoted:
        quoted = model.passage.log_odds(with_thread_scores(table.quoted, same, table.rows))
    if table.builtin:
        records = [model.track_records.get(candidate.id, 0.0) for candidate in table.candidates[len(table.rows) :]]
        builtin = model.builtin.log_odds(table.builtin) + records
    return np.concatenate([quoted, builtin])


def company_features(table: FixTable, log_odds: Column, same: Column) -> Features:
    """Other sources that say the same speak for a fix, and likely ones that say something else against it."""
    chances, sources, likeness = sigmoid(log_odds), table.sources, table.likeness
    # The candidates of one source stand side by side.
    starts = np.flatnonzero(np.diff(sources, prepend=_BUILTIN - 1))
    is_other, of_threads = sources[:, None] != sources[starts], sources[starts] != _BUILTIN
    is_builtin = sources == _BUILTIN
    is_quoted = ~is_builtin

    def by_source(values: Likeness) -> Likeness:
        return np.maximum.reduceat(values, starts, axis=1)

    def own(name: str) -> Column:
        return np.concatenate([table.quoted.get(name, []), np.zeros(is_builtin.sum())])

    same_problem = np.append(same, 0.0)[sources]
    # A thread about something else confirms nothing, however usual its advice is.
    backing = chances * np.where(is_builtin, 1.0, ((same_problem - _UNRELATED) / _RELATED).clip(0, 1))
    agreeing = by_source(likeness**1.5 * backing) * is_other
    differing = by_source((1 - likeness) ** 2 * chances)
    said_for_it = np.sqrt((by_source(likeness**2 * same_problem) * is_other).sum(axis=1))
    rivals, rival_threads = (differing * is_other).sum(axis=1), (differing * is_other) @ of_threads
    is_exact = (own("likeness") > _EXACT) * (1 - own("late_error"))
    return {
        "alone": log_odds * is_quoted,
        "same": same_problem,
        "same_and_chance": same_problem * own("post_chance"),
        "unrivalled": is_exact * own("post_chance") ** 2 * (1 - 2 * rival_threads).clip(0),
        "likeness_if_compiler": own("likeness_if_compiler"),
        "crash": own("crash"),
        "prose_length": own("prose_length"),
        "small_archive": own("small_archive") * own("likeness"),
        "threads_agree": np.sqrt(agreeing @ of_threads) * is_quoted,
        "builtin_agrees": np.sqrt(agreeing @ ~of_threads),
        "said_for_it": said_for_it * is_quoted,
        "rivals": np.log1p(rivals) * is_quoted,
        "rival_threads": np.log1p(rival_threads) * is_quoted,
        "rival_in_thread": (differing * ~is_other).max(axis=1),
        "builtin": is_builtin * 1.0,
        "builtin_alone": log_odds * is_builtin,
        "builtin_confirmed": np.sqrt((by_source((likeness >= SAME_FIX) * backing) * is_other).sum(axis=1)) * is_builtin,
        "builtin_said_for_it": said_for_it * is_builtin,
        "builtin_rivals": np.log1p(rivals) * is_builtin,
    }


def _chances(model: FixModel, table: FixTable, found: Retrieved) -> Column:
    same = found.scores.same_problem
    log_odds = alone(model, table, same)
    confidences = model.together.chances(company_features(table, log_odds, same))
    # The labels hold almost no plain question that a note is about, so for a clear one the threads' scale speaks.
    by_words = np.array([found.by_words.get(fix.id, 0.0) for fix in table.candidates])
    # A few words cannot match much of a note, so for them a fair match counts too, by half.
    is_fair = (by_words >= _FAIRLY_ABOUT_IT) & (len(found.question.terms) <= _FEW_TERMS)
    scores: Column = np.maximum(confidences, by_words * np.maximum(by_words >= _CLEARLY_ABOUT_IT, is_fair / 2))
    return scores


def under_the_rules(
    table: FixTable, confidences: Column, threads: ThreadScores, shows_error: NDArray[np.bool_]
) -> Column:
    """What holds whatever the weights say. `shows_error` is by candidate thread."""
    count, rows = len(table.rows), np.array(table.rows)
    quoted, builtin = confidences[:count], confidences[count:]
    is_elsewhere = table.quoted["before_error"] + table.quoted["for_another"] > 0
    is_exact = table.quoted["likeness"] > _EXACT
    quoted = quoted * np.where(table.quoted["names_newer_error"] > 0, _FOR_A_NEWER_ERROR, 1)
    quoted = capped(quoted, ~shows_error[rows] | is_elsewhere)
    # A person's mark, or word that a change was merged, settles which text is the thread's fix. That is most of the
    # doubt: for the very same error, only other threads' different fixes still speak against it.
    features = table.quoted
    is_marked = features["accepted"] * (features["second_part"] == 0) > 0
    names_change = features["_pull"] + features["_ref"] > 0
    is_merged = names_change & (features["has_follow_up"] > 0) & (features["post_chance"] > _LIKELY_POST)
    rivals = ((1 - table.likeness[:count, :count]) ** 2 * quoted * (rows != rows[:, None])).max(axis=1)
    # In a large archive the weights know better what an asker's thanks are worth.
    is_confirmed = (features["confirmed"] * features["best_of_thread"] > 0) & (features["small_archive"] > _SMALL)
    is_confirmed &= features["errors_between"] == 0
    is_settled = (is_marked | is_merged | is_confirmed) & is_exact & ~is_elsewhere
    quoted = np.maximum(quoted, is_settled * threads.confidence[rows] * (1 - rivals**2))
    return np.concatenate([quoted, builtin])
