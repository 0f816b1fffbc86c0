"""A face as a unit vector."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from processors.faces.catalog import DLIB, SFACE
from processors.faces.detection import Pixels, Points
from processors.models.siglip import Vector, open_session
from processors.vectors import unit

MAX_FINENESS = 8


class Layout(NamedTuple):
    """The square that a model expects, and where the five landmarks lie in it."""

    side: int
    landmarks: tuple[tuple[float, float], ...]


LAYOUTS = {
    SFACE: Layout(
        112, ((38.29, 51.7), (73.53, 51.5), (56.03, 71.74), (41.55, 92.37), (70.73, 92.2))
    ),
    # Where YuNet's landmarks fall, on average, in the squares that dlib itself cuts out.
    DLIB: Layout(150, ((46.7, 45.3), (102.3, 45.3), (74.5, 77.5), (50.6, 102.1), (98.4, 102.1))),
}


class Embedder:
    def __init__(self, name: str, graph: Path | bytes, threads: int) -> None:
        self._layout = LAYOUTS[name]
        self._session = open_session(graph, threads)
        self._input = self._session.get_inputs()[0].name

    def embed(self, rgb: Pixels, landmarks: Points) -> Vector:
        """Averaged with its mirror image, which steadies it and gives mirrored copies one value."""
        square = align(rgb, landmarks, self._layout)
        vector = self.embed_aligned(square) + self.embed_aligned(square[:, ::-1])
        return unit(vector)

    def embed_aligned(self, square: Pixels) -> Vector:
        data = np.ascontiguousarray(square.transpose(2, 0, 1)[None], np.float32)
        vector: Vector = self._session.run(None, {self._input: data})[0].ravel()
        return vector


def align(rgb: Pixels, landmarks: Points, layout: Layout) -> Pixels:
    """Turn, scale and cut the picture so that the landmarks best fit the layout."""
    # As complex numbers, a similarity is a straight line, and least squares gives it directly.
    found, wanted = _complex(landmarks), _complex(np.array(layout.landmarks, np.float32))
    centred = found - found.mean()
    step = np.vdot(centred, centred) / np.vdot(centred, wanted)
    origin = found.mean() - step * wanted.mean()
    # A large face is sampled finely and then averaged, since warping alone would alias.
    fineness = min(max(1, round(abs(step))), MAX_FINENESS)
    step /= fineness
    origin -= step * (1 + 1j) * (fineness - 1) / 2
    matrix = np.array([[step.real, -step.imag, origin.real], [step.imag, step.real, origin.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    fine = cv2.warpAffine(rgb, matrix, (layout.side * fineness,) * 2, flags=flags)
    return np.asarray(cv2.resize(fine, (layout.side,) * 2, interpolation=cv2.INTER_AREA), np.uint8)


def _complex(points: Points) -> NDArray[np.complex128]:
    return np.asarray(points[:, 0] + 1j * points[:, 1], np.complex128)
