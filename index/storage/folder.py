"""An index on disk: opening it, updating it in place, and building a new one beside it."""

import logging
import secrets
import shutil
import threading
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import msgspec

from index.checksums import checksum
from index.encoders import Encoder
from index.extract.analyser import Analyser
from index.extract.analysis import Analysis
from index.progress import Progress
from index.storage.analysis_workers import workers_for
from index.storage.keywords import Keywords
from index.storage.manifest import FORMAT, MANIFEST_FILE, Manifest, write_whole
from index.storage.record_table import RecordTable
from index.storage.snapshot import Snapshot
from index.storage.vector_cache import VectorCache
from index.storage.vectors import VectorIndex
from index.storage.writing import Parts, Workers, apply_changes, copy_parts, fill_parts
from knowledge.problems import SeenitError
from knowledge.sqlite import DamagedError
from knowledge.store import Store

log = logging.getLogger(__name__)

VECTOR_CACHE_FILE = "embedded.sqlite"


class UnusableIndexError(SeenitError):
    """The index is missing, damaged or made for something else. Building it again cures that."""


_Fill = Callable[[Parts], int]  # writes to the parts, and returns the store's revision that they then hold


class IndexFolder:
    """Any number of processes may read. The caller lets one write at a time."""

    def __init__(self, path: Path, encoder: Encoder, analyser: Analyser) -> None:
        self._path, self._encoder, self._analyser = path, encoder, analyser
        self._opening = threading.Lock()
        self._opened: tuple[Manifest, Snapshot] | None = None
        self._verified: dict[Path, int] = {}

    @property
    def last_snapshot(self) -> Snapshot | None:
        return self._opened[1] if self._opened else None

    def snapshot(self, origin: str) -> Snapshot:
        with self._opening:
            while True:
                manifest = self._manifest(origin)
                if self._opened and self._opened[0] == manifest:
                    return self._opened[1]
                try:
                    parts = self._open(manifest, only_reading=True)
                except UnusableIndexError:
                    if self._manifest(origin) == manifest:  # else a writer has just swapped it
                        raise
                else:
                    self._opened = manifest, Snapshot(parts, manifest.revision, manifest.written_at)

    def is_current(self, store: Store) -> bool:
        """Also true when a process with other code or settings has replaced our index, so as not to fight it."""
        try:
            return self.snapshot(store.id).revision == store.threads.revision
        except UnusableIndexError:
            return self._opened is not None and self._is_anothers()

    def _is_anothers(self) -> bool:
        with suppress(OSError, msgspec.DecodeError, UnicodeDecodeError):
            manifest = self._read_manifest()
            return (manifest.analysis, manifest.model) != (self._analyser.checksum, self._encoder.id)
        return False

    def _read_manifest(self) -> Manifest:
        return msgspec.json.decode((self._path / MANIFEST_FILE).read_bytes(), type=Manifest)

    def update(self, store: Store, progress: Progress) -> None:
        try:
            while (manifest := self._manifest(store.id)).revision < store.threads.revision:
                self._write(
                    manifest, self._open(manifest), partial(self._read_store, store, manifest.revision, progress)
                )
            if manifest.revision > store.threads.revision:
                raise UnusableIndexError("The index is newer than the store.")
            self.snapshot(store.id)
        except (UnusableIndexError, DamagedError) as problem:
            if (self._path / MANIFEST_FILE).exists():
                log.warning("%s Building it again from the store.", problem)
            self.rebuild(store, progress)

    def rebuild(self, store: Store, progress: Progress) -> None:
        self._build(store.id, partial(self._read_store, store, 0, progress))

    def rewrite(self, store: Store, progress: Progress) -> None:
        """Copies the index to new files, which hold no trace of what was removed. No thread is read again."""

        def copy(parts: Parts) -> int:
            manifest = self._manifest(store.id)
            copy_parts(self._open(manifest), parts)
            return manifest.revision

        try:
            self._build(store.id, copy)
        except (UnusableIndexError, DamagedError):
            self.rebuild(store, progress)

    def ensure(self, origin: str, analyses: Callable[[], Sequence[Analysis]]) -> None:
        """Builds an index of a fixed set of threads that are already read and embedded, unless it is there."""
        try:
            self.snapshot(origin)
        except UnusableIndexError:
            self._build(origin, lambda parts: fill_parts(parts, analyses()))

    def _read_store(self, store: Store, after: int, progress: Progress, parts: Parts) -> int:
        revision, count = store.threads.revision, store.threads.count_changes(after)
        changes, workers = store.threads.changes(after), Workers(workers_for(count), self._encoder.workers)
        with progress("Indexing", count) as advance, closing(self._cache()) as cache:
            return max(revision, apply_changes(parts, changes, self._analyser, cache, workers, advance))

    def _manifest(self, origin: str) -> Manifest:
        try:
            manifest = self._read_manifest()
        except FileNotFoundError:
            raise UnusableIndexError("There is no index yet.") from None
        except (msgspec.DecodeError, UnicodeDecodeError) as problem:
            raise UnusableIndexError(f"The index is damaged: {MANIFEST_FILE}: {problem}.") from problem
        if manifest.format != FORMAT or manifest.analysis != self._analyser.checksum:
            raise UnusableIndexError("The index was written by another version of seenit.")
        if manifest.model != self._encoder.id:
            raise UnusableIndexError(f"The index was made with another model, {manifest.model}.")
        if manifest.origin != origin:
            raise UnusableIndexError("The index was made from another store.")
        return manifest

    def _open(self, manifest: Manifest, *, only_reading: bool = False) -> Parts:
        folder = self._path / manifest.generation
        try:
            expected = {folder / name: value for name, value in manifest.checksums.items()}
            for file, value in expected.items():
                # A killed update may have merged a keyword file away. Opening notices one that is needed.
                if self._verified.get(file) != value and file.exists() and checksum(file) != value:
                    raise DamagedError(f"{file} has changed.")
            self._verified = expected
            vectors = VectorIndex(folder / manifest.vectors)
            records = RecordTable(folder / "records.sqlite", only_reading=only_reading)
            return Parts(records, Keywords(folder / "keywords"), vectors)
        except (DamagedError, FileNotFoundError, RuntimeError) as problem:
            raise UnusableIndexError(f"The index is damaged: {problem}") from problem

    def _build(self, origin: str, fill: _Fill) -> None:
        blank = Manifest(
            format=FORMAT,
            model=self._encoder.id,
            analysis=self._analyser.checksum,
            origin=origin,
            revision=0,
            generation=f"generation-{secrets.token_hex(4)}",
            vectors="",
            checksums={},
            written_at=datetime.now(UTC),
        )
        self._remove_unused_generations()
        folder = self._path / blank.generation
        (folder / "keywords").mkdir(parents=True)
        try:
            records = RecordTable(folder / "records.sqlite", create=True)
            parts = Parts(records, Keywords(folder / "keywords", create=True), VectorIndex())
            self._write(blank, parts, fill)
            with closing(self._cache()) as cache:
                kept = (record for page in records.pages() for record in page.values())
                cache.keep_only(digest for record in kept for digest in record.vector_digests)
        finally:
            self._remove_unused_generations()

    def _cache(self) -> VectorCache:
        return VectorCache(self._path / VECTOR_CACHE_FILE, self._encoder)

    def _write(self, old: Manifest, parts: Parts, fill: _Fill) -> None:
        """The manifest comes last: until then the old one holds, and a later run applies the same changes again."""
        try:
            revision = fill(parts)
        except BaseException:
            parts.records.close()
            raise
        folder = self._path / old.generation
        vectors = folder / f"vectors-{revision}.faiss"
        write_whole(vectors, parts.vectors.to_bytes())
        segments = [file for file in (folder / "keywords").iterdir() if file.name[0] != "." and file.suffix != ".json"]
        names = {file.relative_to(folder).as_posix(): file for file in [vectors, *segments]}
        checksums = {name: old.checksums.get(name) or checksum(file) for name, file in names.items()}
        new = msgspec.structs.replace(
            old, revision=revision, vectors=vectors.name, checksums=checksums, written_at=datetime.now(UTC)
        )
        write_whole(self._path / MANIFEST_FILE, msgspec.json.format(msgspec.json.encode(new)))
        with self._opening:
            self._opened = new, Snapshot(parts, revision, new.written_at)
        for file in folder.glob("vectors-*"):
            if file != vectors:
                file.unlink()

    def _remove_unused_generations(self) -> None:
        in_use = None
        with suppress(OSError, msgspec.DecodeError, UnicodeDecodeError):
            in_use = self._read_manifest().generation
        for folder in self._path.glob("generation-*"):
            if folder.name != in_use:
                shutil.rmtree(folder, ignore_errors=True)
