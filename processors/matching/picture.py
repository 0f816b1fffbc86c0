"""A picture's stored features, each decoded when it is first needed."""

from functools import cached_property

import cv2
import numpy as np
from cv2.typing import MatLike

from processors.matching.glance import STRONGEST
from processors.matching.keypoints import Keypoints, plane_size, unpack
from processors.matching.outlines import above_damage, corners, inside_fill
from processors.matching.raster import Matrix, apply, stretch
from processors.matching.spectrum import Spectrum
from schemas.features import PhotoFeatures


class Picture:
    """Coordinates are on the picture's plane: the origin at the top left corner, `size` across."""

    def __init__(self, features: PhotoFeatures) -> None:
        self.facts = features.facts
        self.local = features.local
        self.size = plane_size(self.facts.width, self.facts.height)
        self._encoded_thumbnail = features.thumbnail

    @cached_property
    def keypoints(self) -> Keypoints:
        return unpack(self.local.keypoints, self.local.descriptors, self.size)

    @cached_property
    def strongest(self) -> Keypoints:
        return unpack(self.local.keypoints, self.local.descriptors, self.size, STRONGEST)

    @property
    def spectrum(self) -> Spectrum:
        return Spectrum(self.local.spectrum, max(self.facts.width, self.facts.height))

    @cached_property
    def thumbnail(self) -> MatLike:
        return _decoded(self._encoded_thumbnail, cv2.IMREAD_COLOR_RGB)

    @cached_property
    def grey(self) -> MatLike:
        return cv2.cvtColor(self.thumbnail, cv2.COLOR_RGB2GRAY)

    @cached_property
    def finest(self) -> MatLike:
        """The grey page if there is one, or else the colour thumbnail."""
        if self.is_page:
            return _decoded(self.local.page, cv2.IMREAD_GRAYSCALE)
        return self.thumbnail

    @property
    def is_page(self) -> bool:
        return bool(self.local.page)

    @cached_property
    def frame(self) -> Matrix:
        return corners(*self.size)

    @cached_property
    def inset(self) -> Matrix | None:
        """The polygon that holds the picture, if a border or the corners of a tilt surround it."""
        polygon = inside_fill(self.grey)
        return None if polygon is None else apply(self.to_plane(self.grey), polygon)

    @cached_property
    def outline(self) -> Matrix:
        """The convex polygon that holds what there is of the picture itself."""
        if self.facts.damaged:
            return apply(self.to_plane(self.grey), above_damage(self.grey, self.facts.height))
        return self.frame if self.inset is None else self.inset

    def to_plane(self, image: MatLike) -> Matrix:
        """From the coordinates of one of this picture's images, whose corner is the origin."""
        return stretch(self.size[0] / image.shape[1], self.size[1] / image.shape[0])


def _decoded(webp: bytes, mode: int) -> MatLike:
    return np.asarray(cv2.imdecode(np.frombuffer(webp, np.uint8), mode), np.uint8)
