"""The archive's and the chat's errors, grouped by cause."""

import hashlib
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from bot.archive import Archive
from bot.screening import Screen
from index.cards import Card, CardError
from index.results import Match
from index.snapshot import Audiences

# A doubtful guess at a fix must not keep an error off the list of those with none.
_LIKELY = 0.5


class Sighting(NamedTuple):
    at: datetime | None
    thread_key: str | None  # None for a question in a chat


@dataclass(slots=True)
class Cause:
    id: str
    error: str  # in its shortest wording, which has the least of one machine's paths and prefixes
    tool: str | None = None
    sightings: list[Sighting] = field(default_factory=list)
    fixed_in: str | None = None  # the key of the thread with the best fix
    _fix_rank: tuple[float, ...] = ()

    def describe(self, error: str, tool: str | None) -> None:
        self.tool = self.tool or tool
        self.error = min(self.error, error, key=len)

    def offer_fix(self, thread: Card | Match, *, opens_with_it: bool) -> None:
        """A maintainer's own fix comes first, then a thread about this very error, the surest and the newest."""
        if thread.fix:
            rank = (thread.kind == "note", opens_with_it, thread.fix.probability, _timestamp(thread.created_at))
            if rank > self._fix_rank:
                self.fixed_in, self._fix_rank = thread.key, rank


def cause_id(signature: str) -> str:
    """Stands for a signature in addresses and JSON, where its text does not belong."""
    return hashlib.sha256(signature.encode(errors="replace")).hexdigest()[:12]


def gather_causes(archive: Archive, audiences: Audiences) -> dict[str, Cause]:
    """By id. Only what `audiences` may see is counted, quoted or offered as a fix."""
    causes: dict[str, Cause] = {}

    def cause_of(signature: str, error: str) -> Cause:
        key = cause_id(signature)
        return causes.get(key) or causes.setdefault(key, Cause(key, error))

    index = archive.index()
    screen = Screen(archive.store, index, audiences)
    for card in filter(None, map(screen.standing, index.cards())):
        for error in _reported(card):
            cause, opens = cause_of(error.signature, error.text), error.post_number <= card.first_post_number
            cause.describe(error.text, error.tool)
            if card.kind != "note":
                cause.sightings.append(
                    Sighting(card.created_at if opens else _posted_at(archive, card, error), card.key)
                )
            if _is_cured(card, error):
                cause.offer_fix(card, opens_with_it=opens)

    answered: set[tuple[str, str]] = set()
    query = """SELECT asked_at, audience, signature, error, verdict, thread_key FROM questions
               WHERE signature IS NOT NULL AND error IS NOT NULL"""
    for asked_at, audience, signature, text, verdict, thread_key in archive.store.database.rows(query):
        if audience is None or audiences is None or audience in audiences:
            cause, at = cause_of(signature, text), datetime.fromisoformat(asked_at)
            cause.describe(text, None)
            cause.sightings.append(Sighting(at, None))
            if verdict == "answer" and thread_key:
                answered.add((cause.id, thread_key))
    for key, thread_key in answered:
        indexed = index.lookup(thread_key, audiences)
        if match := screen.passed(indexed) if indexed else archive.notes().lookup(thread_key):
            causes[key].offer_fix(match, opens_with_it=False)
    return causes


def _reported(card: Card) -> list[CardError]:
    """Each post's first cause. A title counts only where no post holds an error, since it is a paraphrase."""
    causes = [error for error in card.errors if error.place == 0 and (error.role == "cause" or card.kind == "note")]
    return [error for error in causes if error.post_number] or causes


def _posted_at(archive: Archive, card: Card, error: CardError) -> datetime | None:
    """An error that is on the rise often shows as new replies to an old thread."""
    thread = archive.store.threads.get(card.key)
    post = thread.post(error.post_number) if thread else None
    return (post.created_at if post else None) or card.created_at


def _is_cured(card: Card, error: CardError) -> bool:
    """A fix is for the asker's trouble, and not for an error that turns up after it."""
    if card.fix is None or card.fix.probability < _LIKELY:
        return False
    return error.by_asker and error.post_number <= card.fix.post_number


def _timestamp(moment: datetime | None) -> float:
    return moment.timestamp() if moment else 0.0
