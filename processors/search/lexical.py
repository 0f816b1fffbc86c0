"""BM25F: scoring items by where and how often they have a query's words."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from processors.search.evidence import Evidence, Mask, Scores
from processors.search.matrix import Places
from processors.search.words import DEFAULT_LANGUAGE, runs

SATURATION = 1.5
LENGTH_DISCOUNT = 0.7
MAX_TERMS = 64
# An item is relevant with this share of the query, and this share of the most that any item has.
LEAST_COVERAGE = 0.4
LEAST_OF_BEST = 0.55
# On the scale of `Vocabulary`, a word counts in full from here; "the" and "of" count nothing.
FULL_INFORMATION = 0.5


class Term(NamedTuple):
    words: tuple[str, ...]
    """One, or in a script without spaces, two characters in a row."""
    weight: float = 1

    @property
    def shown(self) -> str:
        return "".join(self.words)


class Tally(NamedTuple):
    """A sum for each row that has any. Most rows lack most words."""

    rows: Places
    """Rising."""
    sums: Scores

    @classmethod
    def of(cls, rows: Places, values: Scores | Mask) -> "Tally":
        distinct, places = np.unique(rows[values != 0], return_inverse=True)
        return cls(distinct, np.bincount(places, values[values != 0]).astype(np.float32))

    @classmethod
    def total(cls, parts: Sequence["Tally"]) -> "Tally":
        return (
            parts[0]
            if len(parts) == 1
            else cls.of(*map(np.concatenate, zip(_NONE, *parts, strict=True)))
        )

    def has(self, row: int) -> bool:
        return bool(np.searchsorted(self.rows, row) < np.searchsorted(self.rows, row, "right"))


_NONE = Tally(np.zeros(0, np.intp), np.zeros(0, np.float32))

Counts = Mapping[str, Tally]
"""By field, how often each row has a term: weighted, and discounted for the text's length."""


def query_terms(text: str, languages: Sequence[str]) -> list[Term]:
    """Weighed as words of that one of the collection's languages in which they are commonest."""
    pieces = (
        tuple(run[start : start + 2]) for run in runs(text) for start in range(max(1, len(run) - 1))
    )
    found = list(dict.fromkeys(pieces))
    if len(found) < 2:
        return [Term(words) for words in found]

    from processors.text.terms import Vocabulary

    vocabularies = map(Vocabulary, sorted({DEFAULT_LANGUAGE, *languages}))
    informations = min(
        ([each.term("".join(words)).information for words in found] for each in vocabularies),
        key=sum,
    )
    terms = [
        Term(words, min(1, information / FULL_INFORMATION))
        for words, information in zip(found, informations, strict=True)
        if information
    ]
    terms.sort(key=lambda term: -term.weight)
    return terms[:MAX_TERMS] or [Term(words) for words in found[:MAX_TERMS]]


def length_discount(lengths: NDArray[np.int32], means: Scores) -> Scores:
    return (1 / (1 - LENGTH_DISCOUNT + LENGTH_DISCOUNT * lengths / means)).astype(np.float32)


def score(found: Mapping[Term, Counts], scope: Mask, items: int) -> Iterator[Evidence]:
    """One for each field. Together they give 1 to a text of average length with each word once."""
    rows = len(scope)
    parts: dict[str, Scores] = defaultdict(lambda: np.zeros(rows, np.float32))
    coverage, whole = np.zeros(rows, np.float32), 0.0
    for term, counts in found.items():
        total = Tally.total(list(counts.values()))
        having = len(total.rows)
        weight = term.weight * math.log(1 + (items - having + 0.5) / (having + 0.5))
        # A word that nothing has is no rarer than one that a few have.
        weight = min(weight, term.weight * math.log(2 + items / 4))
        whole += weight
        coverage[total.rows] += np.float32(weight)
        share = np.float32(weight * (1 + SATURATION)) / (total.sums + SATURATION)
        for field, count in counts.items():
            parts[field][count.rows] += share[np.searchsorted(total.rows, count.rows)] * count.sums
    enough = coverage >= max(LEAST_COVERAGE * whole, LEAST_OF_BEST * (coverage * scope).max())
    for field, scores in parts.items():
        matched = enough & (scores > 0)
        yield Evidence(field, scores / np.float32(whole), matched, partial(_terms, found, field))


def _terms(found: Mapping[Term, Counts], field: str, row: int) -> list[str]:
    return [term.shown for term, counts in found.items() if counts.get(field, _NONE).has(row)]
