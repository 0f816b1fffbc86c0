"""Concept fusion: the scores of some base concepts, as more features for a new one."""

from typing import NamedTuple

import numpy as np

from processors.learning.linear import chances
from processors.search.evidence import Scores
from processors.search.matrix import AnyMatrix

SELECTED = 32
# Beside a unit vector, of which about half varies from photo to photo.
_SCALE = 0.25


class Bases(NamedTuple):
    weights: Scores
    """A row for each."""
    bias: float

    def features(self, vectors: AnyMatrix) -> Scores:
        return np.float32(_SCALE) * self.chances(vectors)

    def appended(self, vectors: Scores) -> Scores:
        return np.hstack([vectors, self.features(vectors)])

    def chances(self, vectors: AnyMatrix) -> Scores:
        return chances(vectors @ self.weights.T + np.float32(self.bias))


def select(bases: Bases, background: Scores) -> Bases:
    """Greedily: high entropy in the collection, and low mutual information with those chosen."""
    present = bases.chances(background).astype(float)
    shares = present.mean(axis=0)
    entropy = _information(shares) + _information(1 - shares)
    overlap, chosen = np.zeros(len(shares)), list[int]()
    for _ in range(SELECTED):
        gain = entropy - overlap
        gain[chosen] = -np.inf
        chosen.append(best := int(np.argmax(gain)))
        both = present[:, best] @ present / len(present)
        cells = both, shares - both, shares[best] - both, 1 - shares - shares[best] + both
        overlap = np.maximum(overlap, entropy + entropy[best] - sum(map(_information, cells)))
    return bases._replace(weights=bases.weights[chosen])


def _information(shares: np.ndarray) -> np.ndarray:
    return np.asarray(-shares * np.log2(np.maximum(shares, 1e-12)))
