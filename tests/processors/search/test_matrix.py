import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from processors.search import matrix
from processors.search.fusion import in_order
from processors.search.matrix import Matrix, best_cosines


def grown(dense, cuts):
    """Each stage of a matrix that is given the rows which are not zeros."""
    stages = [Matrix((0, dense.shape[1]))]
    for start, end in zip([0, *cuts], [*cuts, len(dense)], strict=True):
        rows = start + np.flatnonzero(dense[start:end].any(axis=1))
        stages.append(stages[-1].extended(end, rows, dense[rows]))
    return stages


@pytest.mark.parametrize(("most_exact", "error"), [(10_000, 1e-6), (1500, 2e-3)])
def test_every_stage_acts_as_its_array_does(monkeypatch, most_exact, error):
    monkeypatch.setattr(matrix, "MOST_EXACT", most_exact)
    rng = np.random.default_rng(0)
    dense = rng.standard_normal((5000, 384), np.float32)
    dense[:, 7] += 10  # As real embeddings have.
    dense /= np.linalg.norm(dense, axis=1, keepdims=True)
    dense[rng.random(5000) < 0.3] = 0
    for stage in grown(dense, [0, 3, 1700, 1701, 1701, 4000]):
        own, rows = dense[: len(stage)], rng.permutation(len(stage))[:300]
        assert np.allclose(stage @ dense[:20].T, own @ dense[:20].T, rtol=0, atol=error)
        assert np.allclose(stage[rows], own[rows], rtol=0, atol=error)
    best = (dense @ dense[:20].T).max(axis=1)
    assert np.allclose(best_cosines(stage, dense[:20]), best, rtol=0, atol=error)
    assert np.allclose(np.vecdot(stage[range(5000)], dense), dense.any(axis=1), atol=1e-3)

    swapped = stage.replaced(np.array([5, 4999]), dense[[1, 2]])
    assert np.allclose(swapped[[4999, 6, 5]], dense[[2, 6, 1]], atol=error)
    assert np.isclose((swapped @ dense[2])[4999], dense[2] @ dense[2])


@settings(derandomize=True)
@given(st.lists(st.tuples(*[st.sampled_from([0, 1, 2, np.nan])] * 2)), st.integers(1, 12))
def test_the_best_few_are_the_start_of_the_whole_order(pairs, count):
    scores, ties = np.array(pairs, float).reshape(-1, 2).T
    whole = np.lexsort((-ties, -scores))
    assert in_order(np.arange(len(pairs)), count, scores, ties).tolist() == whole[:count].tolist()
