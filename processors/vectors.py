"""Vectors as they are stored, in half precision, and as they are compared."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def unpacked(packed: bytes) -> Floats:
    return np.frombuffer(packed, "<f2").astype(np.float32)


def unit(vector: Floats) -> Floats:
    """Zeros stay zeros."""
    return vector / np.float32(np.linalg.norm(vector) or 1)


def unit_rows(rows: Floats) -> Floats:
    lengths = np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6)
    return np.asarray(rows / lengths, np.float32)
