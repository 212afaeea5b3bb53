"""A throw-away index in memory, which knows only the threads that were put in it."""

from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from index.encoders import Encoder
from index.folder import VECTOR_CACHE_FILE
from index.question import read_question
from index.results import Answer, Caution
from index.search import find_matches
from index.snapshot import Audiences, Snapshot
from index.vector_cache import VectorCache
from index.verdict import decide
from index.writing import Parts, apply_changes
from knowledge.store.threads import Change
from knowledge.threads import Thread


class ScratchIndex:
    """For one thread. `vectors_from` is a home's index folder, whose embeddings are then reused."""

    def __init__(self, encoder: Encoder, vectors_from: Path) -> None:
        self._encoder = encoder
        shared = vectors_from / "threads" / VECTOR_CACHE_FILE
        self._cache = VectorCache(shared if shared.exists() else Path(":memory:"), encoder)
        self._parts = Parts.in_memory()
        self._numbers: dict[str, int] = {}

    def put(self, threads: Iterable[Thread]) -> None:
        """Adds each thread, or replaces the one with its key."""
        changes = [Change(self._numbers.setdefault(thread.key, len(self._numbers)), 0, thread) for thread in threads]
        if changes:
            apply_changes(self._parts, changes, self._cache, self._encoder.workers, lambda _: None)

    def snapshot(self) -> Snapshot:
        return Snapshot(self._parts, 0, datetime.now(UTC))

    def ask(self, text: str, caution: Caution, audiences: Audiences = ()) -> Answer:
        question = read_question(text, self._encoder)
        return decide(question, find_matches(question, self.snapshot(), audiences), caution)

    def close(self) -> None:
        self._cache.close()
