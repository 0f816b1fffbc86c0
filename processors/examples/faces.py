"""Which faces are those of the person in some examples."""

from collections.abc import Sequence

import numpy as np

from processors.examples.classifier import sample, trained
from processors.faces.sightings import Thresholds
from processors.search.evidence import Mask, Scores
from processors.search.matrix import AnyMatrix, best_cosines

# The score of a face that is only just alike enough.
_LEAST_SCORE = 0.5
_SAME_FACE = 0.999


def common_faces(examples: Sequence[Scores], thresholds: Thresholds) -> Scores:
    """One face of each example: that which the others show too, or else the first."""
    chosen = []
    for place, faces in enumerate(examples):
        support = np.zeros(len(faces))
        for other in (*examples[:place], *examples[place + 1 :]):
            support += ((faces @ other.T).max(axis=1) - thresholds.plausible).clip(0)
        chosen.append(faces[support.argmax()])
    return np.stack(chosen)


def same_face(
    faces: AnyMatrix, lengths: Scores, like: Scores, unlike: Scores, thresholds: Thresholds
) -> tuple[Scores, Mask]:
    """The embedder's own thresholds say who it may be, and the classifier orders those."""
    nearest = best_cosines(faces, like)
    # Halfway, so that neither one odd example nor one lucky likeness decides.
    likeness = (nearest + faces @ like.mean(axis=0)) / 2
    relevant = (likeness >= thresholds.same) | (nearest >= _SAME_FACE * lengths)
    relevant &= nearest > best_cosines(faces, unlike, least=0)
    lead = (likeness - thresholds.same) / (1 - thresholds.same)
    scores = _LEAST_SCORE + (1 - _LEAST_SCORE) * lead
    background = sample(faces, likeness < thresholds.plausible)
    if len(like) + len(unlike) > 1 and len(background):
        scores = (scores + trained(faces, like, unlike, background)) / 2
    return scores, relevant
