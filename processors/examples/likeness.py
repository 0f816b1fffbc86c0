"""Photos that look like an example, or that show the very same object or place."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from processors.matching.geometry import MIN_MATCHES, consistent, match
from processors.matching.picture import Picture
from processors.matching.verification import scene_fit
from processors.search.evidence import Evidence, Mask, Scores
from processors.search.matrix import EXAMPLES_AT_ONCE, AnyMatrix, best_cosines

# How many pairs of an example and a photo are compared keypoint by keypoint.
CHECKED_FOR_LOOKS = 200
CHECKED_FOR_OBJECT = 3000
_LEAST_CHECKED = 10

# Cosines. Unrelated photos have about 0.6, and 99 in 100 shots of one scene have over 0.74.
_UNRELATED, _ALIKE, _VERY_ALIKE, _NEARLY_THE_SAME = 0.5, 0.7, 0.86, 0.96
# Being merely alike makes only so many photos relevant.
_NEAREST = 11
# Unrelated photos now and then agree in four keypoints, and hardly ever in six.
_VERIFIED, _BEYOND_DOUBT = 6, 13
_GEOMETRY_WEIGHT = 0.4
_SCENE_SHARE = 0.5
_RIVALS, _NEIGHBOURS = 100, 10
_CROWDED, _ALONE = 0.05, 0.3


class Specimen(NamedTuple):
    vector: Scores
    picture: Picture


class Photos(NamedTuple):
    vectors: AnyMatrix
    usable: Mask
    scenes: NDArray[np.int64]
    """The same number for the shots of one scene, and 0 for none."""
    picture: Callable[[int], Picture | None]
    """By row."""


def find_alike(
    photos: Photos, like: Sequence[Specimen], unlike: Sequence[Specimen], *, same_object: bool
) -> list[Evidence]:
    """Each photo is judged by the example that suits it best."""
    budget = CHECKED_FOR_OBJECT if same_object else CHECKED_FOR_LOOKS
    cosines, candidates = _compared(photos, like, max(_LEAST_CHECKED, budget // len(like)))
    agreeing = _agreeing(photos, like, candidates)

    verified = agreeing >= _VERIFIED
    against = best_cosines(photos.vectors, np.array([specimen.vector for specimen in unlike]))
    wanted = photos.usable & ((against < cosines) | (verified & (against < _NEARLY_THE_SAME)))
    looks = (1 - _distances(photos, cosines) / (1 - _UNRELATED)).clip(0) * wanted
    sureness = ((agreeing - MIN_MATCHES + 1) / (_BEYOND_DOUBT - MIN_MATCHES + 1)).clip(0, 1) ** 0.7
    geometry = _GEOMETRY_WEIGHT * sureness * wanted
    lift, led = _by_scene(photos.scenes, looks + geometry, verified & wanted)

    alike = cosines >= (_NEARLY_THE_SAME if same_object else _VERY_ALIKE)
    if not same_object:
        nearest = _nearest(looks + geometry, wanted, _NEAREST + len(like))
        alike[nearest] |= cosines[nearest] >= _ALIKE
    return [
        Evidence("looks", looks, wanted & alike),
        Evidence(
            "geometry", geometry, wanted & verified, lambda row: [f"{agreeing[row]:.0f} keypoints"]
        ),
        Evidence("scene", lift * wanted, wanted & led),
    ]


def _compared(
    photos: Photos, like: Sequence[Specimen], count: int
) -> tuple[Scores, list[list[int]]]:
    """Each photo's best cosine, and the rows nearest to each example."""
    best, nearest = np.full(len(photos.usable), -1, np.float32), []
    for start in range(0, len(like), EXAMPLES_AT_ONCE):
        some = np.stack([specimen.vector for specimen in like[start : start + EXAMPLES_AT_ONCE]])
        for cosines in (photos.vectors @ some.T).T:
            cosines[~photos.usable] = -1
            np.maximum(best, cosines, out=best)
            nearest.append(_nearest(cosines, photos.usable, count))
    return best, nearest


def _nearest(scores: Scores, usable: Mask, count: int) -> list[int]:
    rows = np.argpartition(-scores, min(count, len(scores)) - 1)[:count]
    return [int(row) for row in rows if usable[row]]


def _by_scene(scenes: NDArray[np.int64], scores: Scores, verified: Mask) -> tuple[Scores, Mask]:
    """A shot gains on the best of its scene, and is relevant if another of them is verified."""
    best: dict[int, float] = {}
    for row in _nearest(scores, scores > 0, _RIVALS):
        best[scenes[row]] = max(best.get(scenes[row], 0), scores[row])
    proven = {scenes[row] for row in np.flatnonzero(verified).tolist()}
    lift, led = np.zeros_like(scores), np.zeros_like(verified)
    for row in np.flatnonzero(np.isin(scenes, list(best.keys() - {0}))).tolist():
        scene = scenes[row]
        lift[row], led[row] = _SCENE_SHARE * (best[scene] - scores[row]), scene in proven
    return lift, led & ~verified


def _agreeing(photos: Photos, like: Sequence[Specimen], candidates: list[list[int]]) -> Scores:
    """The most keypoints that a photo shares with any example, under one affine map."""
    most = np.zeros(len(photos.usable), np.float32)
    load = lru_cache(CHECKED_FOR_LOOKS)(photos.picture)
    for (_, example), rows in zip(like, candidates, strict=True):
        for row in rows:
            if other := load(row):
                matches = match(example.keypoints, other.keypoints)
                fit = scene_fit(example, other, matches, consistent(matches), MIN_MATCHES)
                most[row] = max(most[row], len(fit.inliers) if fit else 0)
    return most


def _distances(photos: Photos, cosines: Scores) -> Scores:
    """One sunset is near all the others, so nearness says more of a photo that stands alone."""
    distances = 1 - cosines
    rivals = _nearest(cosines, photos.usable, _RIVALS)
    if len(rivals) > _NEIGHBOURS:
        between = np.sort(1 - photos.vectors[rivals] @ photos.vectors[rivals].T)
        room = between[:, 1 : _NEIGHBOURS + 1].mean(axis=1).clip(_CROWDED, _ALONE)
        distances[rivals] *= np.sqrt(_CROWDED / room)
    return distances
