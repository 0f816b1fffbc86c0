"""A first look at a pair, a tenth of the work of matching it, which most unrelated pairs fail."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from processors.matching.geometry import MIN_MATCHES, nearest_descriptors
from processors.matching.keypoints import MIRROR_SIGNS, unpack_descriptors
from processors.matching.raster import Pixels

STRONGEST = 144
_CLEAR_DISTANCE_RATIO = 0.74
_MIN_CLEAR_MATCHES = 3
# Pictures this alike are matched in full, even if a first look finds nothing.
_CLOSE_SIMILARITY = 0.93
_MIN_MIRROR_SIMILARITY = 0.75
_MIN_SKETCH_CORRELATION = 0.97


class Glance:
    """The little of a picture that a first look needs."""

    def __init__(self, descriptors: bytes, sketch: bytes) -> None:
        self.descriptors = unpack_descriptors(descriptors, STRONGEST)
        # Centred and of unit length, so that the product of two is their correlation.
        tones = np.frombuffer(sketch, np.uint8).astype(np.float32)
        tones -= tones.sum() / max(len(tones), 1)
        self.sketch = tones / max(float(tones @ tones) ** 0.5, 1)

    @cached_property
    def both_ways(self) -> Pixels:
        return np.concatenate([self.descriptors, self.descriptors * MIRROR_SIGNS])


class Prospects(NamedTuple):
    """The ways of comparing a pair that are worth their time."""

    plain: bool = False
    mirrored: bool = False
    smooth: bool = False


def first_look(first: Glance, second: Glance, similarity: float) -> Prospects:
    if not (len(first.sketch) and len(second.sketch)):
        return Prospects()
    count, plain, mirrored = len(first.descriptors), 0, 0
    if min(count, len(second.descriptors)) >= MIN_MATCHES:
        ours = first.both_ways if similarity >= _MIN_MIRROR_SIMILARITY else first.descriptors
        clear = nearest_descriptors(ours, second.descriptors)[1] < _CLEAR_DISTANCE_RATIO**2
        plain, mirrored = int(np.count_nonzero(clear[:count])), int(np.count_nonzero(clear[count:]))
    return Prospects(
        plain=similarity >= _CLOSE_SIMILARITY or plain >= _MIN_CLEAR_MATCHES,
        mirrored=mirrored >= _MIN_CLEAR_MATCHES,
        smooth=bool(first.sketch @ second.sketch >= _MIN_SKETCH_CORRELATION),
    )
