"""What a concept's words alone say of photos and documents."""

from functools import cache

import numpy as np

from processors.concepts.vectors import load_vectors
from processors.concepts.vocabulary import vocabulary
from processors.learning.fusion import Bases
from processors.learning.linear import Linear, Prior, chances
from processors.learning.meaning import plain_meanings
from processors.search.evidence import Scores
from processors.vectors import unit
from schemas.lessons import Wording

_PLAIN_SHARE = 0.8
# The lead in cosine over a plain noun at which a concept is as likely there as not.
_EVEN_LEAD = 0.056
_STEEPNESS = 110
_EVEN_DOCUMENT_COSINE = 0.25
_DOCUMENT_STEEPNESS = 15
# Words that are less like every default concept than this may well mean nothing.
_FAMILIAR = 0.15
_BELIEF_PER_COSINE = 15
_MOST_BELIEF = 5
# So may a bare name with a number in it.
_NUMBERED = -6
_FEEDBACK = 0.9


def photo_prior(wording: Wording, meaning: Scores) -> Prior:
    known = _default_vectors() - _default_vectors().mean(axis=0)
    likeness = known @ unit(meaning - plain_meanings()[0]) / np.linalg.norm(known, axis=1)
    belief = min(_BELIEF_PER_COSINE * (float(likeness.max()) - _FAMILIAR), _MOST_BELIEF)
    if not wording.description and any(map(str.isdigit, wording.name)):
        belief += _NUMBERED
    return Prior(_by_lead(meaning, plain_meanings()[0]), belief)


def default_prior(name: str) -> Prior:
    """For a concept of the default vocabulary. It needs no text model."""
    meaning = _default_vectors()[list(vocabulary()).index(name)]
    return Prior(_by_lead(meaning, plain_meanings()[1]), _MOST_BELIEF)


def document_prior(meaning: Scores) -> Prior:
    bias = -_DOCUMENT_STEEPNESS * _EVEN_DOCUMENT_COSINE
    return Prior(Linear(np.float32(_DOCUMENT_STEEPNESS) * meaning, bias), 0)


@cache
def base_concepts() -> Bases:
    return Bases(*_by_lead(_default_vectors(), plain_meanings()[1]))


def adapted(model: Linear, background: Scores) -> Linear:
    """Leans towards the items that the words find, and so towards the concept's surroundings."""
    odds = model.odds(background)
    likely = chances(odds)
    found = likely @ (background - background.mean(axis=0)) / (likely.sum() + 1)
    weights = unit(model.weights) + np.float32(_FEEDBACK) * found
    scores = background @ weights
    if not scores.std() > 1e-6:
        return model
    scale = odds.std() / scores.std()
    return Linear(scale * weights, float(odds.mean() - scale * scores.mean()))


def _by_lead(meaning: Scores, plain: Scores) -> Linear:
    weights = np.float32(_STEEPNESS) * (meaning - np.float32(_PLAIN_SHARE) * plain)
    return Linear(weights, -_STEEPNESS * _EVEN_LEAD)


_default_vectors = cache(load_vectors)
