"""The one policy on which fixes an asker gets. It orders and vetoes, and never changes a probability."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from index.deciding.backing import backed
from index.ranking.agreement import SAME_FIX, likeness_of
from index.results import Caution, HeldFix, ScoredFix
from index.retrieval.retriever import Retrieved
from knowledge.questions.setups import setups_for, suits

MOST_FIXES = 8
_LEAST_CONFIDENCE = 0.04
_CONFIRMS = 0.1  # a thread counts as saying the same when its own passage is at least this likely
_VOTE_FACTOR, _MAX_COUNTED_VOTES, _VOTED_DOWN = 1.5, 4, -2
_NEARLY_EQUAL = 0.9  # a built-in text leads only when it is clearly likelier than the community's own


class Choice(NamedTuple):
    fix: ScoredFix
    is_vouched: bool  # a maintainer wrote it for this very question
    was_tried: bool
    votes: int

    @property
    def rank(self) -> float:
        ours = _NEARLY_EQUAL if self.fix.is_builtin else 1
        return (self.fix.confidence + self.is_vouched) * favour(self.votes) * ours


def favour(votes: int) -> float:
    return float(_VOTE_FACTOR ** max(-_MAX_COUNTED_VOTES, min(_MAX_COUNTED_VOTES, votes)))


def choose(found: Retrieved, scored: Sequence[ScoredFix], votes: Mapping[str, int]) -> list[Choice]:
    """Different fixes that suit the asker, best first. Of the texts that say the same, the likeliest stands for all."""
    question, hints = found.question, found.hints

    def has_failed(fix: ScoredFix) -> bool:
        return any(map(fix.is_named_by, hints.tried))

    least = 0 if hints.every_candidate else _LEAST_CONFIDENCE
    likely = (fix for fix in scored if fix.confidence >= least or is_vouched(found, fix) or has_failed(fix))
    fixes = list(filter(None, map(found.view.quotable, likely)))
    is_same = likeness_of(fixes, question, found.view.index.rarity) >= SAME_FIX
    is_out = is_same @ np.array(list(map(has_failed, fixes)), bool)
    choices = {}
    for place, fix in enumerate(fixes):
        setups = [] if fix.is_builtin else setups_for(fix.text)  # a built-in text is worded for the asker already
        if is_out[place] or not suits(setups, question.setup):
            continue
        alike = [fixes[other] for other in np.flatnonzero(is_same[place])]
        alike = [other for other in alike if other.confidence >= _CONFIRMS and other.kind == "thread"]
        threads = {other.key for other in alike}
        systems = fix.systems or tuple(dict.fromkeys(setup.system for setup in setups if setup.system))
        vouched = is_vouched(found, fix)
        was_tried = not vouched and bool(fix.actions) and question.tried.issuperset(fix.actions.split())
        fix = replace(backed(fix, found.view, alike), systems=systems, threads=max(len(threads), 1))
        choices[place] = Choice(fix, vouched, was_tried, votes.get(fix.key, 0))
    kept: list[int] = []
    for place in _in_order(choices):
        if not any(is_same[place, other] and not _for_other_systems(choices[place], choices[other]) for other in kept):
            kept.append(place)
    return [choices[place] for place in kept[:MOST_FIXES]]


def held_for_maintainers(found: Retrieved, scored: Sequence[ScoredFix]) -> list[HeldFix]:
    """The harmful advice that the asker might otherwise have been shown, likeliest first."""
    likely = sorted((fix for fix in scored if fix.confidence >= _CONFIRMS), key=lambda fix: -fix.confidence)
    return [HeldFix(fix, harm) for fix in likely if (harm := found.view.harm_of(fix))]


def held_back(choice: Choice, found: Retrieved, caution: Caution) -> str | None:
    """Why the fix cannot be the answer, if it cannot. Votes can take an `answer` away, but never make one."""
    fix = choice.fix
    if choice.votes <= _VOTED_DOWN:
        return "voted down"
    if choice.is_vouched:
        return None
    if choice.was_tried:
        return "already tried"
    if fix.confidence < caution.min_confidence:
        return "not sure enough"
    if fix.is_builtin:
        if fix.reach == "general" or fix.key in found.by_words:
            return "only general advice"
        is_unwanted = found.hints.unprompted and not caution.builtin_unprompted
        return "built-in fixes are not offered unasked" if is_unwanted else None
    if fix.kind == "thread" and not fix.backing:
        return "nobody stands behind it"
    if caution.marked_only and not fix.accepted:
        return "fix not marked"
    if caution.stale_before and fix.created_at and fix.created_at.date() < caution.stale_before:
        return "fix too old"
    return None


def is_vouched(found: Retrieved, fix: ScoredFix) -> bool:
    """A note on this very error, or a note or page whose heading is this very question."""
    question, record = found.question, found.by_key.get(fix.key)
    if record is None or fix.kind not in ("note", "page"):
        return False
    if not question.errors:
        asked = set(question.terms)
        return len(asked) > 1 and asked == set(record.title_terms.split())
    if fix.kind != "note" or not question.causes:
        return False
    signature = question.causes[0].found.signature
    return any(
        error.signature == signature and error.post_number <= record.first_post_number for error in record.errors
    )


def _in_order(choices: Mapping[int, Choice]) -> list[int]:
    """What was tried goes last. A mark leads its thread, so marking another post corrects the bot."""
    marks = {
        one.fix.key: one
        for one in sorted(choices.values(), key=lambda one: one.rank)
        if one.fix.accepted and not (one.fix.is_elsewhere or one.was_tried)
    }

    def order(place: int) -> tuple[bool, float, bool]:
        choice = choices[place]
        mark = marks.get(choice.fix.key, choice)
        return choice.was_tried, -min(choice.rank, mark.rank), choice is not mark

    return sorted(choices, key=order)


def _for_other_systems(one: Choice, other: Choice) -> bool:
    return bool(one.fix.systems and other.fix.systems) and set(one.fix.systems).isdisjoint(other.fix.systems)
