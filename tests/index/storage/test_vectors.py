import numpy as np

from index.encoders.base import unit_rows
from index.storage.vectors import WANTED_RECALL, VectorIndex


def grouped_vectors(count):
    random = np.random.default_rng(1)
    centres = random.normal(size=(60, 32))
    return unit_rows(centres[random.integers(60, size=count)] + random.normal(size=(count, 32)))


def test_a_small_index_is_exact_and_survives_being_stored(tmp_path):
    vectors, index = grouped_vectors(50), VectorIndex()
    index.add(range(100, 150), vectors)
    assert index.fit_to_size(list) is None
    (tmp_path / "vectors").write_bytes(index.to_bytes())
    stored = VectorIndex(tmp_path / "vectors")
    stored.remove([103])
    assert stored.is_exact
    assert stored.search(vectors[7], 1) == [107]
    assert 103 not in stored.search(vectors[3], 50)


def test_a_large_index_is_clustered_and_still_finds_what_exact_search_finds(tmp_path):
    vectors, index = grouped_vectors(4100), VectorIndex()
    queries, vectors = vectors[:100], vectors[100:]
    index.add(range(4000), vectors)
    assert index.fit_to_size(lambda: [(range(4000), vectors)], exact_up_to=1000) >= WANTED_RECALL
    (tmp_path / "vectors").write_bytes(index.to_bytes())
    stored = VectorIndex(tmp_path / "vectors")
    nearest = np.argsort(-queries @ vectors.T)[:, :10]
    found = [len(set(stored.search(query, 20)) & set(wanted)) for query, wanted in zip(queries, nearest, strict=True)]
    assert not stored.is_exact
    assert np.mean(found) / 10 > 0.9
    stored.remove([5])
    stored.add([9000], vectors[5:6])
    assert stored.search(vectors[5], 1) == [9000]
