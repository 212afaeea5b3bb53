"""Whether a quote means anything to someone who has not read its thread."""

import re
from functools import cache

from knowledge.fixes import Fix
from knowledge.text.terms import terms_of

# News, thanks, promises and a forum's notices are made of these words, and so is advice that names nothing.
_EMPTY_WORDS = (
    "fix fixed done merge close resolve verify solve solved work working now should issue problem bug error already "
    "confirm think believe sure reopen not no ticket seem look like probably pr patch push commit good great ok okay "
    "help helpful helping much lot everyone everybody all guys yes yeah yep right correct indeed exactly finally "
    "perfect perfectly fine well awesome sorry bad mistake fault nevermind never mind got get figured found out "
    "solution answer reply response suggestion advice tip hint support quick time asap soon shortly today tomorrow "
    "next week will going try trying tried again remove removing completely change use using thing way one same above "
    "below instead post topic thread existing split new moved see let know check report reporting back able managed "
    "myself worked charm trick cheers appreciate need maybe might first still after before really actually"
    " covered part duplicate related similar"
)
_POINTS_SOMEWHERE = frozenset({"_pull", "_commit", "_ref", "_link", "_block", "_code", "_version", "command"})
_PUTS_OFF = frozenset({"promises", "later", "me_too", "nudge", "cannot_reproduce", "cannot_help", "abandoned"})
_TELLS = frozenset({"advises", "commands", "remedy", "found", "own_fault", "shipped", "explains", "harmless", "cured"})
_NOTICE = re.compile(r"posts? (?:was|were) (?:merged into an existing|split to a new) topic", re.IGNORECASE)
_ANNOUNCES_IN_VAIN = re.compile(r"\b(?:following|this|these)(?: \w+)?:(?:\s*(?:\Z|…)|\n\n(?=I ))")
_CITED_LINE = re.compile(r"^[|>] .*[^|\n]$", re.MULTILINE)


@cache
def _empty_terms() -> frozenset[str]:
    return frozenset(terms_of(_EMPTY_WORDS))


def says_something(fix: Fix) -> bool:
    """An asker may mark their own thanks, so only a moderator's word is taken without a look."""
    if fix.kind != "thread" or fix.is_change or fix.backing == "moderator":
        return True
    if _NOTICE.search(fix.text) or ("```" not in fix.text and _is_mostly_cited(fix.text)):
        return False
    if fix.actions or fix.points_to or "://" in fix.text or not _POINTS_SOMEWHERE.isdisjoint(fix.traits):
        return True
    if not fix.accepted and not _PUTS_OFF.isdisjoint(fix.traits) and _TELLS.isdisjoint(fix.traits):
        return False
    return not _empty_terms().issuperset(fix.terms.split())


def _is_mostly_cited(text: str) -> bool:
    """A mail that repeats the question."""
    return sum(map(len, _CITED_LINE.findall(text))) > 0.8 * len(text)


def stands_alone(fix: Fix) -> bool:
    """False where the point is elsewhere: behind a bare link, or in something that it announces and does not hold."""
    if fix.kind != "thread" or fix.is_change:
        return True
    is_bare_link = "://" in fix.text and _empty_terms().issuperset(fix.terms.split())
    is_followed = fix.follow_up is not None or "shipped" in fix.traits or (fix.accepted and fix.points_to is not None)
    return not _ANNOUNCES_IN_VAIN.search(fix.text) and (is_followed or not is_bare_link)
