"""A concept's model: log odds that are linear in an item's vector, whatever that describes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from processors.search.evidence import Scores
from processors.search.matrix import AnyMatrix

# Odds beyond these are trusted less and less, so that no two scores are rounded into one.
_SURE = 5


class Linear(NamedTuple):
    weights: Scores
    bias: float

    def odds(self, vectors: AnyMatrix) -> Scores:
        return vectors @ self.weights + np.float32(self.bias)


class Prior(NamedTuple):
    """What a concept's words say."""

    model: Linear
    belief: float
    """The log odds that they mean anything."""


class Samples(NamedTuple):
    """What a model learns from."""

    vectors: Scores
    present: Scores
    """1 or 0, or a grade between."""
    weights: Scores
    """1 for a person's label, and less for what is less reliable."""

    @classmethod
    def of(cls, found: Sequence[tuple[Scores, float, float]], size: int) -> "Samples":
        matrix, present, weights = (np.array([each[n] for each in found], "f4") for n in range(3))
        return cls(matrix.reshape(-1, size), present, weights)


def chances(odds: Scores) -> Scores:
    tempered = _SURE * np.arcsinh(odds / _SURE)
    return np.asarray(1 / (1 + np.exp(-tempered)), np.float32)
