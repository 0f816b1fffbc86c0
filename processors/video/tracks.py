"""Follows faces through a shot, so that each is one sighting however long it stays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from processors.faces.analysis import Box
from processors.faces.sightings import THRESHOLDS
from processors.vectors import unpacked
from schemas.faces import Face, Faces

_LOST_AFTER = 2.5
# Between two looks a face may move by this many of its widths, and grow or shrink by this factor.
_MAX_MOVE, _MAX_GROWTH = 1.2, 1.7
_REMEMBERED = 100


@dataclass(eq=False)
class Trail:
    start: float
    end: float
    box: Box
    """Where it was last seen."""
    looks: int = 1
    best: tuple[float, Face] | None = None
    """The time of the keyframe that shows it best, and the face there."""


class FaceTracker:
    def __init__(self) -> None:
        self.trails: list[Trail] = []
        self._shot: list[Trail] = []

    def start_shot(self) -> None:
        self._shot = []

    def follow(self, time: float, boxes: Sequence[Box]) -> list[Trail]:
        """The trail of each box, by place and size alone. Call it in order of time."""
        live = [trail for trail in self._shot if time - trail.end <= _LOST_AFTER]
        moves = [
            (move, place, index)
            for place, box in enumerate(boxes)
            for index, trail in enumerate(live)
            if (move := _move(trail.box, box)) <= _MAX_MOVE
        ]
        found: dict[int, Trail] = {}
        for _, place, index in sorted(moves):
            if place not in found and live[index] not in found.values():
                found[place] = trail = live[index]
                trail.end, trail.box, trail.looks = time, boxes[place], trail.looks + 1
        for place in sorted(set(range(len(boxes))) - found.keys()):
            found[place] = Trail(time, time, boxes[place])
            self._shot.append(found[place])
        self._shot = sorted(self._shot, key=lambda trail: trail.end)[-_REMEMBERED:]
        return [found[place] for place in range(len(boxes))]

    def identify(self, time: float, trails: Sequence[Trail], faces: Faces) -> None:
        """Gives the trails that were followed at a keyframe their faces."""
        for trail, face in zip(trails, faces.faces, strict=True):
            if trail.best and _compare(trail.best[1], face, faces.model) is False:
                trail = self._split(trail, time)
            if not trail.best:
                self.trails.append(trail)
                self._rejoin(trail, face, faces.model)
            if not trail.best or face.quality > trail.best[1].quality:
                trail.best = time, face

    def _split(self, trail: Trail, time: float) -> Trail:
        """Someone else has taken its place."""
        assert trail.best
        self.trails[self.trails.index(trail)] = earlier = Trail(
            trail.start, trail.best[0], trail.best[1].box, best=trail.best
        )
        self._shot.append(earlier)
        trail.start, trail.best = time, None
        return trail

    def _rejoin(self, trail: Trail, face: Face, model: str) -> None:
        """A face that was hidden or turned away for a while continues its earlier trail."""
        for earlier in self._shot:
            if (
                earlier.best
                and earlier.end < trail.start
                and _compare(earlier.best[1], face, model)
            ):
                trail.start, trail.best = earlier.start, earlier.best
                self._shot.remove(earlier)
                self.trails = [each for each in self.trails if each is not earlier]
                return


def _move(old: Box, new: Box) -> float:
    if max(old[2], new[2]) > _MAX_GROWTH * min(old[2], new[2]):
        return np.inf
    across, down = (new[n] + new[n + 2] / 2 - old[n] - old[n + 2] / 2 for n in (0, 1))
    return float(np.hypot(across, down)) / max(old[2], new[2])


def _compare(first: Face, second: Face, model: str) -> bool | None:
    """Whether two faces are one person's, or None if there is no telling."""
    if not (first.embedding and second.embedding and model in THRESHOLDS):
        return None
    cosine, limits = unpacked(first.embedding) @ unpacked(second.embedding), THRESHOLDS[model]
    if cosine >= limits.same:
        return True
    return False if cosine < limits.plausible and min(first.quality, second.quality) > 0.5 else None
