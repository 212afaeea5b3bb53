"""The one answering service, under every front end."""

from collections.abc import Callable
from datetime import datetime
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from bot.archive import Archive
from bot.screening import Screen
from index.question import Question, read_question
from index.results import Answer, Caution, Match
from index.search import find_matches, find_note
from index.snapshot import Audiences, Snapshot
from index.verdict import decide
from knowledge.sqlite import DamagedError
from knowledge.starter import starter_threads

Found = TypeVar("Found")


class Status(Struct, frozen=True, kw_only=True):
    threads: int
    with_error: int
    accepted_fixes: int
    inferred_fixes: int
    builtin_notes: int
    waiting: int  # changes in the store that the index does not have yet
    model: str
    indexed_at: datetime


class Answerer:
    """Safe to share between threads. Every method uses the CPU, so call it off the event loop.

    `audiences` names the private channels whose threads the asker may see; None means all, for the operator.
    """

    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        rules = archive.settings.answers
        self.caution = Caution(
            min_confidence=rules.caution, stale_before=rules.stale_before, marked_only=rules.marked_only
        )

    def ask(self, text: str, audiences: Audiences = ()) -> Answer:
        """Answers a paste or a question in plain words. Raises TooLargeError past 20 MB."""
        question = read_question(text, self.archive.encoder)
        index = self.archive.index()
        if index.is_empty:
            return decide(question, self._from_notes(lambda notes: find_matches(question, notes)), self.caution)
        try:
            matches = self._matches(question, index, audiences)
        except DamagedError:
            self.archive.rebuild()
            matches = self._matches(question, self.archive.index(), audiences)
        votes = self.archive.store.votes.tally(question.errors[0].signature) if question.errors else {}
        answer = decide(question, matches, self.caution, votes)
        if answer.verdict == "answer":
            return answer
        return replace(answer, note=self._from_notes(lambda notes: find_note(question, notes)))

    def search(self, words: str, audiences: Audiences = ()) -> list[Match]:
        """The ten threads nearest to some words, solved or not."""
        return sorted(self.ask(words, audiences).matches, key=lambda match: -match.same_problem)

    def titles(self, typed: str, audiences: Audiences = (), limit: int = 25) -> list[str]:
        """Titles that complete what has been typed so far."""
        index, spare = self.archive.index(), 4 * limit  # some are private, and some are namesakes
        if index.is_empty:
            cards = self._from_notes(lambda notes: notes.titled(typed, audiences, spare))
        else:
            screen = Screen(self.archive.store, index, audiences)
            cards = [card for card in index.titled(typed, audiences, spare) if screen.shows(card)]
        return list(dict.fromkeys(card.title for card in cards))[:limit]

    def lookup(self, key: str, audiences: Audiences = ()) -> Match | None:
        """One thread as it stands now, with no confidence, for a button that was made earlier."""
        index = self.archive.index()
        if match := index.lookup(key, audiences):
            return Screen(self.archive.store, index, audiences).passed(match)
        return self._from_notes(lambda notes: notes.lookup(key, audiences))

    def status(self) -> Status:
        index = self.archive.index()
        counts = index.counts()
        return Status(
            threads=counts.threads,
            with_error=counts.with_error,
            accepted_fixes=counts.accepted,
            inferred_fixes=counts.inferred,
            builtin_notes=len(starter_threads()),
            waiting=self.archive.store.threads.count_changes(index.revision),
            model=self.archive.settings.model.name,
            indexed_at=index.written_at,
        )

    def _matches(self, question: Question, index: Snapshot, audiences: Audiences) -> list[Match]:
        matches = find_matches(question, index, audiences)
        return list(filter(None, map(Screen(self.archive.store, index, audiences).passed, matches)))

    def _from_notes(self, read: Callable[[Snapshot], Found]) -> Found:
        try:
            return read(self.archive.notes())
        except DamagedError:
            self.archive.discard_notes()
            return read(self.archive.notes())
