"""A first look at a pair, a tenth of the work of matching it, which most unrelated pairs fail."""

from typing import NamedTuple

import numpy as np

from processors.matching.geometry import MIN_MATCHES, nearest_descriptors
from processors.matching.keypoints import MIRROR_SIGNS, unpack_descriptors

STRONGEST = 144
_CLEAR_DISTANCE_RATIO = 0.74
_MIN_CLEAR_MATCHES = 3
# Pictures this alike are matched in full, even if a first look finds nothing.
_CLOSE_SIMILARITY = 0.93
_MIN_MIRROR_SIMILARITY = 0.75
_MIN_SKETCH_CORRELATION = 0.97
_KEPT, _TURNED = np.flatnonzero(MIRROR_SIGNS > 0), np.flatnonzero(MIRROR_SIGNS < 0)


class Glance:
    """The little of a picture that a first look needs."""

    def __init__(self, descriptors: bytes, sketch: bytes) -> None:
        strongest = unpack_descriptors(descriptors, STRONGEST)
        # A mirror keeps the sign of some waves and turns that of the others.
        self.kept, self.turned = strongest[:, _KEPT], strongest[:, _TURNED]
        # Centred and of unit length, so that the product of two is their correlation.
        tones = np.frombuffer(sketch, np.uint8).astype(np.float32)
        tones -= tones.sum() / max(len(tones), 1)
        self.sketch = tones / max(float(tones @ tones) ** 0.5, 1)


class Prospects(NamedTuple):
    """The ways of comparing a pair that are worth their time."""

    plain: bool = False
    mirrored: bool = False
    smooth: bool = False


def first_look(first: Glance, second: Glance, similarity: float) -> Prospects:
    if not (len(first.sketch) and len(second.sketch)):
        return Prospects()
    count, plain, mirrored = len(first.kept), 0, 0
    if min(count, len(second.kept)) >= MIN_MATCHES:
        ways = 1 + (similarity >= _MIN_MIRROR_SIMILARITY)
        cosines = np.empty((ways * count, len(second.kept)), np.float32)
        kept = np.matmul(first.kept, second.kept.T, out=cosines[:count])
        turned = first.turned @ second.turned.T
        if ways > 1:
            np.subtract(kept, turned, out=cosines[count:])
        kept += turned
        clear = nearest_descriptors(cosines)[1] < _CLEAR_DISTANCE_RATIO**2
        plain, mirrored = int(np.count_nonzero(clear[:count])), int(np.count_nonzero(clear[count:]))
    return Prospects(
        plain=similarity >= _CLOSE_SIMILARITY or plain >= _MIN_CLEAR_MATCHES,
        mirrored=mirrored >= _MIN_CLEAR_MATCHES,
        smooth=bool(first.sketch @ second.sketch >= _MIN_SKETCH_CORRELATION),
    )
