"""Whether to answer, to suggest or to keep quiet."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from index.extract.question import Question
from index.ranking.candidates import BuiltinCandidate
from index.ranking.choosing import Choice, favour
from index.results import Caution, Hints, Match, Verdict

# Things to try are shown when the first is this likely. About half of such replies then hold the remedy.
WORTH_READING = 0.18
_WORTH_READING_IN_WORDS = 0.1  # for a question with no error, where the choice is between a quote and a link
WORTH_TRYING, _BESIDE_THE_BEST = 0.07, 0.1
SHOWN_FIXES, SHOWN_CHARACTERS = 3, 1200
_WORTH_A_LOOK = 0.15  # from here on, about half of the threads were judged the same or related
# A broad question in plain words spreads its probability over the many threads that fit it.
_WORTH_A_LOOK_IN_WORDS, _WORTH_QUOTING_IN_WORDS = 0.05, 0.08
_MAX_SUGGESTIONS = 3
_VOTED_DOWN = -2


class Decision(NamedTuple):
    verdict: Verdict
    reason: str
    shown: list[Choice]
    suggestions: list[Match]


def _held_back(choice: Choice, question: Question, caution: Caution, hints: Hints) -> str | None:
    """Why the fix cannot be the answer, if it cannot."""
    candidate = choice.candidate
    if choice.votes <= _VOTED_DOWN:
        return "voted down"
    if choice.is_vouched:
        return None
    if choice.was_tried:
        return "already tried"
    if choice.confidence < caution.min_confidence:
        return "not sure enough"
    if isinstance(candidate, BuiltinCandidate):
        if candidate.advice.reach == "general" or candidate.by_words:
            return "only general advice"
        return "built-in fixes are not offered unasked" if hints.unprompted and not caution.builtin_unprompted else None
    if caution.marked_only and not candidate.passage.accepted:
        return "fix not marked"
    written = candidate.passage.created_at or candidate.record.created_at
    if caution.stale_before and written and written.date() < caution.stale_before:
        return "fix too old"
    return None


def _suggestions(question: Question, matches: Sequence[Match], votes: Mapping[str, int]) -> list[Match]:
    """The same problem with no fix is worth more to the asker than a fix for what is probably another."""
    least = _WORTH_A_LOOK if question.errors or not question.terms else _WORTH_A_LOOK_IN_WORDS
    likely = [match for match in matches if match.same_problem >= least]
    likely.sort(key=lambda match: -(match.same_problem + match.confidence) * favour(votes.get(match.key, 0)))
    return likely[:_MAX_SUGGESTIONS]


def _things_to_try(question: Question, choices: Sequence[Choice], matches: Sequence[Match]) -> list[Choice]:
    if not question.errors:
        # With no error to tie it to, a passage is only as relevant as its thread.
        fitting = {match.key for match in matches if match.same_problem >= _WORTH_QUOTING_IN_WORDS}
        choices = [
            one
            for one in choices
            if one.key in fitting or one.is_vouched or isinstance(one.candidate, BuiltinCandidate)
        ]
    least = WORTH_READING if question.errors else _WORTH_READING_IN_WORDS
    fresh = [choice for choice in choices if not choice.was_tried]
    if not any(choice.confidence >= least or choice.is_vouched for choice in fresh):
        return []
    least = max(WORTH_TRYING, _BESIDE_THE_BEST * max(choice.confidence for choice in fresh))
    return [choice for choice in choices if choice.confidence >= least or choice.is_vouched]


def decide(
    question: Question,
    choices: Sequence[Choice],
    matches: Sequence[Match],
    caution: Caution,
    hints: Hints,
    votes: Mapping[str, int],
) -> Decision:
    """Votes change the order. They can take an `answer` away, but never make one."""
    reason = _held_back(choices[0], question, caution, hints) if choices else "no fix yet"
    if reason is None:
        return Decision("answer", "confident", [choices[0]], [])
    if shown := _things_to_try(question, choices, matches):
        return Decision("maybe", reason, shown, [])
    if question.is_only_wrapper:
        return Decision("none", "only a wrapper", [], [])
    if suggestions := _suggestions(question, matches, votes):
        return Decision("maybe", reason, [], suggestions)
    return Decision("none", "nothing alike", [], [])
