"""Keeps a long video's keyframes and faces within one message, spread evenly over its length."""

from collections import Counter
from io import BytesIO

import numpy as np
from PIL import Image

from processors.photos.thumbnail import THUMBNAIL_SIZE, make_thumbnail, shrunk
from processors.vectors import unpacked
from processors.video.tracks import FaceTracker, Trail
from schemas.video import FaceTrack, Keyframe

MAX_KEYFRAMES = 400
MAX_TRACKS = 400
THUMBNAIL_BYTES = 1_200_000


class Collected:
    def __init__(self, tracker: FaceTracker) -> None:
        self.keyframes: list[Keyframe] = []
        self._tracker = tracker
        self._novelties: list[float] = []

    def add(self, keyframe: Keyframe) -> None:
        self._novelties.append(_novelty(self.keyframes[-1], keyframe) if self.keyframes else np.inf)
        self.keyframes.append(keyframe)
        if len(self.keyframes) > MAX_KEYFRAMES:
            self._drop_keyframe()
        if len(self._tracker.trails) > 2 * MAX_TRACKS:
            self._tracker.trails = _best_trails(self._tracker.trails)

    def tracks(self) -> list[FaceTrack]:
        places = {keyframe.time: place for place, keyframe in enumerate(self.keyframes)}
        shown = [trail for trail in self._tracker.trails if trail.best and trail.best[0] in places]
        return [
            FaceTrack(
                start=round(trail.start, 3),
                end=round(trail.end, 3),
                keyframe=places[trail.best[0]],
                face=trail.best[1],
            )
            for trail in _best_trails(shown)
            if trail.best
        ]

    def _drop_keyframe(self) -> None:
        """The one that is closest to the one before, in time and in looks. Faces count double."""
        faces = Counter(trail.best[0] for trail in self._tracker.trails if trail.best)
        weights = [1 + (keyframe.time in faces) for keyframe in self.keyframes]
        place = int(np.argmin(np.multiply(self._novelties, weights)[:-1]))
        del self.keyframes[place], self._novelties[place]
        self._novelties[place] = _novelty(*self.keyframes[place - 1 : place + 1])


def fit_thumbnails(keyframes: list[Keyframe], budget: int) -> list[Keyframe]:
    """All are made smaller alike, until together they take no more than the budget."""
    fitted, side = keyframes, float(THUMBNAIL_SIZE)
    while (size := sum(len(keyframe.thumbnail) for keyframe in fitted)) > budget and side > 32:
        side *= 0.95 * (budget / size) ** 0.5
        fitted = [
            keyframe.model_copy(update={"thumbnail": _smaller(keyframe.thumbnail, round(side))})
            for keyframe in keyframes
        ]
    return fitted


def _smaller(thumbnail: bytes, side: int) -> bytes:
    image = Image.open(BytesIO(thumbnail), formats=["WEBP"])
    return make_thumbnail(shrunk(image, side))


def _novelty(earlier: Keyframe, later: Keyframe) -> float:
    cosine = 0.0
    if earlier.embedding and later.embedding:
        cosine = float(vector_of(earlier) @ vector_of(later))
    return (later.time - earlier.time) * (1.05 - cosine)


def vector_of(keyframe: Keyframe) -> np.ndarray:
    assert keyframe.embedding
    return unpacked(keyframe.embedding.vector)


def _best_trails(trails: list[Trail]) -> list[Trail]:
    best = sorted(trails, key=lambda trail: -trail.best[1].quality if trail.best else 0)
    return sorted(best[:MAX_TRACKS], key=lambda trail: trail.start)
