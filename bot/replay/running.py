"""Asks the archive's own error questions again, each of the archive as it stood that day."""

from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, date, datetime

from msgspec.structs import replace

from bot.core.answering import Answerer
from bot.core.archive import Archive
from bot.core.locks import held_or_busy
from bot.replay.evidence import find_evidence
from bot.replay.history import Timeline, as_of
from bot.replay.progress import clear_progress, recording_progress
from bot.replay.saved_replay import Offer, Replayed, SavedReplay, lock_of, save_replay
from index.extract.analysis import Analysis
from index.results import Answer, Caution
from index.storage.analysis_workers import analysed
from index.storage.scratch import ScratchIndex, analysis_in
from index.storage.snapshot import Snapshot
from index.storage.view import View
from knowledge.errors import FoundError, read_errors
from knowledge.errors.signatures import cause_id
from knowledge.fixes import Fix
from knowledge.notes.editing import signature_of
from knowledge.problems import TooLargeError
from knowledge.store import Store
from knowledge.threads import Thread
from knowledge.viewer import MAINTAINER, Viewer

LOWEST_CAUTION = 0.3
_WORTH_WORKERS = 100  # questions
_MOST_WORKERS = 3


class _ViewOfThatDay(View):
    """Gives the language model each thread as it stood when the question was asked."""

    def __init__(self, view: View, store: Store, moment: datetime) -> None:
        super().__init__(view.index, view.viewer)
        self._store, self._moment = store, moment

    def thread(self, key: str) -> Thread | None:
        thread = self._store.threads.get(key)
        return as_of(thread, self._moment) if thread and self.viewer.may_see(thread.audience) else None


def question_error(thread: Thread) -> FoundError | None:
    """The error that a person opened this thread with, if there is one."""
    if thread.kind != "thread" or not thread.posts or thread.posts[0].bot:
        return None
    try:
        errors = read_errors(thread.posts[0].body)
    except TooLargeError:
        return None
    return errors[0] if errors and errors[0].role == "cause" else None


def run_replay(archive: Archive, since: date | None = None, *, assisted: bool = False) -> SavedReplay:
    """Replays, and saves the result in the home. With `since`, older threads are there but are not asked."""
    busy = "Another replay is running. `seenit replay --saved` shows it once it has finished."
    with held_or_busy(lock_of(archive.home), busy, wait=1):
        clear_progress(archive.home)  # a killed replay leaves its own
        replay = _replay(archive, since, assisted=assisted)
        save_replay(archive.home, replay)
        return replay


def count_questions(archive: Archive, since: date | None) -> int:
    return len(_questions(archive, since)[0])


def _replay(archive: Archive, since: date | None, *, assisted: bool) -> SavedReplay:
    threads = archive.store.threads
    revision = threads.revision
    # Asked once, at the lowest caution: a higher one only drops the less confident answers.
    caution = Answerer(archive).caution
    caution = replace(caution, min_confidence=min(caution.min_confidence, LOWEST_CAUTION))
    caution = replace(caution, trusts_generated=False)  # a saved replay holds no text, so it could not be shown again
    questions, undated = _questions(archive, since)
    results, level = [], _level_index(archive)
    with (
        archive.indexer.progress("Replaying", len(questions)) as advance,
        recording_progress(archive.home, len(questions)) as record,
    ):
        for question, answer in ask_in_order(archive, questions, caution, assisted=assisted):
            results.append(_result(archive, question, answer, level))
            advance(1)
            record(len(results))
    return SavedReplay(
        format=2,
        store_id=archive.store.id,
        revision=revision,
        ran_at=datetime.now(UTC),
        lowest_caution=caution.min_confidence,
        undated=undated,
        assisted=assisted,
        questions=results,
    )


def _questions(archive: Archive, since: date | None) -> tuple[list[tuple[datetime, str]], int]:
    """The dates and keys of the error questions in order, and how many more have no date."""
    questions, undated = set(), 0
    for thread in archive.store.threads:
        asked_at = thread.created_at
        if (since and asked_at and asked_at.date() < since) or not question_error(thread):
            continue
        if asked_at:
            questions.add((asked_at, thread.key))
        else:
            undated += 1
    return sorted(questions), undated


def ask_in_order(
    archive: Archive, questions: list[tuple[datetime, str]], caution: Caution, *, assisted: bool = False
) -> Iterator[tuple[Thread, Answer]]:
    """The throw-away index is only ever given what came before the question, so nothing later can reach it."""
    threads, answerer, level = archive.store.threads, Answerer(archive), _level_index(archive)
    timeline = Timeline(threads, threads.get)

    def steps() -> Iterator[tuple[tuple[str, list[Analysis]], list[Thread]]]:
        """A thread that had all its posts by then has been read already, for the home's index."""
        for asked_at, key in questions:
            ready, unread = [], []
            for then in timeline.advance(asked_at):
                if analysis := analysis_in(level, then):
                    ready.append(analysis)
                else:
                    unread.append(then)
            yield (key, ready), unread

    workers = min(archive.encoder.workers - 1, _MOST_WORKERS) if len(questions) >= _WORTH_WORKERS else 0
    with (
        closing(ScratchIndex(archive.encoder, archive.analyser, archive.home.index_folder)) as index,
        closing(analysed(steps(), archive.analyser, workers)) as read,
    ):
        for (key, ready), analyses in read:
            index.put_analysed([*ready, *analyses])
            if question := threads.get(key):
                text, viewer = question.posts[0].body, Viewer.of(question.audience)
                view = View(index.snapshot(), viewer)
                if assisted and question.created_at:
                    view = _ViewOfThatDay(view, archive.store, question.created_at)
                yield question, answerer.ask_of(view, text, caution, assisted=assisted)


def _level_index(archive: Archive) -> Snapshot:
    """The home's index if it holds what the store does, and otherwise an empty one."""
    return archive.index() if archive.indexer.catch_up() else Snapshot.empty()


def _result(archive: Archive, question: Thread, answer: Answer, level: Snapshot) -> Replayed:
    record = View(level, MAINTAINER).record(question.key)
    actual = record.fix if record else archive.fix_of(question)
    assert question.created_at
    return Replayed(
        key=question.key,
        asked_at=question.created_at,
        solved=actual is not None,
        waited=_waited(question, actual),
        offer=_offer(archive, question, actual, answer),
        cause=cause_id(answer.errors[0].signature) if answer.errors else None,
    )


def _waited(question: Thread, fix: Fix | None) -> float | None:
    """A fix that was edited into the first post has no date of its own."""
    if not (fix and fix.created_at and question.created_at) or fix.created_at <= question.created_at:
        return None
    return (fix.created_at - question.created_at).total_seconds()


def _offer(archive: Archive, question: Thread, actual: Fix | None, answer: Answer) -> Offer | None:
    if answer.verdict != "answer":
        return None
    fix = answer.fixes[0]
    source = archive.store.threads.get(fix.key)
    is_its_note = source and source.kind == "note" and signature_of(source) == answer.errors[0].signature
    return Offer(
        key=fix.key,
        post_number=fix.post_number,
        confidence=1.0 if is_its_note else fix.confidence,  # which answers at any caution
        evidence=find_evidence(question, actual, fix, source),
        fix_id=fix.id,
        built_in=fix.is_builtin,
    )
