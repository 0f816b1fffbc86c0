"""A hash of a picture's light and dark, which finds a plain copy in a crowd of look-alikes."""

from collections.abc import Iterable

import numpy as np

BANDS, BAND_BITS = 4, 16
MOST_DIFFERING_BITS = 6
MOST_TWINS = 4


def layout_of(sketch: bytes) -> int:
    """The signs of the 63 lowest frequencies, so that it fits SQLite's signed integer."""
    # The store uses this module, and most commands need no OpenCV.
    import cv2

    side = round(len(sketch) ** 0.5)
    pixels = np.frombuffer(sketch, np.uint8).reshape(side, side).astype(np.float32)
    waves = cv2.dct(pixels)[:8, :8].ravel()[1:]
    return int.from_bytes(np.packbits(waves > 0).tobytes()) >> 1


def bands_of(layout: int) -> list[int]:
    """Two layouts that differ in fewer bits than there are bands have a band in common."""
    mask = (1 << BAND_BITS) - 1
    return [band << BAND_BITS | layout >> band * BAND_BITS & mask for band in range(BANDS)]


def twins(layout: int, others: Iterable[tuple[int, int]]) -> list[int]:
    """The numbers of the closest, from pairs of a number and a layout."""
    distances = sorted({((layout ^ other).bit_count(), number) for number, other in others})
    return [number for bits, number in distances[:MOST_TWINS] if bits <= MOST_DIFFERING_BITS]
