"""Reasons not to be sure of a likely fix, which the fitted ranker is too coarse to see."""

import re
from collections.abc import Sequence

from index.deciding.vouching import rests_on_signature
from index.ranking.substance import stands_alone
from index.results import ScoredFix
from index.retrieval.retriever import Retrieved
from index.retrieval.thread_scoring import shows_the_error
from knowledge.fixes import Fix

# How likely another thread's different fix must be. A built-in text gives way sooner, since it knows no project.
_RIVAL_OF_BUILTIN, _RIVAL_OF_QUOTE, _RIVAL_OF_AGREED = 0.3, 0.5, 0.6
_NUMBER = re.compile(r"(?<![\w.:/#-])\d{2,}(?![\w:/]|\.\d)")


def doubt_about(fix: ScoredFix, agreeing: int, others: Sequence[ScoredFix], found: Retrieved) -> str | None:
    """`agreeing` counts the sources that give this fix, and `others` are the fixes that say something else."""
    if fix.picked or fix.kind not in ("thread", "builtin", "package"):
        return None
    if rests_on_signature(found, fix):
        return "generic error"
    if fix.backing == "moderator":
        return None
    if not stands_alone(fix):
        return "the quote needs its thread"
    if has_their_numbers(fix, found):
        return "the quote is for other values"
    # It mostly tells of their own setup. A young archive has too little else to be choosy.
    if "by_asker" in fix.traits and not fix.accepted and agreeing < 2 and not found.view.index.rarity.is_young:
        return "only its own asker tried it"
    if fix.is_builtin:
        is_rivalled = _best_rival(fix, others, found) >= (_RIVAL_OF_AGREED if agreeing else _RIVAL_OF_BUILTIN)
        return "this community's threads ended otherwise" if is_rivalled else None
    return "it has several causes" if agreeing < 2 and _best_rival(fix, others, found) >= _RIVAL_OF_QUOTE else None


def _best_rival(fix: ScoredFix, others: Sequence[ScoredFix], found: Retrieved) -> float:
    """Of the fixes in other threads that show the asked error."""
    if not (found.records and found.question.causes):
        return 0.0
    showing = {
        record.key for record, shows in zip(found.records, shows_the_error(found.features), strict=True) if shows
    }
    rivals = (other for other in others if other.kind == "thread" and other.key in showing - {fix.key})
    return max((other.confidence for other in rivals if not other.is_elsewhere), default=0.0)


def has_their_numbers(fix: Fix, found: Retrieved) -> bool:
    """It works with a size or a count from its own thread's error, and the asker's error has another."""
    record, causes = found.by_key.get(fix.key), found.question.causes
    if fix.kind != "thread" or record is None or not causes:
        return False
    asked = causes[0].found
    theirs = (error.text for error in record.errors if error.signature == asked.signature)
    differing = {number for text in theirs for number in _NUMBER.findall(text)} - set(_NUMBER.findall(asked.message))
    return not differing.isdisjoint(_NUMBER.findall(fix.text))
