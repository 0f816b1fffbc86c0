"""Keeping the indexes of the collections that were written last."""

from collections import OrderedDict
from typing import NamedTuple

from processors.faces.people import People
from processors.grouping.neighbours import SEGMENT
from schemas.settings.matching import MatchingSettings
from streams.condensator.lookalikes import Lookalikes

# Small indexes load in a moment and large ones do not, so a stream of small ones evicts no large.
MOST_OF_A_KIND, SMALL_BYTES, LARGE_BYTES = 64, 200_000_000, 2_000_000_000


class Indexes(NamedTuple):
    lookalikes: Lookalikes
    people: People

    @property
    def size(self) -> int:
        return len(self.lookalikes.index)

    @property
    def memory(self) -> int:
        return self.lookalikes.index.memory + self.people.index.memory


class IndexCache:
    def __init__(self, settings: MatchingSettings) -> None:
        self._settings = settings
        self._held: OrderedDict[str, Indexes] = OrderedDict()

    @property
    def size(self) -> int:
        return sum(indexes.size for indexes in list(self._held.values()))

    def of(self, name: str) -> Indexes:
        if name not in self._held:
            self._held[name] = Indexes(Lookalikes(self._settings.neighbours), People())
        self._held.move_to_end(name)
        return self._held[name]

    def drop(self, name: str) -> None:
        self._held.pop(name, None)

    def trim(self) -> None:
        """The latest of each kind stays, whatever its size."""
        for large, most in (False, SMALL_BYTES), (True, LARGE_BYTES):
            names = [name for name, held in self._held.items() if (held.size >= SEGMENT) == large]
            total = sum(self._held[name].memory for name in names)
            for place, name in enumerate(names[:-1]):
                if total > most or len(names) - place > MOST_OF_A_KIND:
                    total -= self._held.pop(name).memory
