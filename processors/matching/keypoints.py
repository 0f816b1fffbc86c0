"""SIFT keypoints, packed into 40 bytes each."""

from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from processors.matching.raster import resize

MAX_KEYPOINTS = 448
DIMENSIONS = 64
_AREA = 320 * 240
_FULL_SCALE = 65535
_SIZE_STEPS = 128
_QUANTUM = 0.35 / DIMENSIONS**0.5


def _descriptor_basis() -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The smoothest waves over SIFT's 4 x 4 x 8 cells, and the sign each takes in a mirror.

    They hold nearly all that tells descriptors apart, and unlike a PCA need no training.
    """
    across = np.cos(np.pi * np.outer(np.arange(4), np.arange(4) + 0.5) / 4)
    harmonics = (np.arange(8) + 1) // 2
    is_sine = np.isin(np.arange(8), (2, 4, 6))
    around = np.cos(np.pi * (np.outer(harmonics, np.arange(8)) / 4 - is_sine[:, None] / 2))
    waves = np.kron(np.kron(across, across), around).astype(np.float32)
    waves /= np.linalg.norm(waves, axis=1, keepdims=True)
    row, column, direction = np.unravel_index(np.arange(128), (4, 4, 8))
    roughness = 5 * (row**2 + column**2) + 4 * harmonics[direction] ** 2
    kept = np.argsort(roughness, kind="stable")[1 : DIMENSIONS + 1]
    signs = (-1) ** (row + is_sine[direction])
    return waves[kept].T, signs[kept].astype(np.float32)


_BASIS, MIRROR_SIGNS = _descriptor_basis()


@dataclass(frozen=True)
class Keypoints:
    """Positions are complex numbers, x + iy, on the plane whose size `plane_size` gives."""

    positions: NDArray[np.complex64]
    poses: NDArray[np.complex64]
    """Size as the modulus and direction as the argument."""
    descriptors: NDArray[np.float32]
    """Rows of unit length."""

    def mirrored(self) -> "Keypoints":
        """The keypoints that would be found after negating x."""
        return Keypoints(
            -self.positions.conj(), -self.poses.conj(), self.descriptors * MIRROR_SIGNS
        )


def plane_size(width: int, height: int) -> tuple[float, float]:
    """Every picture is measured at the same area, so that tolerances mean the same for all."""
    scale = (_AREA / (width * height)) ** 0.5
    return width * scale, height * scale


def detect(grey: MatLike) -> tuple[bytes, bytes]:
    """Return the packed keypoints and descriptors."""
    small = resize(grey, *plane_size(grey.shape[1], grey.shape[0]))
    # Equalising finds keypoints in fog and shadow, and the same ones after a change of tone.
    equalised = cv2.createCLAHE(2, (4, 4)).apply(small)
    sift = cv2.SIFT.create(contrastThreshold=0.01, enable_precise_upscale=True)
    # Large keypoints outlast resizing and blur, so size counts beside contrast.
    found = sorted(sift.detect(equalised), key=lambda point: -point.response * point.size**0.5)
    if not found:
        return b"", b""
    found, histograms = sift.compute(equalised, found[:MAX_KEYPOINTS])  # type: ignore[assignment]

    values = np.array([(*point.pt, point.size, point.angle) for point in found])
    values[:, :2] = (values[:, :2] + 0.5) / small.shape[::-1] * _FULL_SCALE
    values[:, 2:] *= _SIZE_STEPS, _FULL_SCALE / 360
    keypoints = values.round().clip(0, _FULL_SCALE).astype("<u2")

    projected = _unit_rows(np.sqrt(histograms, dtype=np.float32) @ _BASIS)
    levels = (np.floor(projected / _QUANTUM) + 8).clip(0, 15).astype(np.uint8)
    return keypoints.tobytes(), (
        levels[:, : DIMENSIONS // 2] << 4 | levels[:, DIMENSIONS // 2 :]
    ).tobytes()


def unpack(
    keypoints: bytes, descriptors: bytes, size: tuple[float, float], count: int = MAX_KEYPOINTS
) -> Keypoints:
    """The `count` strongest."""
    values = np.frombuffer(keypoints, "<u2").reshape(-1, 4)[:count]
    x, y, diameter, angle = values.T.astype(np.float32)
    return Keypoints(
        positions=(x * size[0] + 1j * y * size[1]) / _FULL_SCALE,
        poses=diameter / _SIZE_STEPS * np.exp(2j * np.pi / _FULL_SCALE * angle),
        descriptors=unpack_descriptors(descriptors, count),
    )


def unpack_descriptors(descriptors: bytes, count: int) -> NDArray[np.float32]:
    pairs = np.frombuffer(descriptors, np.uint8).reshape(-1, DIMENSIONS // 2)[:count]
    levels = np.concatenate([pairs >> 4, pairs & 15], axis=1, dtype=np.float32)
    levels -= 7.5
    levels /= np.sqrt(np.einsum("ij,ij->i", levels, levels))[:, None]
    return levels


def _unit_rows(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6), np.float32)
