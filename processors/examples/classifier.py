"""A classifier trained on the spot from a few examples, against the rest of the collection."""

import numpy as np

from processors.search.evidence import Evidence, Mask, Scores
from processors.search.matrix import AnyMatrix, best_cosines

BACKGROUND = 2000
_REGULARISATION = 10
# Those marked wrong together weigh this share of the background.
_MARKED_SHARE = 0.5
# Of the way from the usual item to a typical right answer.
_RELEVANT = 0.5
_SAME_KIND = 0.85
_SAME_ITEM = 0.999


def same_kind(items: AnyMatrix, usable: Mask, like: Scores, unlike: Scores) -> Evidence:
    """Scores run from 0 for the usual item to about 1 for the examples."""
    nearest = best_cosines(items, like)
    # The collection stands in for wrong answers, but for those of it that are clearly right.
    background = sample(items, usable & (nearest < _SAME_KIND))
    scores = trained(items, like, unlike, background) if len(background) else nearest
    # Examples score better than the items that they stand for, the more so the fewer they are.
    typical = len(like) / (len(like) + 1)
    wanted = usable & (nearest > best_cosines(items, unlike))
    relevant = (scores >= _RELEVANT * typical) | (nearest > _SAME_ITEM)
    return Evidence("classifier", scores * wanted, wanted & relevant)


def sample(rows: AnyMatrix, chosen: Mask) -> Scores:
    found = np.flatnonzero(chosen)
    return rows[found[:: len(found) // BACKGROUND + 1]]


def trained(rows: AnyMatrix, like: Scores, unlike: Scores, background: Scores) -> Scores:
    from sklearn.linear_model import LogisticRegression

    sets = (like, 1), (unlike, _MARKED_SHARE), (background, 1)
    weights = np.concatenate([np.full(len(each), share / (len(each) or 1)) for each, share in sets])
    known = np.vstack([like, unlike, background])
    # Embedders differ in how widely they spread their vectors.
    known = known - background.mean(axis=0)
    known /= np.sqrt(np.mean(np.sum(known**2, axis=1))) or 1
    model = LogisticRegression(C=_REGULARISATION, max_iter=200)
    direction = model.fit(known, np.arange(len(known)) < len(like), weights).coef_[0]
    direction = direction.astype(np.float32)
    usual, right = np.median(background @ direction), np.mean(like @ direction)
    return np.asarray((rows @ direction - usual) / max(right - usual, 1e-6), np.float32)
