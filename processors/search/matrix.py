"""The vectors of many items: exact while they are few, and then in a byte for each number."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from processors.search.evidence import Scores

MOST_EXACT = 100_000
# In single precision, a block stays in the processor's cache.
BLOCK = 1024
EXAMPLES_AT_ONCE = 8

Places = NDArray[np.intp]


class _Block(NamedTuple):
    rows: Places
    """Rising."""
    levels: NDArray[np.float32 | np.int8]
    steps: Scores

    def rounded(self, centre: Scores) -> "_Block":
        exact = self.levels - centre
        peaks = np.maximum(exact.max(axis=1), -exact.min(axis=1)).clip(1e-9)
        levels = np.rint(exact * (127 / peaks)[:, None])
        # With this step, the cosines with the vector itself and with those near it err least.
        steps = np.vecdot(exact, exact) / np.vecdot(levels, exact).clip(1e-9)
        return _Block(self.rows, levels.astype(np.int8), steps)


@dataclass(frozen=True)
class Matrix:
    """Multiplied and indexed as an array is. A row with no vector is zeros, and takes no memory.

    It never changes, and shares its blocks with those made from it.
    """

    shape: tuple[int, int]
    _blocks: tuple[_Block, ...] = ()
    _instead: tuple[_Block, ...] = ()
    _centre: Scores | None = None
    """Once vectors are rounded, the blocks hold what each differs by from this."""

    def __len__(self) -> int:
        return self.shape[0]

    def extended(self, length: int, rows: Places, vectors: Scores) -> "Matrix":
        """`rows` are rising, and lie between its old length and the new one."""
        blocks, centre, new = list(self._blocks), self._centre, _exact(rows, vectors)
        if centre is None and (count := sum(len(one.rows) for one in (*blocks, new))) > MOST_EXACT:
            # Embeddings share a few large numbers, which would make the steps five times as wide.
            centre = np.sum([one.levels.sum(axis=0) / count for one in (*blocks, new)], axis=0)
            blocks = [block.rounded(centre) for block in blocks]
        if centre is not None:
            new = new.rounded(centre)
        if len(rows) and blocks:
            last = blocks.pop()
            new = _Block(
                np.concatenate([last.rows, new.rows]),
                np.concatenate([last.levels, new.levels]),
                np.concatenate([last.steps, new.steps]),
            )
        for start in range(0, len(new.rows), BLOCK):
            blocks.append(_Block._make(part[start : start + BLOCK].copy() for part in new))
        return Matrix((length, self.shape[1]), tuple(blocks), _centre=centre)

    def replaced(self, rows: Places, vectors: Scores) -> "Matrix":
        """`rows` are rising."""
        block = _exact(rows, vectors - self._origin)
        return replace(self, _instead=(block,)) if len(rows) else self

    def __matmul__(self, other: Scores) -> Scores:
        product = np.zeros((len(self), *other.shape[1:]), np.float32)
        shared = self._origin @ other
        for rows, levels, steps in (*self._blocks, *self._instead):
            product[rows] = ((levels.astype(np.float32, copy=False) @ other).T * steps).T + shared
        return product

    def __getitem__(self, rows: Places | list[int]) -> Scores:
        wanted = np.asarray(rows, np.intp)
        found = np.zeros((len(wanted), self.shape[1]), np.float32)
        homes = np.searchsorted(self._starts, wanted, side="right") - 1
        parts = [(self._blocks[n], np.flatnonzero(homes == n)) for n in set(homes.tolist()) - {-1}]
        for block, asked in (*parts, *((one, np.arange(len(wanted))) for one in self._instead)):
            places = np.searchsorted(block.rows, wanted[asked])
            held = np.take(block.rows, places, mode="clip") == wanted[asked]
            own = block.levels[places[held]] * block.steps[places[held], None]
            found[asked[held]] = own + self._origin
        return found

    @property
    def _origin(self) -> Scores:
        return np.zeros(self.shape[1], np.float32) if self._centre is None else self._centre

    @cached_property
    def _starts(self) -> Places:
        return np.array([block.rows[0] for block in self._blocks], np.intp)


AnyMatrix = Matrix | Scores


def best_cosines(items: AnyMatrix, examples: Scores, least: float = -1) -> Scores:
    """Of each item with any of the examples. A few at a time take little memory."""
    best = np.full(len(items), least, np.float32)
    for start in range(0, len(examples), EXAMPLES_AT_ONCE):
        for cosines in (items @ examples[start : start + EXAMPLES_AT_ONCE].T).T:
            np.maximum(best, cosines, out=best)
    return best


def _exact(rows: Places, vectors: Scores) -> _Block:
    return _Block(rows, vectors, np.ones(len(rows), np.float32))
