"""Cosines as scores: 0 for an unrelated item and about 1 for a clear match."""

from functools import cache
from typing import NamedTuple

import numpy as np

from processors.concepts.vectors import load_vectors
from processors.search.evidence import Evidence, Mask, Scores
from processors.search.matrix import AnyMatrix


class CutOff(NamedTuple):
    """Something is always nearest, so the best must be convincing before any item counts."""

    convincing: float
    least: float
    share_of_best: float

    def passed_by(self, values: Scores, scope: Mask) -> Mask:
        best = float((values * scope).max())
        least = max(self.least, self.share_of_best * best) if best >= self.convincing else np.inf
        passed: Mask = values >= least
        return passed


# A photo is judged by how far the query leads the average concept, as some are near every text.
PICTURES = CutOff(convincing=0.065, least=0.05, share_of_best=0.6)
CLEAR_LEAD = 0.1
# In the order of results, taking off all of that nearness overcorrects.
BASELINE_KEPT = 0.6

MEANINGS = CutOff(convincing=0.45, least=0.35, share_of_best=0.82)
UNRELATED_MEANING = 0.15
MEANING_WEIGHT = 0.7
CLEAR_MEANING = MEANING_WEIGHT * (0.55 - UNRELATED_MEANING)


def baselines(photos: AnyMatrix) -> Scores:
    """How near each photo is to the average concept."""
    return photos @ _average_concept()


def pictures(cosines: Scores, baselines: Scores, present: Mask, scope: Mask) -> Evidence:
    leads = (cosines - baselines) * present
    kept = BASELINE_KEPT * (baselines - baselines[present].mean()) * present
    scores = ((leads + kept) / CLEAR_LEAD).astype(np.float32)
    return Evidence("picture", scores, PICTURES.passed_by(leads, scope))


def meanings(cosines: Scores, present: Mask, scope: Mask) -> Evidence:
    scores = (MEANING_WEIGHT * (cosines - UNRELATED_MEANING) * present).astype(np.float32)
    return Evidence("meaning", scores, MEANINGS.passed_by(cosines * present, scope))


@cache
def _average_concept() -> Scores:
    mean: Scores = load_vectors().mean(axis=0)
    return mean
