"""Which of a collection's pictures look like which."""

from collections.abc import Iterable, Iterator, Mapping
from operator import itemgetter

import numpy as np

from processors.grouping.neighbours import NeighbourIndex, Vectors, rounded
from processors.models.catalog import EMBEDDING_SIZE
from streams.condensator.pending import Pending
from streams.store.pictures import Pictures

# In a crowd of look-alikes, such as one match or party, a photo's own scene can rank far down.
CROWD_SIMILARITY, CROWD_REACH = 0.8, 6
NEW_AT_A_TIME = 2048

Cosines = dict[int, float]
"""By the pictures' numbers, nearest first."""


class Lookalikes:
    """Holds a collection's index, which is a cache of the stored vectors."""

    def __init__(self, count: int) -> None:
        self.index = NeighbourIndex(EMBEDDING_SIZE)
        self.count = count
        self._last_number = 0
        self._removals = 0
        self._of_newest: dict[int, Cosines] = {}

    def take_in(self, pictures: Pictures, pending: Pending) -> Iterator[tuple[int, Cosines]]:
        """Follows a batch, and gives each new picture with the earlier ones that it looks like."""
        self._of_newest = {}
        if pictures.removals == self._removals + len(pending.removed_pictures):
            self.index.remove(pending.removed_pictures)
        elif len(self.index):
            # Another process has removed some.
            self.index.remove(pictures.embedded_numbers(), all_but=True)
        self._removals = pictures.removals

        new = sorted(pictures.numbers(pending.new_pictures).values())
        if not new:
            return
        self._load(pictures, before=new[0])
        for numbers, vectors in pictures.embedded_after(self._last_number, NEW_AT_A_TIME):
            known, together = self._search(vectors), rounded(vectors @ vectors.T)
            self._add(numbers, vectors)
            self._of_newest = {}
            for number, near, cosines in zip(numbers, known, together, strict=True):
                least = min(CROWD_SIMILARITY, *near.values()) if len(near) >= self.count else -1
                rows = np.flatnonzero(cosines >= least).tolist()
                mates = [(numbers[row], float(cosines[row])) for row in rows]
                self._of_newest[number] = self._closest([*near.items(), *mates])
                yield number, self._closest([*near.items(), *(m for m in mates if m[0] < number)])

    def of(self, pictures: Pictures, checksums: Iterable[str]) -> dict[str, dict[str, float]]:
        """For each, cosines by checksum, nearest first. A picture is among its own look-alikes."""
        numbers = pictures.numbers(checksums)
        found: Mapping[int, Cosines] = self._of_newest
        if others := [sha256 for sha256, number in numbers.items() if number not in found]:
            self._load(pictures)
            searched = zip(others, self._search(pictures.vectors(others)), strict=True)
            found = {**found, **{numbers[sha256]: row for sha256, row in searched}}
        names = pictures.checksums({n for number in numbers.values() for n in found[number]})
        return {
            sha256: {names[other]: cosine for other, cosine in found[number].items()}
            for sha256, number in numbers.items()
        }

    def _load(self, pictures: Pictures, before: int | None = None) -> None:
        """What an earlier run or another process has stored."""
        for numbers, vectors in pictures.embedded_after(self._last_number, before=before):
            self._add(numbers, vectors)

    def _add(self, numbers: list[int], vectors: Vectors) -> None:
        self.index.add(numbers, vectors)
        self._last_number = numbers[-1]

    def _search(self, vectors: Vectors) -> list[Cosines]:
        return self.index.search(vectors, self.count, CROWD_REACH * self.count, CROWD_SIMILARITY)

    def _closest(self, cosines: Iterable[tuple[int, float]]) -> Cosines:
        ranked = sorted(cosines, key=itemgetter(1), reverse=True)[: CROWD_REACH * self.count]
        crowd = [pair for pair in ranked[self.count :] if pair[1] >= CROWD_SIMILARITY]
        return dict(ranked[: self.count] + crowd)
