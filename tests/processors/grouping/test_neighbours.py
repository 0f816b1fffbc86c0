import numpy as np
import pytest

from processors.grouping import neighbours
from processors.grouping.neighbours import NeighbourIndex

SEGMENT, COUNT = 1024, 2600


@pytest.fixture(autouse=True)
def small_segments(monkeypatch):
    monkeypatch.setattr(neighbours, "SEGMENT", SEGMENT)


def clustered(seed, dimensions, crowd=0, common=0.1):
    """Unit vectors around a common direction, as embeddings lie. The first `crowd` are alike."""
    rng = np.random.default_rng(seed)
    spread = 1 / np.sqrt(np.arange(1, dimensions + 1))
    subjects = rng.normal(size=(100, dimensions))[rng.integers(100, size=COUNT)]
    vectors = (subjects + rng.normal(size=(COUNT, dimensions))) * spread
    vectors[:crowd] = vectors[0] + 0.3 * rng.normal(size=(crowd, dimensions)) * spread
    vectors += common * rng.normal(size=dimensions)
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def filled(vectors):
    index = NeighbourIndex(vectors.shape[1])
    for start in range(0, len(vectors), 700):
        page = vectors[start : start + 700]
        index.add(range(start, start + len(page)), page)
    return index


@pytest.mark.parametrize(("dimensions", "shortest", "common"), [(768, 1, 0.1), (128, 0.95, 1)])
def test_sealed_segments_find_what_exact_search_does(dimensions, shortest, common):
    """Faces lie close together and are shortened by doubt, so length counts as much as angle."""
    lengths = np.random.default_rng(0).uniform(shortest, 1, (COUNT, 1)).astype(np.float32)
    vectors = clustered(1, dimensions, common=common) * lengths
    queries = vectors[::13]
    products = queries @ vectors.T
    found = filled(vectors).search(queries, 16)

    exact = np.argsort(-products)[:, :16]
    assert np.mean([n in row for true, row in zip(exact, found, strict=True) for n in true]) > 0.98
    for row, true in zip(found, products, strict=True):
        assert list(row.values()) == sorted(row.values(), reverse=True)
        assert list(row.values()) == pytest.approx(true[list(row)], abs=0.005)


def test_a_search_reaches_further_only_in_a_crowd():
    vectors = clustered(2, 128, crowd=40)
    in_crowd, alone = filled(vectors).search(vectors[[0, 100]], 4, most=64, close=0.88)
    assert set(in_crowd) == set(range(40))
    assert len(alone) == 4


def test_what_is_removed_is_never_found_and_the_rest_keeps_its_numbers():
    vectors = clustered(3, 128)
    index = filled(vectors)
    index.remove(range(0, COUNT, 2))
    kept = [5, SEGMENT + 1, COUNT - 1]
    for number, row in zip(kept, index.search(vectors[kept], 8), strict=True):
        assert next(iter(row)) == number
        assert all(other % 2 for other in row)

    index.remove(kept[1:], all_but=True)
    assert len(index) == 2
    assert [list(row) for row in index.search(vectors[kept[1:]], 8)] == [kept[1:], kept[:0:-1]]


def test_a_segment_of_one_vector_over_and_over_is_still_searched():
    vectors = np.repeat(clustered(4, 128)[:1], SEGMENT + 5, axis=0)
    [found] = filled(vectors).search(vectors[:1], 4, most=24, close=0.8)
    assert list(found.values()) == pytest.approx([1] * 24, abs=0.001)


def test_an_empty_index_finds_nothing():
    assert NeighbourIndex(128).search(clustered(5, 128)[:2], 4) == [{}, {}]
