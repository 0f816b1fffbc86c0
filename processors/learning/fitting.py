"""The whole fit of one concept to one kind of vector."""

from typing import NamedTuple

import numpy as np

from processors.learning import fusion
from processors.learning.learner import learn
from processors.learning.linear import Linear, Prior, Samples
from processors.learning.zero_shot import adapted
from processors.search.evidence import Scores
from processors.search.matrix import AnyMatrix


class Fitted(NamedTuple):
    model: Linear
    bases: fusion.Bases | None

    def odds(self, vectors: AnyMatrix) -> Scores:
        own, fused = np.split(self.model.weights, [vectors.shape[1]])
        odds = Linear(own, self.model.bias).odds(vectors)
        return odds + self.bases.features(vectors) @ fused if self.bases else odds


def fit(
    prior: Prior | None, samples: Samples, background: Scores, bases: fusion.Bases | None = None
) -> Fitted | None:
    """`bases` are those to select from for fusion. None if there is nothing to go by."""
    words = prior and adapted(prior.model, background)
    if bases := fusion.select(bases, background) if bases and len(samples.weights) else None:
        samples = samples._replace(vectors=bases.appended(samples.vectors))
        background = bases.appended(background)
        words = words and Linear(np.pad(words.weights, (0, fusion.SELECTED)), words.bias)
    model = learn(prior and words and Prior(words, prior.belief), samples, background)
    return model and Fitted(model, bases)
