"""One home, opened: its store, its index, and the model and weights that it is set to use."""

import threading
from functools import cached_property
from pathlib import Path
from typing import Self

from bot.core.home import Home
from bot.core.indexer import Indexer
from bot.core.teacher import Teacher
from bot.settings import Settings
from index.checksums import checksum
from index.encoders import Encoder, load_encoder
from index.extract.analyser import Analyser
from index.progress import Progress, no_progress
from index.storage.builtin import PREPARED_NOTES, notes_for
from index.storage.folder import IndexFolder, UnusableIndexError
from index.storage.manifest import MANIFEST_FILE
from index.storage.snapshot import Snapshot
from index.weights import SHIPPED_WEIGHTS as RANKING_WEIGHTS
from index.weights import Weights, load_weights
from knowledge.fixes import Fix
from knowledge.fixes.conversation.weighing import SHIPPED_WEIGHTS as FIX_WEIGHTS
from knowledge.fixes.resolving import resolve
from knowledge.fixes.spans import fix_named
from knowledge.store import Store
from knowledge.threads import Thread


class Archive:
    """Safe to share between threads. Every method may block, so call it off the event loop."""

    def __init__(self, home: Home, settings: Settings, progress: Progress = no_progress) -> None:
        home.create()
        self.home, self.settings, self._progress = home, settings, progress
        self._teacher = Teacher(home, settings.errors)
        self._teacher.teach()
        self.store = Store(home.store_file)
        self._notes_lock = threading.Lock()
        self._opening = threading.Lock()
        self._indexer: Indexer | None = None

    @cached_property
    def encoder(self) -> Encoder:
        return load_encoder(self.settings.model.name, self.settings.model.backend)

    @cached_property
    def analyser(self) -> Analyser:
        return Analyser(self._weights_file("fixes.json", FIX_WEIGHTS))

    @cached_property
    def weights(self) -> Weights:
        return load_weights(self._weights_file("ranking.json", RANKING_WEIGHTS))

    def _weights_file(self, name: str, shipped: Path) -> Path:
        """Weights that were fitted for this home stand in its `weights` folder."""
        own = self.home.weights_folder / name
        return own if own.is_file() else shipped

    @property
    def indexer(self) -> Indexer:
        with self._opening:
            if self._indexer is None:
                folder = IndexFolder(self.home.index_folder / "threads", self.encoder, self.analyser)
                self._indexer = Indexer(self.home, self.store, folder, self._teacher, self._progress)
            return self._indexer

    @cached_property
    def _notes_folder(self) -> IndexFolder:
        return IndexFolder(self.home.index_folder / "builtin", self.encoder, self.analyser)

    def index(self) -> Snapshot:
        return self.indexer.current()

    def fix_of(self, thread: Thread) -> Fix | None:
        return resolve(thread, self.analyser.fix_model).fix

    def fix_in(self, thread: Thread, fix_id: str) -> Fix | None:
        """A fix that was offered earlier, from any copy of its thread."""
        return fix_named(fix_id, thread, resolve(thread, self.analyser.fix_model))

    def notes(self) -> Snapshot:
        """The index of the built-in notes."""
        with self._notes_lock:
            try:
                return self._notes_folder.snapshot(self._notes_digest)
            except UnusableIndexError:
                import filelock

                with filelock.FileLock(self.home.path / "builtin.lock"):
                    self._notes_folder.ensure(self._notes_digest, lambda: notes_for(self.encoder))
                return self._notes_folder.snapshot(self._notes_digest)

    def discard_notes(self) -> None:
        """Has the index of the built-in notes built again at its next use."""
        with self._notes_lock:
            (self.home.index_folder / "builtin" / MANIFEST_FILE).unlink(missing_ok=True)

    @cached_property
    def _notes_digest(self) -> str:
        return f"{checksum(PREPARED_NOTES):08x}"

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
