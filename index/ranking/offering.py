"""Fixes in the form that a reply offers them."""

import re
from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace

from index.extract.records import ThreadRecord
from index.ranking.candidates import passage_id, passages_in
from index.ranking.verdict import SHOWN_CHARACTERS, SHOWN_FIXES
from index.results import FixKind, Match, OfferedFix
from index.storage.view import View
from index.weights import log_odds_of
from knowledge.advice import Advice
from knowledge.fixes import Fix, Passage
from knowledge.fixes.quoting.quotes import cut, quote_of
from knowledge.text.addresses import address_key
from knowledge.threads import Thread

_KINDS: dict[str, FixKind] = {"note": "note", "page": "page", "builtin": "builtin"}
_CHANGE_LINK = re.compile(r"https?://[^\s)>]+/(?:pull|issues)/\d+")
_CHANGES_LOOKED_UP = 3
_MOST_OF_SEVERAL, _LEAST_ROOM = 600, 150


def offered_passage(source: ThreadRecord | Thread | Match, passage: Passage, confidence: float = 0.0) -> OfferedFix:
    return OfferedFix(
        id=passage_id(source.key, passage),
        key=source.key,
        kind=_KINDS.get(source.kind, "thread"),
        text=passage.text,
        confidence=confidence,
        title=source.title,
        url=passage.url or source.url,
        thread_url=source.url,
        post_number=passage.post_number,
        author=passage.author,
        created_at=passage.created_at or source.created_at,
        licence=passage.licence,
        audience=source.audience,
        accepted=passage.accepted,
        is_change=source.kind == "change",
        shortened=passage.shortened,
        follow_up=passage.follow_up,
    )


def offered_from(match: Match) -> OfferedFix | None:
    """A thread's own fix, whatever the question."""
    if match.fix is None or (fix := match.final_fix) is None:
        return None
    offered = offered_passage(match, Passage.of(fix), match.confidence)
    return replace(offered, accepted=match.fix.kind == fix.kind == "accepted", version_gap=match.version_gap)


def offered_in_view(record: ThreadRecord, passage: Passage, confidence: float, view: View) -> OfferedFix:
    """With what became of the pull request that it names, and the fix of a thread that a marked post points to."""
    offered = _with_change(offered_passage(record, passage, confidence), view)
    if passage.accepted and passage.points_to and (other := view.record(address_key(passage.points_to))):
        target = view.followed(other.fix)
        if target and (target.leads_to or not target.points_to):
            linked = offered_passage(other, Passage.of(target.leads_to or target), confidence)
            return replace(offered, leads_to=_with_change(linked, view))
    return offered


def _with_change(fix: OfferedFix, view: View) -> OfferedFix:
    said = fix.text + (f" {fix.follow_up.text}" if fix.follow_up else "") if fix.kind == "thread" else ""
    said = fix.thread_url or "" if fix.is_change else said
    changes = (view.change_named(url) for url in _CHANGE_LINK.findall(said)[:_CHANGES_LOOKED_UP])
    return replace(fix, change=next(filter(None, changes), ""))


def offered_again(fix_id: str, view: View) -> OfferedFix | None:
    record = view.record(fix_id.rpartition(" ")[0])
    for recorded in passages_in(record) if record else ():
        if record and passage_id(record.key, recorded.passage) == fix_id:
            return offered_in_view(record, recorded.passage, 0.0, view)
    return None


def offered_advice(advice: Advice, confidence: float = 0.0) -> OfferedFix:
    return OfferedFix(
        id=advice.key,
        key=advice.key,
        kind=advice.kind,
        text=advice.text,
        confidence=confidence,
        title=advice.title,
        systems=advice.systems,
    )


def advice_match(advice: Advice, confidence: float) -> Match:
    """As the released JSON has it: a match of the kind `builtin`, whose second post is the fix."""
    fix = Fix(post_number=2, text=advice.text, kind="accepted", probability=1.0)
    return Match(
        key=advice.key,
        title=advice.title,
        url=None,
        kind="builtin",
        confidence=confidence,
        same_problem=confidence,
        reasons={"built in": float(log_odds_of(np.array(confidence)))},
        fix=fix,
    )


def within_a_screen(fixes: Iterable[OfferedFix]) -> list[OfferedFix]:
    """As many as a reply holds. Of several, a long one is quoted more briefly, so that the others have room."""
    fixes = list(fixes)
    shown: list[OfferedFix] = []
    places, room = SHOWN_FIXES, SHOWN_CHARACTERS
    for fix in fixes:
        if len(fixes) > 1 and len(fix.whole_text) > min(room, _MOST_OF_SEVERAL) and fix.kind == "thread":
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


def _briefer(fix: OfferedFix, room: int) -> OfferedFix:
    room -= len(fix.whole_text) - len(fix.text)
    if len(fix.text) <= room or room < _LEAST_ROOM:
        return fix
    text = quote_of(fix.text, room)
    return replace(fix, text=text, shortened=fix.shortened or text != fix.text)
