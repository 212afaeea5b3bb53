"""The one answering service, under every front end."""

from collections.abc import Collection
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from bot.archive import Archive
from index.question import read_question
from index.results import Answer, Caution, Match
from index.search import find_matches, find_note
from index.snapshot import Snapshot
from index.verdict import decide
from knowledge.sqlite import DamagedError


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

    def ask(self, text: str, audiences: Collection[str] | None = ()) -> Answer:
        """Answers a paste or a question in plain words. Raises TooLargeError past 20 MB."""
        question = read_question(text, self.archive.encoder)
        index = self.archive.index()
        if index.is_empty:
            return decide(question, find_matches(question, self.archive.notes()), self.caution)
        try:
            matches = find_matches(question, index, audiences)
        except DamagedError:
            self.archive.rebuild()
            matches = find_matches(question, self.archive.index(), audiences)
        store = self.archive.store
        # The index lags the store while a long import holds it, and a deleted thread must not wait for that.
        removed = store.threads.removed_among([match.key for match in matches])
        matches = [match for match in matches if match.key not in removed]
        votes = store.votes.tally(question.errors[0].signature) if question.errors else {}
        answer = decide(question, matches, self.caution, votes)
        if answer.verdict == "answer":
            return answer
        return replace(answer, note=find_note(question, self.archive.notes()))

    def search(self, words: str, audiences: Collection[str] | None = ()) -> list[Match]:
        """The ten threads nearest to some words, solved or not."""
        return sorted(self.ask(words, audiences).matches, key=lambda match: -match.same_problem)

    def titles(self, typed: str, audiences: Collection[str] | None = (), limit: int = 25) -> list[str]:
        """Titles that complete what has been typed so far."""
        return self._searched_index().titles(typed, audiences, limit)

    def lookup(self, key: str, audiences: Collection[str] | None = ()) -> Match | None:
        """One thread as it stands now, with no confidence, for a button that was made earlier."""
        if self.archive.store.threads.removed_among([key]):
            return None
        return self.archive.index().lookup(key, audiences) or self.archive.notes().lookup(key, audiences)

    def status(self) -> Status:
        index = self.archive.index()
        counts = index.counts()
        return Status(
            threads=counts.threads,
            with_error=counts.with_error,
            accepted_fixes=counts.accepted,
            inferred_fixes=counts.inferred,
            builtin_notes=self.archive.notes().counts().threads,
            waiting=self.archive.store.threads.count_changes(index.revision),
            model=self.archive.settings.model.name,
            indexed_at=index.written_at,
        )

    def _searched_index(self) -> Snapshot:
        index = self.archive.index()
        return self.archive.notes() if index.is_empty else index
