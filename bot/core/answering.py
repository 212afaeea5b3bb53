"""The one answering service, under every front end."""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from bot.core.archive import Archive
from bot.core.asker import OPERATOR, Asker, Compute
from bot.core.visibility import LiveView
from index.deciding.backing import backed
from index.deciding.offering import offered
from index.deciding.verdict import decide
from index.extract.question import Question, read_question
from index.ranking.scoring import select
from index.results import NO_HINTS, Answer, Caution, Hints, Match, ScoredFix
from index.retrieval.misreading import corrected
from index.retrieval.retriever import Retrieved, retrieve
from index.storage.snapshot import Snapshot
from index.storage.view import View
from knowledge.errors import FoundError
from knowledge.fixes import Fix, Resolution
from knowledge.fixes.model import GENERATED_KEY
from knowledge.fixes.spans import fix_named, key_of
from knowledge.notes.advising import builtin_fixes, builtin_name
from knowledge.notes.builtin import builtin_threads
from knowledge.questions.setups import Setup
from knowledge.sqlite import DamagedError
from knowledge.viewer import PUBLIC, Viewer, is_private

if TYPE_CHECKING:
    from bot.core.assistant import Assistant

Found = TypeVar("Found")
_BUILTIN_KEY = "id:builtin/"
_UNKNOWN_SETUP = Setup()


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
    """Safe to share between threads. Every method but `answer` uses the CPU, so call it off the event loop."""

    def __init__(self, archive: Archive) -> None:
        self.archive = archive

    @cached_property
    def assistant(self) -> "Assistant":
        from bot.core.assistant import Assistant

        return Assistant(self.archive)

    @property
    def caution(self) -> Caution:
        """From the settings as they stand, since they can be reloaded."""
        rules = self.archive.settings.answers
        return Caution(
            min_confidence=rules.caution,
            stale_before=rules.stale_before,
            marked_only=rules.marked_only,
            builtin_unprompted=rules.builtin_unprompted,
            trusts_generated=self.archive.settings.assistant.writes == "always",
        )

    def ask(
        self, text: str, viewer: Viewer = PUBLIC, errors: list[FoundError] | None = None, hints: Hints = NO_HINTS
    ) -> Answer:
        """Answers a paste or plain words. `errors` are the text's, if already read. Raises TooLargeError past 20 MB."""
        return self._decide(*self._rank(text, viewer, errors, hints))

    async def answer(
        self,
        text: str,
        viewer: Viewer = PUBLIC,
        errors: list[FoundError] | None = None,
        hints: Hints = NO_HINTS,
        *,
        compute: Compute,
        asker: Asker | None = None,
    ) -> Answer:
        """Like `ask`, from the event loop. With an `asker` the language model selects, if it may and can."""
        if not (asker and await self._has_model_for(asker)):
            return await compute(lambda: self.ask(text, viewer, errors, hints))
        found, ranked = await compute(lambda: self._rank(text, viewer, errors, hints))
        selected = await self._second_opinion(found, ranked, asker, compute)
        answer = await compute(lambda: self._decide(found, ranked if selected is None else selected))
        return replace(answer, assisted=selected is not None)

    def ask_as_operator(self, text: str, viewer: Viewer = PUBLIC, hints: Hints = NO_HINTS) -> Answer:
        """Like `ask`, with the language model if one is set. It blocks, so it is for the terminal."""
        if not self.archive.settings.assistant.url:
            return self.ask(text, viewer, hints=hints)
        import asyncio  # which slows a cold start

        return asyncio.run(self.answer(text, viewer, hints=hints, compute=asyncio.to_thread, asker=OPERATOR))

    def ask_of(self, view: View, text: str, caution: Caution, *, assisted: bool = False) -> Answer:
        """Answers from another index than the home's, with no votes. To be `assisted`, the view must give threads."""
        import asyncio

        found = self._retrieve(read_question(text, self.archive.encoder), view, NO_HINTS)
        ranked = select(found, self.archive.weights.fixes)

        async def by_model() -> list[ScoredFix] | None:
            asker = Asker(private=any(map(is_private, view.viewer.audiences)))
            has_model = await self._has_model_for(asker)
            return await self._second_opinion(found, ranked, asker, asyncio.to_thread) if has_model else None

        selected = asyncio.run(by_model()) if assisted else None
        return decide(found, ranked if selected is None else selected, caution)

    async def _has_model_for(self, asker: Asker) -> bool:
        if not (self.archive.settings.assistant.url and self.assistant.may_read(private=asker.private)):
            return False
        return await self.assistant.is_ready(wait=asker.person is None)

    async def _second_opinion(
        self, found: Retrieved, ranked: list[ScoredFix], asker: Asker, compute: Compute
    ) -> list[ScoredFix] | None:
        from bot.core.second_opinion import second_opinion

        def failed() -> list[ScoredFix]:
            question = found.question
            return self.fixes(found.hints.tried, found.view.viewer, next(iter(question.errors), None), question.setup)

        return await second_opinion(self.assistant, found, ranked, asker, compute, failed)

    def fixes(
        self,
        ids: Iterable[str],
        viewer: Viewer = PUBLIC,
        error: FoundError | None = None,
        setup: Setup = _UNKNOWN_SETUP,
    ) -> list[ScoredFix]:
        """Fixes that were offered earlier, as they stand now. `error` and `setup` word a built-in one again."""
        view = self._view(self.archive.index(), viewer)
        worded = {fix.id: fix for fix in builtin_fixes([error], error.message, setup)} if error else {}

        def again(fix_id: str) -> Fix | None:
            if fix_id.startswith(GENERATED_KEY):
                return self.archive.store.suggestions.get(fix_id, viewer)
            if fix_id in worded or fix_id.startswith(_BUILTIN_KEY):
                return worded.get(fix_id) or (match.fix if (match := self.lookup(fix_id)) else None)
            record, thread = view.record(key_of(fix_id)), view.thread(key_of(fix_id))
            if not (record and thread):
                return None
            known = Resolution(fix=record.fix, solved=record.solved, passages=tuple(record.passages()))
            return fix_named(fix_id, thread, known)

        return [offered(backed(ScoredFix.of(fix), view), view) for fix in map(view.quotable, map(again, ids)) if fix]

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

    def _rank(
        self, text: str, viewer: Viewer, errors: list[FoundError] | None, hints: Hints
    ) -> tuple[Retrieved, list[ScoredFix]]:
        def rank_in(index: Snapshot) -> tuple[Retrieved, list[ScoredFix]]:
            view, question = self._view(index, viewer), read_question(text, self.archive.encoder, errors, hints.said)
            if hints.misread and (mended := corrected(question, view)) != question.text:
                question = dataclasses.replace(
                    read_question(mended, self.archive.encoder, None, hints.said), as_read=question.errors
                )
            found = self._retrieve(question, view, hints)
            return found, select(found, self.archive.weights.fixes)

        index = self.archive.index()
        try:
            return rank_in(index)
        except DamagedError:
            self.archive.indexer.discard(index)
            return rank_in(self.archive.index())

    def _retrieve(self, question: Question, view: View, hints: Hints) -> Retrieved:
        def search(notes: View | None) -> Retrieved:
            return retrieve(question, view, self.archive.weights, hints, notes)

        found = search(None) if question.errors else self._from_notes(search)
        off = self.archive.settings.answers.notes_off
        kept = [fix for fix in found.builtin if builtin_name(fix) not in off]
        return dataclasses.replace(found, builtin=kept) if len(kept) < len(found.builtin) else found

    def _decide(self, found: Retrieved, scored: Sequence[ScoredFix]) -> Answer:
        store, question = self.archive.store, found.question
        votes = store.votes.on(question.errors[0].signature if question.errors else "")
        answer = decide(found, scored, self.caution, votes)
        is_indexing = found.view.index.is_empty and store.threads.count() > 0
        return replace(answer, errors=question.as_read or question.errors, indexing=is_indexing)

    def _from_notes(self, read: Callable[[View], Found]) -> Found:
        try:
            return read(View(self.archive.notes()))
        except DamagedError:
            self.archive.discard_notes()
            return read(View(self.archive.notes()))
