"""The one answering service, under every front end."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from bot.core.archive import Archive
from bot.core.visibility import LiveView
from index.extract.question import Question, read_question
from index.ranking.candidates import advice_for
from index.ranking.offering import offered_advice, offered_again, offered_from
from index.results import NO_HINTS, Answer, Caution, Hints, Match, OfferedFix
from index.retrieval.misreading import corrected
from index.storage.snapshot import Snapshot
from index.storage.view import View
from knowledge.errors import FoundError
from knowledge.notes.builtin import builtin_threads
from knowledge.sqlite import DamagedError
from knowledge.viewer import PUBLIC, Viewer

Found = TypeVar("Found")
_BUILTIN_KEY = "id:builtin/"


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
    """Safe to share between threads. Every method uses the CPU, so call it off the event loop."""

    def __init__(self, archive: Archive) -> None:
        self.archive = archive

    @property
    def caution(self) -> Caution:
        """From the settings as they stand, since they can be reloaded."""
        rules = self.archive.settings.answers
        return Caution(
            min_confidence=rules.caution,
            stale_before=rules.stale_before,
            marked_only=rules.marked_only,
            builtin_unprompted=rules.builtin_unprompted,
        )

    def ask(
        self, text: str, viewer: Viewer = PUBLIC, errors: list[FoundError] | None = None, hints: Hints = NO_HINTS
    ) -> Answer:
        """Answers a paste or plain words. `errors` are the text's, if already read. Raises TooLargeError past 20 MB."""
        index = self.archive.index()
        try:
            return self._ask_live(index, text, viewer, errors, hints)
        except DamagedError:
            self.archive.indexer.discard(index)
            return self._ask_live(self.archive.index(), text, viewer, errors, hints)

    def ask_of(
        self, index: Snapshot, text: str, viewer: Viewer, caution: Caution, errors: list[FoundError] | None = None
    ) -> Answer:
        """Answers from another index than the home's, with no votes."""
        return self._ranked(read_question(text, self.archive.encoder, errors), View(index, viewer), caution)

    def fixes(
        self, ids: Iterable[str], viewer: Viewer = PUBLIC, error: FoundError | None = None, said: str = ""
    ) -> list[OfferedFix]:
        """Fixes that were offered earlier, as they stand now. `error` and `said` word a built-in one again."""
        view = self._view(self.archive.index(), viewer)
        advice = advice_for(read_question(error.message, self.archive.encoder, [error], said)) if error else []
        builtin = {one.key: offered_advice(one) for one in advice}

        def again(fix_id: str) -> OfferedFix | None:
            if fix_id.startswith(_BUILTIN_KEY) and fix_id not in builtin:
                fix = offered_from(match) if (match := self.lookup(fix_id)) else None
                return replace(fix, id=fix_id) if fix else None
            return builtin.get(fix_id) or offered_again(fix_id, view)

        return list(filter(None, map(again, ids)))

    def search(self, words: str, viewer: Viewer = PUBLIC) -> list[Match]:
        """The ten threads nearest to some words, solved or not."""
        return sorted(self.ask(words, viewer).matches, key=lambda match: -match.same_problem)

    def titles(self, typed: str, viewer: Viewer = PUBLIC, limit: int = 25) -> list[str]:
        """Titles that complete what has been typed so far."""
        index, spare = self.archive.index(), 4 * limit  # some are private, and some are namesakes
        if index.is_empty:
            records = self._from_notes(lambda notes: notes.index.titled(typed, spare))
        else:
            records = self._view(index, viewer).shown(index.titled(typed, spare))
        return list(dict.fromkeys(record.title for record in records))[:limit]

    def lookup(self, key: str, viewer: Viewer = PUBLIC) -> Match | None:
        """One thread as it stands now, with no confidence, for a button that was made earlier."""

        def match_in(view: View) -> Match | None:
            record = view.record(key)
            return view.match(record) if record else None

        return (
            self._from_notes(match_in)
            if key.startswith(_BUILTIN_KEY)
            else match_in(self._view(self.archive.index(), viewer))
        )

    def status(self) -> Status:
        index = self.archive.index()
        counts = index.counts()
        return Status(
            threads=counts.threads,
            with_error=counts.with_error,
            accepted_fixes=counts.accepted,
            inferred_fixes=counts.inferred,
            builtin_notes=len(builtin_threads()),
            waiting=self.archive.store.threads.count_changes(index.revision),
            model=self.archive.settings.model.name,
            indexed_at=index.written_at,
        )

    def _view(self, index: Snapshot, viewer: Viewer) -> View:
        return LiveView(self.archive.store, index, viewer)

    def _ask_live(
        self, index: Snapshot, text: str, viewer: Viewer, errors: list[FoundError] | None, hints: Hints
    ) -> Answer:
        store, encoder, view = self.archive.store, self.archive.encoder, self._view(index, viewer)
        question = read_question(text, encoder, errors, hints.said)
        as_read = question.errors
        if hints.misread and (mended := corrected(question, view)) != question.text:
            question = read_question(mended, encoder, None, hints.said)
        votes = (
            store.votes.tally(question.errors[0].signature, question.errors[0].text, question.errors)
            if question.errors
            else {}
        )
        answer = self._ranked(question, view, self.caution, hints, votes)
        return replace(answer, errors=as_read, indexing=index.is_empty and store.threads.count() > 0)

    def _ranked(
        self,
        question: Question,
        view: View,
        caution: Caution,
        hints: Hints = NO_HINTS,
        votes: Mapping[str, int] | None = None,
    ) -> Answer:
        def answer(notes: View | None) -> Answer:
            return self.archive.ranker.answer(question, view, caution, hints, votes, notes)

        return answer(None) if question.errors else self._from_notes(answer)

    def _from_notes(self, read: Callable[[View], Found]) -> Found:
        try:
            return read(View(self.archive.notes()))
        except DamagedError:
            self.archive.discard_notes()
            return read(View(self.archive.notes()))
