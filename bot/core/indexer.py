"""The one owner of a home's index. Only it writes the index, and reading never starts a build."""

import threading
from contextlib import AbstractContextManager

from bot.core.home import Home
from bot.core.locks import held_or_busy
from bot.core.teacher import Teacher
from index.progress import Progress
from index.storage.folder import IndexFolder, UnusableIndexError
from index.storage.snapshot import Snapshot
from knowledge.problems import BusyError
from knowledge.store import Store

# Long enough to outlast a running bot's own small updates.
_WAIT_FOR_WRITER_SECONDS = 3
_FEW_CHANGES = 100


class Indexer:
    """Safe to share between threads. Every method may block, so call it off the event loop."""

    def __init__(self, home: Home, store: Store, folder: IndexFolder, teacher: Teacher, progress: Progress) -> None:
        self._teacher = teacher
        self._home, self._store, self._folder, self.progress = home, store, folder, progress
        self._this_thread = threading.local()
        self._damaged: Snapshot | None = None

    def current(self) -> Snapshot:
        """The newest index that can be read, also when another process wrote it. Empty while there is none."""
        try:
            index: Snapshot | None = self._folder.snapshot(self._store.id)
        except UnusableIndexError:
            index = self._folder.last_snapshot
        if index is None or index is self._damaged:
            return Snapshot.empty()
        return index

    def discard(self, damaged: Snapshot) -> None:
        """For damage that showed only while reading. The next `catch_up` builds the index again."""
        self._damaged = damaged

    def writing(self, wait: float = _WAIT_FOR_WRITER_SECONDS) -> AbstractContextManager[None]:
        """Held by one import, sync or rebuild at a time. The thread that holds it may take it again."""
        import filelock  # which a question does not need

        lock = vars(self._this_thread).setdefault("lock", filelock.FileLock(self._home.lock_file))
        busy = f"Another seenit is importing, syncing or rebuilding in {self._home.path}."
        return held_or_busy(lock, f"{busy} Try again when it has finished.", wait)

    def update(self, *, edits_only: bool = False) -> None:
        """Brings the index up to date with the store. Raises BusyError while another writer is at work.

        A change in what counts as an error has every thread read again, unless `edits_only`.
        """
        with self.writing():
            lessons = self._teacher.read_notes(self._store)
            if self._is_damaged or not (edits_only or self._teacher.is_indexed(lessons)):
                self.rebuild()
            self._folder.update(self._store, self.progress)

    def catch_up(self, *, edits_only: bool = False) -> bool:
        """Like `update`, but leaves it to another writer that is at work, and then returns False."""
        is_taught = self._teacher.is_indexed(self._teacher.teach())
        if self._folder.is_current(self._store) and is_taught and not self._is_damaged:
            return True
        try:
            with self.writing(wait=1):
                self.update(edits_only=edits_only)
        except BusyError:
            return False
        return True

    def apply_edits(self) -> bool:
        """For someone who waits on a small edit: True once it is live. Long work is left to `serve`'s index keeper."""
        try:
            revision = self._folder.snapshot(self._store.id).revision
        except UnusableIndexError:
            revision = 0
        is_small = not self._is_damaged and self._store.threads.count_changes(revision) <= _FEW_CHANGES
        return is_small and self.catch_up(edits_only=True)

    def rebuild(self) -> None:
        with self.writing():
            lessons = self._teacher.read_notes(self._store)
            self._folder.rebuild(self._store, self.progress)
            self._teacher.indexed(lessons)
            self._damaged = None

    def wipe(self) -> None:
        """An update takes effect at once, but leaves removed words in the index's files. This leaves none."""
        with self.writing():
            self.update()
            self._folder.rewrite(self._store, self.progress)

    @property
    def _is_damaged(self) -> bool:
        return self._damaged is not None and self._damaged is self._folder.last_snapshot
