"""The keyframes of all videos, so that a video is found by any part of it, with a time code."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from processors.models.catalog import EMBEDDING_SIZE
from processors.search.evidence import Scores
from processors.search.matrix import BLOCK, Matrix, Places
from processors.vectors import unpacked


@dataclass(frozen=True)
class Keyframes:
    """Those of one video are side by side, and videos are in the order of their rows."""

    rows: Places = field(default_factory=lambda: np.zeros(0, np.intp))
    """For each keyframe, the row of its video."""
    times: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))
    vectors: Matrix = field(default_factory=partial(Matrix, (0, EMBEDDING_SIZE)))

    def __len__(self) -> int:
        return len(self.rows)

    def extended(self, videos: Iterable[tuple[int, Iterable[tuple[float, bytes]]]]) -> "Keyframes":
        """With the times and packed vectors of videos in later rows, in order."""
        new = ((row, *keyframe) for row, keyframes in videos for keyframe in keyframes)
        rows, times, vectors = [self.rows], [self.times], self.vectors
        while page := list(islice(new, BLOCK)):
            own_rows, own_times, packed = zip(*page, strict=True)
            rows.append(np.array(own_rows))
            times.append(np.array(own_times))
            looks = unpacked(b"".join(packed)).reshape(len(page), -1)
            length = len(vectors) + len(page)
            vectors = vectors.extended(length, np.arange(len(vectors), length), looks)
        return Keyframes(np.concatenate(rows), np.concatenate(times), vectors)

    def best(self, values: Scores) -> Places:
        """For each video, its keyframe with the highest value; the earliest of equals."""
        order = np.lexsort((-values, self.rows))
        return order[np.flatnonzero(np.diff(self.rows, prepend=-1))]

    def in_place_of(self, of_rows: Scores, of_keyframes: Scores, chosen: Places) -> Scores:
        """The rows' values, with that of its chosen keyframe for each video."""
        if not len(chosen):
            return of_rows
        values = of_rows.copy()
        values[self.rows[chosen]] = of_keyframes[chosen]
        return values

    def time_codes(self, chosen: Places) -> Callable[[int], float | None]:
        """By row."""
        return dict(zip(self.rows[chosen].tolist(), self.times[chosen].tolist(), strict=True)).get
