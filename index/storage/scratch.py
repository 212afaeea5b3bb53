"""A throw-away index in memory, which knows only the threads that were put in it."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from index.encoders import Encoder
from index.extract.analyser import Analyser
from index.extract.analysis import Analysis
from index.storage.folder import VECTOR_CACHE_FILE
from index.storage.memory_keywords import MemoryKeywords
from index.storage.record_table import RecordTable
from index.storage.snapshot import Snapshot
from index.storage.vector_cache import VectorCache
from index.storage.vectors import VectorIndex, unpack
from index.storage.writing import Parts
from knowledge.threads import Thread


class ScratchIndex:
    """For one thread. `vectors_from` is a home's index folder, whose embeddings are then reused."""

    def __init__(self, encoder: Encoder, analyser: Analyser, vectors_from: Path) -> None:
        self._analyser = analyser
        shared = vectors_from / "threads" / VECTOR_CACHE_FILE
        self._cache = VectorCache(shared if shared.exists() else Path(":memory:"), encoder)
        self._keywords = MemoryKeywords()
        self._parts = Parts(RecordTable(None, create=True), self._keywords, VectorIndex())
        self._numbers: dict[str, int] = {}
        self._embedded: dict[int, bytes] = {}  # the digest of each thread's vector

    def put(self, threads: Iterable[Thread]) -> None:
        """Adds each thread, or replaces the one with its key."""
        self.put_analysed(list(map(self._analyser.analyse, threads)))

    def put_analysed(self, analyses: Sequence[Analysis]) -> None:
        for analysis in analyses:
            record = analysis.record
            if not record.vector:
                record = analysis.embedded(self._vectors(analysis.texts), self._cache.digest)
            number = self._numbers.setdefault(record.key, len(self._numbers))
            self._parts.records.put(number, record)
            self._keywords.put(number, analysis.keywords)
            if self._embedded.get(number) != record.vector_digest:
                self._embedded[number] = record.vector_digest
                self._parts.vectors.remove([number])
                self._parts.vectors.add([number], unpack([record.vector]))

    def _vectors(self, texts: Sequence[str]) -> dict[str, bytes]:
        known = self._cache.known(texts)
        self._cache.add(new := self._cache.embed([text for text in texts if text not in known]))
        return known | new

    def snapshot(self) -> Snapshot:
        return Snapshot(self._parts, 0, datetime.now(UTC))

    def close(self) -> None:
        self._cache.close()


def analysis_in(index: Snapshot, thread: Thread) -> Analysis | None:
    """What an index that is level with the store has already read of the thread, with its vector."""
    for number, record in index.table.by_key([thread.key]).items():
        if record.reply_count == thread.reply_count and (fields := index.keywords.fields_of(number)):
            return Analysis(record, fields, "")
    return None
