"""Segments of a neighbour index that are held on a GPU, and searched exactly.

FAISS has no GPU form of the short codes, nor any need of one. Only full segments come here, so
small collections take nothing from the GPU. Its indexes cannot remove a vector, copy themselves
whenever one is added, and find at most 2,048 neighbours.
"""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

import faiss
import numpy as np

from processors.models import cuda

if TYPE_CHECKING:
    from processors.grouping.neighbours import Numbers, Vectors

# FAISS would reserve up to 1.5 GB. This holds the products of a batch with one segment.
_SCRATCH_BYTES = 256 * 1024**2
# All indexes share the resources, which only one thread may use at a time.
_LOCK = threading.RLock()

log = logging.getLogger(__name__)


class GpuSegment:
    def __init__(
        self, numbers: Numbers, vectors: Vectors, empty_index: Callable[[int], faiss.Index]
    ) -> None:
        self.numbers = numbers
        with _LOCK:
            self._index = empty_index(vectors.shape[1])
            self._index.add(vectors)

    def __del__(self) -> None:
        with _LOCK:
            vars(self).clear()

    def remove(self, rows: Numbers) -> None:
        with _LOCK:
            kept = np.delete(self._index.reconstruct_n(0, len(self.numbers)), rows, axis=0)
            self._index.reset()
            self._index.add(kept)
        self.numbers = np.delete(self.numbers, rows)

    def search(self, vectors: Vectors, count: int) -> tuple[Vectors, Numbers]:
        with _LOCK:
            products, rows = self._index.search(vectors, min(count, len(self.numbers)))
        return products, self.numbers[rows]


def gpu_segment(numbers: Numbers, vectors: Vectors) -> GpuSegment | None:
    """None with the CPU wheel, or if the GPU cannot take it. The latter is logged."""
    if not _has_gpu():
        return None
    try:
        return GpuSegment(numbers, vectors, gpu_index)
    except RuntimeError as error:
        log.warning("Searching %d vectors on the CPU. The GPU refused: %s", len(numbers), error)
        return None


def gpu_index(dimensions: int) -> faiss.Index:
    """It holds float16, as records do, so it loses nothing."""
    config = faiss.GpuIndexFlatConfig()
    config.useFloat16 = True
    return faiss.GpuIndexFlatIP(_resources(), dimensions, config)


@cache
def _has_gpu() -> bool:
    if "GPU" not in faiss.get_compile_options():
        return False
    if problem := cuda.gpu_problem():
        log.warning("Searching on the CPU, since the GPU cannot be used. %s", problem)
    return not problem


@cache
def _resources() -> faiss.StandardGpuResources:
    resources = faiss.StandardGpuResources()
    resources.setTempMemory(_SCRATCH_BYTES)
    # Set up now, so that a failure is not cached: half-made resources crash their next user.
    resources.getDefaultStream(0)
    return resources
