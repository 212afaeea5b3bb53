"""Fixes in the form that a reply offers them."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from index.results import ScoredFix
from index.storage.view import View
from knowledge.fixes.quoting.quotes import cut, quote_of

SHOWN_FIXES, SHOWN_CHARACTERS = 3, 1200
_CHANGE_LINK = re.compile(r"https?://[^\s)>]+/(?:pull|issues)/\d+")
_CHANGES_LOOKED_UP = 3
_MOST_OF_SEVERAL, _LEAST_ROOM = 600, 150


def offered(fix: ScoredFix, view: View) -> ScoredFix:
    """With what became of the pull request that it names, and the fix of a thread that a marked post points to."""
    followed = view.followed(fix) if fix.accepted else None
    if followed and followed.leads_to:
        fix = replace(fix, leads_to=_with_change(ScoredFix.of(followed.leads_to, fix.confidence), view))
    return _with_change(fix, view)


def _with_change(fix: ScoredFix, view: View) -> ScoredFix:
    said = fix.text + (f" {fix.follow_up.text}" if fix.follow_up else "") if fix.kind == "thread" else ""
    said = fix.thread_url or "" if fix.is_change else said
    changes = (view.change_named(url) for url in _CHANGE_LINK.findall(said)[:_CHANGES_LOOKED_UP])
    return replace(fix, change=next(filter(None, changes), ""))


def within_a_screen(fixes: Iterable[ScoredFix]) -> list[ScoredFix]:
    """As many as a reply holds. Of several, a long one is quoted more briefly, so that the others have room."""
    fixes = list(fixes)
    shown: list[ScoredFix] = []
    places, room = SHOWN_FIXES, SHOWN_CHARACTERS
    for fix in fixes:
        is_whole = fix.picked and not shown  # the model chose where it begins and ends
        if (
            len(fixes) > 1
            and not is_whole
            and len(fix.whole_text) > min(room, _MOST_OF_SEVERAL)
            and fix.kind == "thread"
        ):
            fix = _briefer(fix, min(room, _MOST_OF_SEVERAL))
        if not shown and len(fix.whole_text) > room:
            fix = replace(fix, text=cut(fix.text, room - len(fix.change) - 2), shortened=True)
        if not places or len(fix.whole_text) > room:
            continue
        places, room = places - 1, room - len(fix.whole_text)
        if fix.leads_to:
            linked = _briefer(fix.leads_to, room)
            fits = places and len(linked.whole_text) <= room
            fix = replace(fix, leads_to=linked if fits else None)
            places, room = (places - 1, room - len(linked.whole_text)) if fits else (places, room)
        shown.append(fix)
    return shown


def _briefer(fix: ScoredFix, room: int) -> ScoredFix:
    room -= len(fix.whole_text) - len(fix.text)
    if len(fix.text) <= room or room < _LEAST_ROOM:
        return fix
    text = quote_of(fix.text, room)
    return replace(fix, text=text, shortened=fix.shortened or text != fix.text)
