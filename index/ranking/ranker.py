"""From a question to its answer, in stages. Answering, the replay and the fitting all go through it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from index.extract.question import Question
from index.extract.records import ThreadRecord
from index.ranking.candidates import (
    BuiltinCandidate,
    QuotedCandidate,
    advice_for,
    builtin_candidate,
    quoted_candidates,
)
from index.ranking.choosing import Choice, choose, favour
from index.ranking.offering import advice_match, offered_advice, offered_in_view, within_a_screen
from index.ranking.scoring import FixTable, fix_table, score_fixes, under_the_rules
from index.ranking.verdict import decide
from index.results import NO_HINTS, Answer, Caution, Hints, Match, OfferedFix
from index.retrieval.candidates import gather
from index.retrieval.features import measure
from index.retrieval.features.context import Links, links_among
from index.retrieval.features.table import Column, Features
from index.retrieval.preferring import set_aside
from index.retrieval.thread_scoring import ThreadScores, reasons, score_threads, shows_the_error
from index.storage.view import View
from index.weights import ThreadModel, Weights, log_odds_of
from knowledge.advice import Advice
from knowledge.questions.log_facts import VersionGap, version_gaps

_MATCHES = 10
_OTHER_SOURCE = 0.05
_NOTES_BY_WORDS = 2


class Threads(NamedTuple):
    """The candidate threads of one question, and what is known of each."""

    records: list[ThreadRecord]
    features: Features
    links: Links


class Ranker:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def answer(
        self,
        question: Question,
        view: View,
        caution: Caution,
        hints: Hints = NO_HINTS,
        votes: Mapping[str, int] | None = None,
        notes: View | None = None,
    ) -> Answer:
        """`notes` is the index of the built-in notes, which only a question in plain words needs."""
        advice = advice_for(question)  # first, since it needs no vector
        threads = self.threads(question, view)
        scores = self.thread_scores(question, threads, hints)
        table = self.fix_table(question, threads, scores, view, notes, advice)
        return self.decided(question, threads, scores, table, view, caution, hints, votes)

    def decided(
        self,
        question: Question,
        threads: Threads,
        scores: ThreadScores,
        table: FixTable,
        view: View,
        caution: Caution,
        hints: Hints = NO_HINTS,
        votes: Mapping[str, int] | None = None,
    ) -> Answer:
        votes = votes or {}
        choices = choose(question, table, self.fix_scores(table, threads, scores), hints, votes)
        choices = [
            one._replace(confidence=max(one.confidence, caution.min_confidence * one.is_vouched)) for one in choices
        ]
        matches = self._matches(question, threads, scores, choices, view, votes)
        decision = decide(question, choices, matches, caution, hints, votes)
        offered = {choice.candidate.id: _offered(choice, question, view) for choice in choices}
        fixes = within_a_screen(offered[choice.candidate.id] for choice in decision.shown)
        builtin = [
            advice_match(choice.candidate.advice, choice.confidence)
            for choice in choices
            if isinstance(choice.candidate, BuiltinCandidate)
        ]
        matches = matches if threads.records else builtin
        if decision.verdict == "answer":
            first = next(match for match in (*matches, *builtin) if match.key == choices[0].key)
            matches = [_raised(first, choices[0].confidence), *(match for match in matches if match is not first)]
        shown = {fix.id for fix in fixes}
        return Answer(
            verdict=decision.verdict,
            reason=decision.reason,
            errors=question.errors,
            matches=matches[:_MATCHES],
            fixes=fixes,
            alternatives=[fix for fix in offered.values() if fix.id not in shown]
            if fixes or hints.every_candidate
            else [],
            suggestions=decision.suggestions,
            systems=tuple(filter(None, [question.setup.system])),
            note=next((match for match in builtin if match.key in shown and decision.verdict != "answer"), None),
        )

    def threads(self, question: Question, view: View) -> Threads:
        records = [] if view.index.is_empty else gather(question, view)
        return Threads(records, measure(question, records, view.index) if records else {}, links_among(records))

    def thread_scores(self, question: Question, threads: Threads, hints: Hints = NO_HINTS) -> ThreadScores:
        if not threads.records:
            return ThreadScores(np.zeros(0), np.zeros(0), np.zeros(0, bool))
        same, confidence, _ = score_threads(self._model(question), threads.features, threads.links)
        is_set_aside = set_aside(question, threads.records, same, hints)
        factors = np.where(is_set_aside, _OTHER_SOURCE, 1.0)
        return ThreadScores(same * factors, confidence * factors, is_set_aside)

    def fix_table(
        self,
        question: Question,
        threads: Threads,
        scores: ThreadScores,
        view: View,
        notes: View | None = None,
        advice: list[Advice] | None = None,
    ) -> FixTable:
        # A wrapper is shared by unrelated failures, so no thread's fix is for it.
        quoted = [] if question.is_only_wrapper else quoted_candidates(threads.records, scores.same_problem, view)
        builtin = list(map(builtin_candidate, advice_for(question) if advice is None else advice))
        if notes and not question.errors:
            known = {candidate.id for candidate in builtin}
            builtin += [one for one in self._notes_by_words(question, notes) if one.id not in known]
        return fix_table(question, quoted, builtin, threads.features, view.index.rarity)

    def fix_scores(self, table: FixTable, threads: Threads, scores: ThreadScores) -> Column:
        confidences = score_fixes(self.weights.fixes, table, scores.same_problem)
        return (
            under_the_rules(table, confidences, scores, shows_the_error(threads.features))
            if table.rows
            else confidences
        )

    def _model(self, question: Question) -> ThreadModel:
        return self.weights.errors if question.causes else self.weights.plain_words

    def _notes_by_words(self, question: Question, notes: View) -> list[BuiltinCandidate]:
        threads = self.threads(question, notes)
        chances = self.thread_scores(question, threads).confidence
        candidates = []
        for row in np.argsort(-chances)[:_NOTES_BY_WORDS].tolist():
            record = threads.records[row]
            if record.fix:
                advice = Advice(
                    key=record.key, kind="builtin", title=record.title, text=record.fix.text, reach="likely"
                )
                candidates.append(builtin_candidate(advice, float(chances[row])))
        return candidates

    def _matches(
        self,
        question: Question,
        threads: Threads,
        scores: ThreadScores,
        choices: list[Choice],
        view: View,
        votes: Mapping[str, int],
    ) -> list[Match]:
        """A thread's `fix` is its best passage for this question."""
        if not threads.records:
            return []
        best = {one.candidate.row: one for one in reversed(choices) if isinstance(one.candidate, QuotedCandidate)}
        confidences = scores.confidence.tolist()
        ranks = [
            one * favour(votes.get(record.key, 0)) for one, record in zip(confidences, threads.records, strict=True)
        ]
        rows = sorted(range(len(ranks)), key=lambda row: -ranks[row])[:_MATCHES]
        rows += [row for row, choice in best.items() if choice is choices[0] and row not in rows]
        parts = reasons(
            self._model(question), threads.features, threads.links, rows, [confidences[row] for row in rows]
        )
        matches = []
        for row, own_parts in zip(rows, parts, strict=True):
            record, candidate = threads.records[row], best[row].candidate if row in best else None
            if isinstance(candidate, QuotedCandidate):
                record = replace(record, fix=candidate.passage.as_fix())
            matches.append(
                replace(
                    view.match(record),
                    confidence=confidences[row],
                    same_problem=max(float(scores.same_problem[row]), confidences[row]),
                    version_gap=_version_gap(question, record),
                    reasons=own_parts,
                )
            )
        return matches


def _raised(match: Match, confidence: float) -> Match:
    """A thread is at least as likely to solve the question as the passage that answers it."""
    if confidence <= match.confidence:
        return match
    before, after = log_odds_of(np.array([match.confidence, confidence])).tolist()
    reasons = match.reasons | {"its fix": after - before}
    return replace(match, confidence=confidence, same_problem=max(match.same_problem, confidence), reasons=reasons)


def _version_gap(question: Question, record: ThreadRecord) -> VersionGap | None:
    return next(iter(version_gaps(question.versions, record.versions)), None)


def _offered(choice: Choice, question: Question, view: View) -> OfferedFix:
    candidate = choice.candidate
    if isinstance(candidate, BuiltinCandidate):
        return offered_advice(candidate.advice, choice.confidence)
    offered = offered_in_view(candidate.record, candidate.passage, choice.confidence, view)
    return replace(
        offered, threads=choice.threads, systems=choice.systems, version_gap=_version_gap(question, candidate.record)
    )
