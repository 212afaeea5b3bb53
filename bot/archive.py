"""One home's store and index, and the rule that one process at a time writes the index."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property
from typing import Self

import filelock

from bot.home import Home
from bot.settings import Settings
from index.encoders import Encoder, load_encoder
from index.folder import ForeignIndexError, IndexFolder, UnusableIndexError
from index.manifest import MANIFEST_FILE
from index.progress import Progress, no_progress
from index.snapshot import Snapshot
from index.writing import Parts
from knowledge.problems import BusyError
from knowledge.starter import starter_digest, starter_threads
from knowledge.store import Store

# Long enough to outlast a running bot's own small updates.
_WAIT_FOR_WRITER_SECONDS = 3


class Archive:
    """Safe to share between threads. Every method may block, so call it off the event loop."""

    def __init__(self, home: Home, settings: Settings, progress: Progress = no_progress) -> None:
        home.create()
        self.home, self.settings, self.progress = home, settings, progress
        self.store = Store(home.store_file)
        self._writer = filelock.FileLock(home.lock_file)
        self._notes_lock = threading.Lock()

    @cached_property
    def encoder(self) -> Encoder:
        return load_encoder(self.settings.model.name, self.settings.model.backend)

    @cached_property
    def _threads_folder(self) -> IndexFolder:
        return IndexFolder(self.home.index_folder / "threads", self.encoder)

    @cached_property
    def _notes_folder(self) -> IndexFolder:
        return IndexFolder(self.home.index_folder / "builtin", self.encoder)

    @contextmanager
    def writing(self, wait: float = _WAIT_FOR_WRITER_SECONDS) -> Iterator[None]:
        """Held by one import, sync or rebuild at a time. The thread that holds it may take it again."""
        try:
            self._writer.acquire(wait)
        except filelock.Timeout:
            raise BusyError(
                f"Another seenit is importing, syncing or rebuilding in {self.home.path}. "
                "Try again when it has finished."
            ) from None
        try:
            yield
        finally:
            self._writer.release()

    def update_index(self) -> None:
        """Brings the index up to date with the store. Raises BusyError while another writer is at work."""
        with self.writing():
            self._threads_folder.update(self.store, self.progress)

    def catch_up(self) -> bool:
        """Like `update_index`, but leaves it to another writer that is at work, and then returns False."""
        if self._threads_folder.is_current(self.store):
            return True
        try:
            with self.writing(wait=1):
                self.update_index()
        except BusyError:
            return False
        return True

    def rebuild(self) -> None:
        with self.writing():
            self._threads_folder.rebuild(self.store, self.progress)

    def index(self) -> Snapshot:
        """The newest index, also when another process wrote it. An unusable one is built again first."""
        try:
            return self._threads_folder.snapshot(self.store.id)
        except UnusableIndexError as problem:
            last = self._threads_folder.last_snapshot
            if last and isinstance(problem, ForeignIndexError):
                return last  # the settings changed while this process ran; a restart picks them up
            try:
                with self.writing(wait=0 if last else _WAIT_FOR_WRITER_SECONDS):
                    self.update_index()
            except BusyError:
                # The other writer is building it. Until then the old index answers, or the built-in notes do.
                return last or Snapshot(Parts.in_memory(), 0, datetime.now(UTC))
            return self._threads_folder.snapshot(self.store.id)

    def notes(self) -> Snapshot:
        """The index of the built-in notes."""
        with self._notes_lock:
            try:
                return self._notes_folder.snapshot(self._notes_digest)
            except UnusableIndexError:
                with filelock.FileLock(self.home.path / "builtin.lock"):
                    self._notes_folder.ensure(self._notes_digest, starter_threads())
                return self._notes_folder.snapshot(self._notes_digest)

    def discard_notes(self) -> None:
        """Has the index of the built-in notes built again at its next use."""
        with self._notes_lock:
            (self.home.index_folder / "builtin" / MANIFEST_FILE).unlink(missing_ok=True)

    @cached_property
    def _notes_digest(self) -> str:
        return starter_digest()

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
