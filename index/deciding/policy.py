"""The one policy on which fixes an asker gets. It orders and vetoes, and never changes a probability."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from index.deciding.backing import backed
from index.deciding.doubts import doubt_about, has_their_numbers
from index.deciding.vouching import is_vouched, rests_on_signature
from index.ranking.agreement import SAME_FIX, likeness_of
from index.results import Caution, HeldFix, ScoredFix
from index.retrieval.retriever import Retrieved
from index.storage.view import View
from knowledge.fixes.reception import VOTED_DOWN, Reception
from knowledge.questions.setups import setups_for, suits

MOST_FIXES = 8
_LEAST_CONFIDENCE = 0.04
_CONFIRMS = 0.1  # a thread counts as saying the same when its own passage is at least this likely
_FOR_OTHER_VALUES = 0.25
_READ_OF_A_POST = 20_000
_VOTE_FACTOR, _MAX_COUNTED_VOTES = 1.5, 4
_NEARLY_EQUAL = 0.9  # a built-in text leads only when it is clearly likelier than the community's own


class Choice(NamedTuple):
    fix: ScoredFix
    is_vouched: bool  # a maintainer wrote it for this very question
    was_tried: bool
    votes: int
    agreeing: int = 0  # how many threads say the same. For a quote, a built-in text counts as one
    is_for_others: bool = False  # it is worked out for another asker's values
    of_thread: float | None = None  # for a mark: the confidence of its thread's likeliest passage

    @property
    def standing(self) -> float:
        return self.of_thread or self.fix.confidence

    @property
    def rank(self) -> float:
        ours = _NEARLY_EQUAL if self.fix.is_builtin else 1
        theirs = _FOR_OTHER_VALUES if self.is_for_others else 1
        return (self.standing + self.is_vouched) * favour(self.votes) * ours * theirs


def favour(votes: int) -> float:
    return float(_VOTE_FACTOR ** max(-_MAX_COUNTED_VOTES, min(_MAX_COUNTED_VOTES, votes)))


def choose(found: Retrieved, scored: Sequence[ScoredFix], votes: Reception) -> list[Choice]:
    """Different fixes that suit the asker, best first. Of the texts that say the same, the likeliest stands for all."""
    question, hints = found.question, found.hints

    def has_failed(fix: ScoredFix) -> bool:
        return any(map(fix.is_named_by, hints.tried)) or votes.vetoes(fix)

    least = 0 if hints.every_candidate else _LEAST_CONFIDENCE
    likely_threads = {fix.key for fix in scored if fix.confidence >= least}
    likely = (
        fix
        for fix in scored
        if fix.confidence >= least
        or (fix.accepted and fix.key in likely_threads)
        or is_vouched(found, fix)
        or has_failed(fix)
    )
    fixes = list(filter(None, map(found.view.quotable, likely)))
    is_same = likeness_of(fixes, question, found.view.index.rarity) >= SAME_FIX
    is_out = is_same @ np.array(list(map(has_failed, fixes)), bool)
    choices = {}
    for place, fix in enumerate(fixes):
        setups = [] if fix.is_builtin else setups_for(fix.text)  # a built-in text is worded for the asker already
        vouched = is_vouched(found, fix)
        is_reinstated = vouched and not (hints.tried or has_failed(fix))  # it is only like one that was taken out
        if fix.vetoed or (is_out[place] and not is_reinstated) or not suits(setups, question.setup):
            continue
        alike = [fixes[other] for other in np.flatnonzero(is_same[place])]
        alike = [other for other in alike if other.confidence >= _CONFIRMS]
        is_ours_too = not fix.is_builtin and any(other.is_builtin for other in alike)
        alike = [other for other in alike if other.kind == "thread"]
        threads = {other.key for other in alike}
        systems = fix.systems or tuple(dict.fromkeys(setup.system for setup in setups if setup.system))
        was_tried = not (vouched or fix.picked) and bool(fix.actions) and question.tried.issuperset(fix.actions.split())
        fix = replace(backed(fix, found.view, alike), systems=systems, threads=max(len(threads), 1))
        choices[place] = Choice(
            fix,
            vouched,
            was_tried,
            votes.of(fix),
            len(threads) + is_ours_too,
            not fix.picked and has_their_numbers(fix, found),
        )
    choices = _with_marks_leading(choices)
    kept: list[int] = []
    for place in _in_order(choices):
        alike_before = (choices[other] for other in kept if is_same[place, other])
        if not any(_stands_for(other, choices[place]) for other in alike_before):
            kept.append(place)
    return [choices[place] for place in kept[:MOST_FIXES]]


def held_for_maintainers(found: Retrieved, scored: Sequence[ScoredFix]) -> list[HeldFix]:
    """The harmful advice that the asker might otherwise have been shown, likeliest first."""
    likely = sorted(
        (fix for fix in scored if fix.confidence >= _CONFIRMS and fix.kind != "generated"),
        key=lambda fix: -fix.confidence,
    )
    return [HeldFix(fix, harm) for fix in likely if (harm := found.view.harm_of(fix))]


def held_back(choices: Sequence[Choice], found: Retrieved, caution: Caution) -> str | None:
    """Why the first cannot be the answer, if it cannot. Votes can take an `answer` away, but never make one."""
    choice, fix = choices[0], choices[0].fix
    if choice.votes <= VOTED_DOWN:
        return "voted down"
    if fix.kind == "note" and rests_on_signature(found, fix):
        return "generic error"
    if choice.is_vouched:
        return None
    if choice.was_tried:
        return "already tried"
    is_settled = "approved" in fix.traits and not fix.is_elsewhere  # a moderator said which post is the thread's fix
    if (choice.standing if is_settled else fix.confidence) < caution.min_confidence:
        return "not sure enough"
    if doubt := doubt_about(
        fix, choice.agreeing, [other.fix for other in choices[1:] if other.votes > VOTED_DOWN], found
    ):
        return doubt
    if fix.is_builtin:
        if fix.reach == "general" or (fix.key in found.by_words and not fix.picked):
            return "only general advice"
        if fix.reach == "familiar":
            return "the asker has probably seen this advice"
        is_unwanted = found.hints.unprompted and not caution.builtin_unprompted
        return "built-in fixes are not offered unasked" if is_unwanted else None
    if (fix.kind == "thread" and not fix.backing) or (fix.kind == "generated" and not caution.trusts_generated):
        return "nobody stands behind it"
    if _has_harm_beside_it(fix, found.view):
        return "its post holds harmful advice"
    if caution.marked_only and not fix.accepted:
        return "fix not marked"
    if caution.stale_before and fix.created_at and fix.created_at.date() < caution.stale_before:
        return "fix too old"
    return None


def _has_harm_beside_it(fix: ScoredFix, view: View) -> bool:
    """An answer vouches for the post that it links, and not only for the words that it quotes."""
    thread = view.thread(fix.key) if fix.kind == "thread" and fix.shortened else None
    post = thread.post(fix.post_number) if thread else None
    return post is not None and view.harm_of(replace(fix, text=post.body[:_READ_OF_A_POST])) is not None


def _with_marks_leading(choices: Mapping[int, Choice]) -> dict[int, Choice]:
    """A mark takes the place of its thread's likeliest passage, so marking another post corrects the bot."""
    likeliest: dict[str, float] = {}
    marks: dict[str, int] = {}
    for place, one in sorted(choices.items(), key=lambda pair: pair[1].fix.confidence):
        likeliest[one.fix.key] = one.fix.confidence
        is_for_this = "approved" in one.fix.traits or not one.fix.is_elsewhere
        if one.fix.accepted and is_for_this and not one.was_tried and one.votes > VOTED_DOWN:
            marks[one.fix.key] = place
    leading = {place: choices[place]._replace(of_thread=likeliest[key]) for key, place in marks.items()}
    return {**choices, **leading}


def _in_order(choices: Mapping[int, Choice]) -> list[int]:
    """A maintainer's note goes first, and what was tried last. No passage passes the mark of its thread."""
    marks = {one.fix.key: one for one in choices.values() if one.of_thread is not None}

    def order(place: int) -> tuple[bool, bool, float, bool, bool]:
        choice = choices[place]
        mark = marks.get(choice.fix.key, choice)
        leads = choice.is_vouched and choice.votes > VOTED_DOWN
        is_unbacked = choice.fix.picked and not (
            choice.fix.backing or choice.fix.is_builtin
        )  # a model often gives several the same certainty
        return choice.was_tried, not leads, -min(choice.rank, mark.rank), choice is not mark, is_unbacked

    return sorted(choices, key=order)


def _stands_for(one: Choice, other: Choice) -> bool:
    """Of two that say the same. A moderator's mark stays, or another post would speak for its thread."""
    if other.of_thread is not None and "approved" in other.fix.traits and not one.fix.accepted:
        return False
    return not _for_other_systems(one, other)


def _for_other_systems(one: Choice, other: Choice) -> bool:
    return bool(one.fix.systems and other.fix.systems) and set(one.fix.systems).isdisjoint(other.fix.systems)
