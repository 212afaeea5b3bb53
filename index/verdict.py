"""Whether to answer, to suggest or to keep quiet."""

from collections.abc import Mapping

from index.question import Question
from index.results import Answer, Caution, Match, Verdict

_WORTH_A_LOOK = 0.25
_MAX_SUGGESTIONS = 3
_VOTE_FACTOR = 1.5
_MAX_COUNTED_VOTES = 4


def _held_back(match: Match, question: Question, caution: Caution) -> str | None:
    """Why the match cannot be the answer, if it cannot."""
    fix = match.final_fix
    if question.is_only_wrapper:
        return "only a wrapper"
    if fix is None:
        return "no fix yet"
    if match.confidence < caution.min_confidence:
        return "not sure enough"
    if caution.marked_only and fix.kind != "accepted":
        return "fix not marked"
    written = fix.created_at or match.created_at
    if caution.stale_before and written and written.date() < caution.stale_before:
        return "fix too old"
    return None


def _reordered(matches: list[Match], votes: Mapping[str, int]) -> list[Match]:
    def standing(match: Match) -> float:
        counted = max(-_MAX_COUNTED_VOTES, min(_MAX_COUNTED_VOTES, votes.get(match.key, 0)))
        return float(match.confidence * _VOTE_FACTOR**counted)

    return sorted(matches, key=standing, reverse=True) if votes else matches


def decide(
    question: Question, matches: list[Match], caution: Caution, votes: Mapping[str, int] | None = None
) -> Answer:
    """Votes change the order. They can take an `answer` away, but never make one."""
    verdict: Verdict
    if not matches:
        return Answer(verdict="none", reason="nothing alike", errors=question.errors, matches=[])
    unvoted = _held_back(matches[0], question, caution)
    matches = _reordered(matches, votes or {})
    reason = unvoted or _held_back(matches[0], question, caution)
    if reason is None and (votes or {}).get(matches[0].key, 0) <= -_MAX_COUNTED_VOTES // 2:
        reason = "voted down"
    if reason is None:
        return Answer(verdict="answer", reason="confident", errors=question.errors, matches=matches)
    likely = [match for match in matches if max(match.same_problem, match.confidence) >= _WORTH_A_LOOK]
    suggestions = [] if question.is_only_wrapper else likely[:_MAX_SUGGESTIONS]
    verdict = "maybe" if suggestions else "none"
    if not suggestions and not question.is_only_wrapper:
        reason = "nothing alike"
    return Answer(verdict=verdict, reason=reason, errors=question.errors, matches=matches, suggestions=suggestions)
