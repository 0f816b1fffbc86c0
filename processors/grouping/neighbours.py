"""The index that proposes which pictures, or which faces, to compare.

The newest vectors are searched exactly. Each time enough have gathered, they are sealed into a
segment of short codes, which is some ten times quicker to search. A segment learns its codes from
its own vectors, so nothing is ever trained again and no pause grows with the index.
"""

from collections.abc import Collection, Sequence

import faiss
import numpy as np
from numpy.typing import NDArray

from processors.grouping.devices import GpuSegment, gpu_segment

Vectors = NDArray[np.float32]
Numbers = NDArray[np.int64]

SEGMENT = 32768
_CODED_DIMENSIONS = 256
_TRAINING_SAMPLE = 2048
_TRAINING_ROUNDS = 6
# The codes shortlist so many times the number wanted, and a byte a dimension then ranks those.
_SHORTLIST = 3
_FEWEST_ASKED = 6
# FAISS is quick only on multiples of 16 dimensions.
_SPARE = (0, 0), (0, 16)


class _Exact:
    def __init__(self, dimensions: int) -> None:
        self.numbers = np.empty(0, np.int64)
        self._index = faiss.IndexFlatIP(dimensions)

    def add(self, numbers: Numbers, vectors: Vectors) -> None:
        self.numbers = np.concatenate([self.numbers, numbers])
        self._index.add(vectors)

    def take_oldest(self, count: int) -> tuple[Numbers, Vectors]:
        taken = self.numbers[:count], self._index.reconstruct_n(0, count)
        self.remove(np.arange(count))
        return taken

    def remove(self, rows: Numbers) -> None:
        self.numbers = np.delete(self.numbers, rows)
        self._index.remove_ids(faiss.IDSelectorBatch(rows))

    def search(self, vectors: Vectors, count: int) -> tuple[Vectors, Numbers]:
        products, rows = self._index.search(vectors, min(count, len(self.numbers)))
        return products, self.numbers[rows]


class _Sealed:
    def __init__(self, numbers: Numbers, vectors: Vectors) -> None:
        self.numbers = numbers
        coded = min(vectors.shape[1], _CODED_DIMENSIONS)
        # The codes are centred, which keeps distances but not products. So a spare dimension makes
        # all vectors equally long, and the nearest is then that with the highest product.
        squares = np.einsum("ij,ij->i", vectors, vectors)
        self._square = squares.max()
        vectors = np.pad(vectors, _SPARE)
        vectors[:, -1] = np.sqrt(self._square - squares)
        dimensions = vectors.shape[1]
        half_bytes = faiss.IndexPQFastScan(coded, coded // 2, 4)
        half_bytes.pq.cp.niter = _TRAINING_ROUNDS
        principal = faiss.PCAMatrix(dimensions, coded, 0, True)
        self._codes = faiss.IndexPreTransform(principal, half_bytes)
        self._codes.train(vectors[:: max(1, len(vectors) // _TRAINING_SAMPLE)])
        self._codes.add(vectors)
        self._bytes = faiss.index_factory(dimensions, "SQ8")
        self._bytes.train(vectors)
        self._bytes.add(vectors)

    def remove(self, rows: Numbers) -> None:
        self.numbers = np.delete(self.numbers, rows)
        for index in self._codes, self._bytes:
            index.remove_ids(faiss.IDSelectorBatch(rows))

    def search(self, vectors: Vectors, count: int) -> tuple[Vectors, Numbers]:
        both = faiss.IndexRefine(self._codes, self._bytes)
        both.k_factor = _SHORTLIST
        distances, rows = both.search(np.pad(vectors, _SPARE), min(count, len(self.numbers)))
        squares = np.einsum("ij,ij->i", vectors, vectors)[:, None] + self._square
        return (squares - distances) / 2, self.numbers[rows]


class NeighbourIndex:
    """Vectors under numbers, searched by their inner product."""

    def __init__(self, dimensions: int) -> None:
        self._dimensions = dimensions
        self._newest = _Exact(dimensions)
        self._parts: list[_Exact | _Sealed | GpuSegment] = [self._newest]

    def __len__(self) -> int:
        return sum(len(part.numbers) for part in self._parts)

    @property
    def memory(self) -> int:
        """Roughly, in bytes."""
        exact = len(self._newest.numbers)
        sealed_bytes = self._dimensions + min(self._dimensions, _CODED_DIMENSIONS) // 2
        return 4 * self._dimensions * exact + sealed_bytes * (len(self) - exact)

    def add(self, numbers: Sequence[int], vectors: Vectors) -> None:
        self._newest.add(np.array(numbers, np.int64), vectors)
        while len(self._newest.numbers) >= SEGMENT:
            oldest = self._newest.take_oldest(SEGMENT)
            self._parts.append(gpu_segment(*oldest) or _Sealed(*oldest))

    def remove(self, numbers: Collection[int], *, all_but: bool = False) -> None:
        named = np.fromiter(numbers, np.int64)
        for part in self._parts if len(named) or all_but else ():
            if len(rows := np.flatnonzero(np.isin(part.numbers, named, invert=all_but))):
                part.remove(rows)

    def search(
        self, vectors: Vectors, count: int, most: int = 0, close: float = 1
    ) -> list[dict[int, float]]:
        """For each vector, its products with the nearest, nearest first.

        There are `count` of them, and up to `most` as long as they are at least `close`.
        """
        parts = [part for part in self._parts if len(part.numbers)]
        if not (parts and len(vectors)):
            return [{} for _ in vectors]
        most = max(count, most)
        # Few of the nearest lie in any one part, so each is first asked for a few.
        few = min(count, max(_FEWEST_ASKED, _SHORTLIST * count // len(parts)))
        found = [part.search(vectors, most if part is self._newest else few) for part in parts]
        products = np.sort(np.hstack([products for products, _ in found]))
        wanted = np.minimum(products[:, -min(count, products.shape[1])], close)
        found = [
            _further(part, vectors, first, most, wanted)
            for part, first in zip(parts, found, strict=True)
        ]
        products, numbers = (np.hstack(halves) for halves in zip(*found, strict=True))
        best = np.argsort(-products, kind="stable")[:, :most]
        keys = np.take_along_axis(numbers, best, 1).tolist()
        values = rounded(np.take_along_axis(products, best, 1))
        lengths = np.maximum((values >= close).sum(axis=1), min(count, len(self))).tolist()
        rows = zip(keys, values.tolist(), lengths, strict=True)
        return [dict(zip(key[:length], value, strict=False)) for key, value, length in rows]


def _further(
    part: _Exact | _Sealed | GpuSegment,
    vectors: Vectors,
    first: tuple[Vectors, Numbers],
    most: int,
    wanted: Vectors,
) -> tuple[Vectors, Numbers]:
    """Asks for `most` on behalf of the vectors for which even the last found is wanted."""
    products, numbers = first
    more = min(most, len(part.numbers)) - products.shape[1]
    if not (more and len(rows := np.flatnonzero(products[:, -1] >= wanted - 1e-4))):
        return first
    padding = (0, 0), (0, more)
    products, numbers = np.pad(products, padding, constant_values=-np.inf), np.pad(numbers, padding)
    products[rows], numbers[rows] = part.search(vectors[rows], most)
    return products, numbers


def rounded(products: Vectors) -> NDArray[np.float64]:
    """The last bits of a product depend on the batch that it was worked out in."""
    return products.astype(np.float64).round(4)
