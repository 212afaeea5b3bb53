"""The FAISS index: exact while the archive is small, clustered once it is large."""

import logging
import math
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

from index.encoders import Vectors

log = logging.getLogger(__name__)

EXACT_UP_TO = 30_000
WANTED_RECALL = 0.95
_RECALL_DEPTH = 10
_RECALL_QUERIES = 200
_TRAINING_PER_CLUSTER = 40

Pages = Callable[[], Iterable[tuple[Sequence[int], Vectors]]]  # every thread's number and vector, a page at a time


def unpack(packed: Sequence[bytes]) -> Vectors:
    return np.frombuffer(b"".join(packed), np.float16).reshape(len(packed), -1).astype(np.float32)


def _ids(numbers: Sequence[int]) -> NDArray[np.int64]:
    return np.asarray(numbers, np.int64)


def _clusters_for(size: int) -> int:
    return int(2 * math.sqrt(size))


class VectorIndex:
    def __init__(self, file: Path | None = None) -> None:
        self._index: Any = None
        if file and file.stat().st_size:
            with file.open("rb") as stream:  # in pieces, since deserialising would hold it three times over
                self._index = faiss.read_index(faiss.PyCallbackIOReader(stream.read))
        self._highest = math.inf if self._index else -1

    def to_bytes(self) -> bytes:
        """FAISS's own file format."""
        return faiss.serialize_index(self._index).tobytes() if self._index else b""

    @property
    def size(self) -> int:
        return int(self._index.ntotal) if self._index else 0

    @property
    def is_exact(self) -> bool:
        return not isinstance(self._index, faiss.IndexIVF)

    def add(self, numbers: Sequence[int], vectors: Vectors) -> None:
        if self._index is None:
            self._index = faiss.index_factory(vectors.shape[1], "IDMap,SQfp16", faiss.METRIC_INNER_PRODUCT)
        self._index.add_with_ids(vectors, _ids(numbers))
        self._highest = max(self._highest, *numbers)

    def remove(self, numbers: Sequence[int]) -> None:
        # Removing scans the whole index, which a first build would otherwise do for every batch.
        if self._index and min(numbers) <= self._highest:
            self._index.remove_ids(_ids(numbers))

    def search(self, vector: Vectors, limit: int) -> list[int]:
        if not self.size:
            return []
        # For one query, waking OpenMP's threads costs more than they save.
        faiss.omp_set_num_threads(1)
        return [number for number in self._index.search(vector[None], limit)[1][0].tolist() if number >= 0]

    def fit_to_size(self, pages: Pages, exact_up_to: int = EXACT_UP_TO) -> float | None:
        """Clusters the vectors when the archive has outgrown its index, and then returns the measured recall."""
        if self.size <= exact_up_to or (not self.is_exact and _clusters_for(self.size) < 2 * self._index.nlist):
            return None
        clusters = _clusters_for(self.size)
        step = max(1, self.size // (clusters * _TRAINING_PER_CLUSTER))
        sample = np.concatenate([vectors[::step] for _, vectors in pages()])
        clustered = faiss.index_factory(sample.shape[1], f"IVF{clusters},SQ8", faiss.METRIC_INNER_PRODUCT)
        clustered.cp.min_points_per_centroid = 1
        clustered.train(sample)
        queries = np.ascontiguousarray(sample[:: max(1, len(sample) // _RECALL_QUERIES)])
        exact = faiss.ResultHeap(len(queries), _RECALL_DEPTH, keep_max=True)
        for numbers, vectors in pages():
            clustered.add_with_ids(vectors, _ids(numbers))
            exact.add_result(queries @ vectors.T, np.tile(_ids(numbers), (len(queries), 1)))
        exact.finalize()
        recall = _probe_until_recalled(clustered, queries, exact.I)
        log.info(
            "Clustered %d vectors: probing %d of %d clusters recalls %.3f.",
            self.size,
            clustered.nprobe,
            clusters,
            recall,
        )
        self._index = clustered
        return recall


def _probe_until_recalled(index: Any, queries: Vectors, nearest: NDArray[np.int64]) -> float:
    index.nprobe = 8
    while True:
        # Twice the depth, as a question takes, since the ranking scores each candidate exactly anyway.
        found = index.search(queries, 2 * _RECALL_DEPTH)[1]
        recall = float((nearest[:, :, None] == found[:, None, :]).any(axis=2).mean())
        if recall >= WANTED_RECALL or index.nprobe >= index.nlist:
            return recall
        index.nprobe = min(index.nlist, index.nprobe * 3 // 2)
