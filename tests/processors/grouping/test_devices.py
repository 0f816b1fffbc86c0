"""The GPU's segments, with FAISS's flat index for the CPU in place of its twin for the GPU."""

import faiss
import numpy as np
import pytest

from processors.grouping import devices, neighbours
from processors.grouping.neighbours import NeighbourIndex


@pytest.fixture
def vectors(monkeypatch):
    monkeypatch.setattr(neighbours, "SEGMENT", 100)
    monkeypatch.setattr(devices, "_has_gpu", lambda: True)
    drawn = np.random.default_rng(1).normal(size=(350, 32)).astype(np.float32)
    return drawn / np.linalg.norm(drawn, axis=1, keepdims=True)


def test_full_segments_go_to_the_gpu_and_search_stays_exact_after_removals(vectors, monkeypatch):
    made = []
    monkeypatch.setattr(
        devices, "gpu_index", lambda size: made.append(faiss.IndexFlatIP(size)) or made[-1]
    )
    index = NeighbourIndex(32)
    index.add(range(1000, 1099), vectors[:99])
    assert not made
    index.add(range(1099, 1350), vectors[99:])
    gone = {*range(100), *range(100, 350, 3)}
    index.remove([1000 + row for row in gone])

    kept = np.array([row for row in range(350) if row not in gone])
    nearest = kept[np.argsort(-vectors[:20] @ vectors[kept].T)[:, :80]] + 1000
    assert [list(found) for found in index.search(vectors[:20], 80)] == nearest.tolist()
    assert [each.ntotal for each in made] == [0, 66, 67]


def test_a_segment_that_the_gpu_refuses_is_sealed_on_the_cpu(vectors, monkeypatch, caplog):
    def full(_):
        raise RuntimeError("out of memory")

    monkeypatch.setattr(devices, "gpu_index", full)
    index = NeighbourIndex(32)
    index.add(range(120), vectors[:120])

    assert [list(found) for found in index.search(vectors[:3], 1)] == [[0], [1], [2]]
    assert "Searching 100 vectors on the CPU. The GPU refused: out of memory" in caplog.text
