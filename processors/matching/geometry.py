"""Match keypoints and find the affine map that most of the matches agree on."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from processors.matching.keypoints import Keypoints
from processors.matching.raster import Mask, Matrix, Pixels, apply

MIN_MATCHES = 4
_MAX_MATCHES = 160
_MAX_VOTERS = 48
_MAX_DISTANCE_RATIO = 0.9
# How far one match's own scale and turn may be off when it predicts another match.
_PLACE_TOLERANCE = 0.3
_POSE_TOLERANCE = 0.45


@dataclass(frozen=True)
class Matches:
    """Pairs of positions as complex numbers, the most distinctive first."""

    first: NDArray[np.complex64]
    second: NDArray[np.complex64]
    change: NDArray[np.complex64]
    """The scale and turn from the first keypoint to the second."""

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, chosen: Mask) -> "Matches":
        return Matches(self.first[chosen], self.second[chosen], self.change[chosen])

    def errors(self, matrix: Matrix) -> Matrix:
        offsets = apply(matrix, _points(self.first)) - _points(self.second)
        return np.hypot(offsets[:, 0], offsets[:, 1])


NO_MATCHES = Matches(*np.empty((3, 0), np.complex64))


@dataclass(frozen=True)
class Fit:
    matrix: Matrix
    """From the first picture's plane to the second's."""
    inliers: Matches


def match(first: Keypoints, second: Keypoints) -> Matches:
    """Pair each keypoint with its nearest descriptor, if that is clearly nearer than the next."""
    if min(len(first.positions), len(second.positions)) < MIN_MATCHES:
        return NO_MATCHES
    nearest, ratios = nearest_descriptors(first.descriptors @ second.descriptors.T)
    rows = np.flatnonzero(ratios < _MAX_DISTANCE_RATIO**2)
    if len(rows) < MIN_MATCHES:
        return NO_MATCHES
    rows = rows[np.argsort(ratios[rows], kind="stable")]
    # SIFT gives one spot several directions, which must not count as several matches.
    rows = rows[_first_at_each_spot(second.positions[nearest[rows]])]
    rows = rows[_first_at_each_spot(first.positions[rows])][:_MAX_MATCHES]
    columns = nearest[rows]
    return Matches(
        first.positions[rows], second.positions[columns], second.poses[columns] / first.poses[rows]
    )


def consistent(matches: Matches) -> Matches:
    """The largest set that agrees with the scale, turn and place of a single match.

    This needs no sampling, and leaves too few matches of unrelated pictures to start RANSAC.
    """
    if not len(matches):
        return matches
    voters = np.s_[:_MAX_VOTERS, None]
    change = matches.change[voters]
    expected = (matches.first - matches.first[voters]) * change
    found = matches.second - matches.second[voters]
    agrees = np.abs(expected - found) < _PLACE_TOLERANCE * np.abs(found) + 2
    agrees &= np.abs(matches.change - change) < _POSE_TOLERANCE * np.abs(change)
    return matches[agrees[agrees.sum(axis=1).argmax()]]


def fit_affine(matches: Matches, tolerance: float, needed: float) -> Fit | None:
    needed = max(needed, MIN_MATCHES)
    if len(matches) < needed:
        return None
    # OpenCV seeds this RANSAC with a constant on every call.
    rows, inliers = cv2.estimateAffine2D(
        _points(matches.first),
        _points(matches.second),
        ransacReprojThreshold=tolerance,
        maxIters=100,
    )
    if inliers.sum() < needed:
        return None
    matrix = np.vstack([rows, (0, 0, 1)], dtype=np.float64)
    if not np.linalg.det(matrix) > 0.01:
        return None
    return Fit(matrix, matches[inliers.ravel() > 0])


def nearest_descriptors(cosines: Pixels) -> tuple[NDArray[np.intp], Pixels]:
    """Each row's nearest column, and its squared distance as a share of the next one's."""
    flat, rows = cosines.ravel(), np.arange(0, cosines.size, cosines.shape[1])
    nearest = cosines.argmax(axis=1)
    best = flat[places := rows + nearest]
    flat[places] = -1
    # The excess over one makes twins a tie, where rounding would pick either.
    return nearest, (1.0001 - best) / (1.0001 - flat[rows + cosines.argmax(axis=1)])


def _first_at_each_spot(positions: NDArray[np.complex64]) -> NDArray[np.intp]:
    cells = (positions.real / 2).round() * 4096 + (positions.imag / 2).round()
    return np.sort(np.unique(cells, return_index=True)[1])


def _points(positions: NDArray[np.complex64]) -> Matrix:
    return positions.astype(np.complex128).view(np.float64).reshape(-1, 2)
