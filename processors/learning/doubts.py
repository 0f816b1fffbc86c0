"""Choosing the items whose labels would teach a concept most."""

import numpy as np

from processors.search.evidence import Mask, Scores
from processors.search.fusion import in_order
from processors.search.matrix import AnyMatrix

_CANDIDATES_EACH = 10
# A likely positive teaches more than a likely negative, since the collection supplies those.
MOST_DOUBTFUL = 0.6


def most_doubtful(chances: Scores, vectors: AnyMatrix, open_: Mask, limit: int) -> list[int]:
    """Rows that the model is unsure of, each unlike those before it."""
    doubt = np.minimum(chances / MOST_DOUBTFUL, (1 - chances) / (1 - MOST_DOUBTFUL))
    rows = in_order(np.flatnonzero(open_), _CANDIDATES_EACH * limit, doubt)
    likeness = vectors[rows] @ vectors[rows].T
    worth, novelty, chosen = doubt[rows] + 1e-6, np.ones(len(rows)), []
    for _ in range(min(limit, len(rows))):
        best = int(np.argmax(worth * novelty))
        chosen.append(int(rows[best]))
        novelty = np.minimum(novelty, np.maximum(1 - likeness[best], 1e-6))
        worth[best] = -1
    return chosen
