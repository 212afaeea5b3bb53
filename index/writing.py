"""Applies changed threads to the three parts of an index, reading on one core while the model runs on all."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from msgspec.structs import replace

from index.analysis import Analysis, analyse
from index.card_table import CardTable
from index.encoders import Vectors
from index.keywords import Keywords, KeywordWriter
from index.progress import Advance
from index.vector_cache import VectorCache
from index.vectors import VectorIndex, unpack
from knowledge.store.threads import Change

_BATCH = 64


class Parts(NamedTuple):
    """A thread has one number in all three. The cards decide what exists: a hit with no card is dropped."""

    cards: CardTable
    keywords: Keywords
    vectors: VectorIndex

    @classmethod
    def in_memory(cls) -> "Parts":
        return cls(CardTable(None, create=True), Keywords(None), VectorIndex())


class _Batch(NamedTuple):
    changes: list[Change]
    analyses: dict[int, Analysis]
    known: dict[str, bytes]
    embedding: Future[dict[str, bytes]]


def apply_changes(parts: Parts, changes: Iterable[Change], cache: VectorCache, workers: int, advance: Advance) -> int:
    """Returns the last revision applied, or 0. Applying a change twice does no harm."""
    revision = 0
    pool = ThreadPoolExecutor(workers, "embedding")
    try:
        with parts.keywords.writing() as keywords:
            for batch in _read_ahead(iter(changes), cache, pool, 2 * workers):
                _write(parts, keywords, batch, cache)
                revision = batch.changes[-1].revision
                advance(len(batch.changes))
    finally:
        pool.shutdown(cancel_futures=True)
    parts.cards.commit()
    parts.vectors.fit_to_size(lambda: _stored_vectors(parts.cards))
    return revision


def _read_ahead(
    changes: Iterator[Change], cache: VectorCache, pool: ThreadPoolExecutor, depth: int
) -> Iterator[_Batch]:
    waiting: deque[_Batch] = deque()
    while batch := list(itertools.islice(changes, _BATCH)):
        latest = {change.number: change.thread for change in batch}
        analyses = {number: analyse(thread) for number, thread in latest.items() if thread}
        gists = list(dict.fromkeys(analysis.gist for analysis in analyses.values()))
        known = cache.known(gists)
        waiting.append(_Batch(batch, analyses, known, pool.submit(cache.embed, [g for g in gists if g not in known])))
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
        parts.cards.remove(number)
    parts.vectors.remove(numbers)
    for number, (card, fields, gist) in batch.analyses.items():
        parts.cards.put(number, replace(card, vector=vectors[gist], vector_digest=cache.digest(gist)))
        keywords.add(number, fields)
    if batch.analyses:
        parts.vectors.add(
            list(batch.analyses), unpack([vectors[analysis.gist] for analysis in batch.analyses.values()])
        )


def _stored_vectors(cards: CardTable) -> Iterator[tuple[Sequence[int], Vectors]]:
    for page in cards.pages():
        yield list(page), unpack([card.vector for card in page.values()])
