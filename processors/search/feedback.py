"""Lifting the documents that resemble a query's best matches.

Texts on one subject answer the same questions, whichever words they use for it. Only the best
candidates are compared, so the cost does not grow with the collection.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from processors.search.evidence import Scores
from processors.vectors import unit_rows

CANDIDATES = 200
LEADERS = 10
NEIGHBOURS = 10
LEADERS_WEIGHT = 0.5
MEANING_WEIGHT = 0.3
# Keeps a document that is like no other from taking the score of the least unlike.
LONELINESS = 0.05
LEAST_SELF_LIKENESS = 0.3


def lifts(leads: Scores, key_terms: Sequence[Mapping[str, float]], meanings: Scores) -> Scores:
    """`leads` are the candidates' scores above the best of the rest, largest first."""
    centred = unit_rows(meanings - meanings.mean(axis=0))
    words = unit_rows(_matrix(key_terms))
    likeness = np.maximum(words @ words.T + MEANING_WEIGHT * centred @ centred.T, 0)
    np.fill_diagonal(likeness, 0)
    by_leaders = _by_leaders(leads, likeness)
    return (by_leaders + _by_neighbours(leads + by_leaders, likeness)).astype(np.float32)


def _by_leaders(leads: Scores, likeness: Scores) -> Scores:
    votes = np.maximum(leads - (leads[LEADERS] if len(leads) > LEADERS else 0), 0) ** 2
    # A leader would otherwise lift every document but itself.
    own = np.maximum(likeness.max(axis=1), LEAST_SELF_LIKENESS)
    support = likeness @ votes + own * votes
    lifted: Scores = LEADERS_WEIGHT * leads[0] * support / (support.max() or 1)
    return lifted


def _by_neighbours(scores: Scores, likeness: Scores) -> Scores:
    least = np.sort(likeness, axis=1)[:, -NEIGHBOURS:][:, :1]
    weights = (likeness * (likeness >= least)) ** 2
    mean: Scores = weights @ scores / (weights.sum(axis=1) + LONELINESS)
    return mean


def _matrix(key_terms: Sequence[Mapping[str, float]]) -> Scores:
    columns = {stem: n for n, stem in enumerate(dict.fromkeys(s for one in key_terms for s in one))}
    matrix = np.zeros((len(key_terms), len(columns)), np.float32)
    for row, terms in zip(matrix, key_terms, strict=True):
        row[[columns[stem] for stem in terms]] = list(terms.values())
    return matrix
