"""Applies changed threads to the three parts of an index, while later ones are being read and embedded."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from typing import NamedTuple

from index.encoders import Vectors
from index.extract.analyser import Analyser
from index.extract.analysis import Analysis
from index.progress import Advance
from index.storage.analysis_workers import analysed
from index.storage.keywords import Keywords, KeywordWriter
from index.storage.record_table import RecordTable
from index.storage.vector_cache import VectorCache
from index.storage.vectors import VectorIndex, unpack
from knowledge.sqlite import DamagedError
from knowledge.store.threads import Revision
from knowledge.threads import Thread

_BATCH = 64
_READ_AHEAD = 3  # batches, for each process


class Parts(NamedTuple):
    """A thread has one number in all three. The records decide what exists: a hit with no record is dropped."""

    records: RecordTable
    keywords: Keywords
    vectors: VectorIndex

    @classmethod
    def in_memory(cls) -> "Parts":
        return cls(RecordTable(None, create=True), Keywords(None), VectorIndex())


class Workers(NamedTuple):
    reading: int  # processes; with none, the caller's own reads
    embedding: int  # threads


class _Batch(NamedTuple):
    changes: list[Revision]
    analyses: dict[int, Analysis]
    known: dict[str, bytes]
    embedding: Future[dict[str, bytes]]


def apply_changes(
    parts: Parts,
    changes: Iterable[Revision],
    analyser: Analyser,
    cache: VectorCache,
    workers: Workers,
    advance: Advance,
) -> int:
    """Returns the last revision applied, or 0. Applying a change twice does no harm."""
    revision = 0
    pool = ThreadPoolExecutor(workers.embedding, "embedding")
    try:
        with (
            parts.keywords.writing() as keywords,
            closing(analysed(_batches(iter(changes)), analyser, workers.reading, _READ_AHEAD)) as read,
        ):
            for batch in _embed_ahead(read, cache, pool, 2 * workers.embedding):
                _write(parts, keywords, batch, cache)
                revision = batch.changes[-1].revision
                advance(len(batch.changes))
    finally:
        pool.shutdown(cancel_futures=True)
    _finish(parts)
    return revision


def copy_parts(old: Parts, new: Parts) -> None:
    with new.keywords.writing() as keywords:
        for page in old.records.pages():
            for number, record in page.items():
                if (fields := old.keywords.fields_of(number)) is None:
                    raise DamagedError(f"The keyword index lacks {record.key}.")
                new.records.put(number, record)
                keywords.add(number, fields)
            new.vectors.add(list(page), unpack([record.vector for record in page.values()]))
    _finish(new)


def fill_parts(parts: Parts, embedded: Sequence[Analysis]) -> int:
    """Returns revision 0, since they come from no store."""
    with parts.keywords.writing() as keywords:
        for number, analysis in enumerate(embedded):
            parts.records.put(number, analysis.record)
            keywords.add(number, analysis.keywords)
    parts.vectors.add(range(len(embedded)), unpack([analysis.record.vector for analysis in embedded]))
    _finish(parts)
    return 0


def _finish(parts: Parts) -> None:
    parts.records.commit()
    parts.vectors.fit_to_size(lambda: _stored_vectors(parts.records))


def _latest(changes: list[Revision]) -> dict[int, Thread]:
    latest = {change.number: change.thread for change in changes}
    return {number: thread for number, thread in latest.items() if thread}


def _batches(changes: Iterator[Revision]) -> Iterator[tuple[list[Revision], list[Thread]]]:
    while batch := list(itertools.islice(changes, _BATCH)):
        yield batch, list(_latest(batch).values())


def _embed_ahead(
    read: Iterable[tuple[list[Revision], list[Analysis]]], cache: VectorCache, pool: ThreadPoolExecutor, depth: int
) -> Iterator[_Batch]:
    waiting: deque[_Batch] = deque()
    for changes, analyses in read:
        texts = list(dict.fromkeys(text for analysis in analyses for text in analysis.texts))
        known = cache.known(texts)
        embedding = pool.submit(cache.embed, [text for text in texts if text not in known])
        waiting.append(_Batch(changes, dict(zip(_latest(changes), analyses, strict=True)), known, embedding))
        if len(waiting) > depth:
            yield waiting.popleft()
    yield from waiting


def _write(parts: Parts, keywords: KeywordWriter, batch: _Batch, cache: VectorCache) -> None:
    embedded = batch.embedding.result()
    cache.add(embedded)
    vectors = batch.known | embedded
    numbers = [change.number for change in batch.changes]
    for number in numbers:
        keywords.remove(number)
        parts.records.remove(number)
    parts.vectors.remove(numbers)
    for number, analysis in batch.analyses.items():
        parts.records.put(number, analysis.embedded(vectors, cache.digest))
        keywords.add(number, analysis.keywords)
    if batch.analyses:
        parts.vectors.add(
            list(batch.analyses), unpack([vectors[analysis.gist] for analysis in batch.analyses.values()])
        )


def _stored_vectors(records: RecordTable) -> Iterator[tuple[Sequence[int], Vectors]]:
    for page in records.pages():
        yield list(page), unpack([record.vector for record in page.values()])
