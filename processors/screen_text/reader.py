"""Reading the screen within a fixed budget for each second of video.

A caption hardly changes what a frame looks like, so the gate that picks photos with lettering
misses it. A glance by the text detector at a small copy of the frame is the gate for those.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from processors.photos.lettering import LetteringGate, is_readable, says_something
from processors.screen_text.merging import LineMerger, Showing
from processors.vectors import unpacked
from processors.video.frames import Frame
from processors.video.listening import Listener, Pixels
from schemas.passages import Passage
from schemas.video import Keyframe

GLANCE_S = 1.5

Corners = NDArray[np.float32]

# Longer sides: for finding captions, for finding small print, and for reading either.
_GLANCE_SIZE, _SEARCH_SIZE, _READING_SIZE = 416, 800, 1280
_FIRST_GLANCE_S = 0.3
_LEAST_HEIGHT = 8
_CERTAIN = 0.8
# Grey levels by which a patch may differ and still be the same.
_UNCHANGED = 8
_PATCH = 8

# Reading costs as much as a line is long for its height, so the budget counts such squares.
_SQUARES_A_SECOND, _OPENING_SQUARES, _MOST_SQUARES = 18, 160, 480
_LEAST_SQUARES, _SEARCH_SQUARES = 7, 45


@dataclass
class _Line:
    corners: Corners
    strip: Pixels
    showing: Showing | None
    """None if it could not be read."""


class ScreenReader(Listener):
    def __init__(self) -> None:
        self._gate = LetteringGate()
        self._merger = LineMerger()
        self._lines: list[_Line] = []
        self._settled: Pixels | None = None
        self._glanced = _FIRST_GLANCE_S - GLANCE_S
        self._budget: float = _OPENING_SQUARES

    def see(self, frame: Frame) -> None:
        if frame.time - self._glanced >= GLANCE_S:
            earned = _SQUARES_A_SECOND * (frame.time - self._glanced)
            self._glanced, self._budget = frame.time, min(self._budget + earned, _MOST_SQUARES)
            if self._settled is None or not _unchanged(self._settled, frame.grey):
                self._lines = self._read(frame.time, frame.image(_READING_SIZE), _GLANCE_SIZE)
                self._settled = frame.grey if self._budget > 0 else None
        for line in self._lines:
            if line.showing:
                line.showing.end = max(line.showing.end, frame.time)

    def study(self, keyframe: Keyframe, image: Image.Image) -> None:
        """Slides, signs and pages get a closer look."""
        if keyframe.embedding and self._budget > _SEARCH_SQUARES:
            vector = unpacked(keyframe.embedding.vector)
            if self._gate.passes(vector):
                self._budget -= _SEARCH_SQUARES
                self._read(keyframe.time, image, _SEARCH_SIZE)

    def finish(self) -> list[Passage]:
        return self._merger.finish()

    def _read(self, time: float, image: Image.Image, size: int) -> list[_Line]:
        """Lines that are as they were cost nothing. Of the others, the largest come first."""
        pixels = np.asarray(image)
        lines = [
            line for line in self._lines if _unchanged(line.strip, _strip(pixels, line.corners))
        ]
        found = sorted(_locate(image, size), key=lambda corners: -_extent(corners)[1])
        for corners in found:
            if self._budget <= 0:
                break
            if not any(_covers(line.corners, corners) for line in lines):
                strip = _strip(pixels, corners)
                lines.append(_Line(corners, strip, self._spell(time, strip, corners)))
        return lines

    def _spell(self, time: float, strip: Pixels, corners: Corners) -> Showing | None:
        from processors.text.reading.ocr import read_line

        self._budget -= max(strip.shape[1] / strip.shape[0], _LEAST_SQUARES)
        text, certainty = read_line(Image.fromarray(strip))
        if certainty < _CERTAIN or not says_something(text):
            return None
        return self._merger.add(time, text, certainty, float(corners[0, 1]))


def _locate(image: Image.Image, size: int) -> list[Corners]:
    from processors.text.reading.ocr import locate_lines

    scale = min(size / max(image.size), 1)
    width, height = (max(round(side * scale), 1) for side in image.size)
    small = Image.fromarray(
        cv2.resize(np.asarray(image), (width, height), None, 0, 0, cv2.INTER_AREA)
    )
    if not is_readable(small):
        return []
    found = locate_lines(small) / np.float32(scale)
    return [each for each in found if _extent(each)[0] > _extent(each)[1] >= _LEAST_HEIGHT]


def _extent(corners: Corners) -> tuple[int, int]:
    width, height = np.linalg.norm(corners[[1, 3]] - corners[0], axis=1)
    return round(width), round(height)


def _strip(pixels: Pixels, corners: Corners) -> Pixels:
    width, height = _extent(corners)
    upright = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    move = cv2.getPerspectiveTransform(corners, upright)
    strip = cv2.warpPerspective(pixels, move, (width, height), borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(strip, np.uint8)


def _covers(known: Corners, found: Corners) -> bool:
    margin = _extent(known)[1] / 2
    return bool(((found >= known.min(0) - margin) & (found <= known.max(0) + margin)).all())


def _unchanged(before: Pixels, after: Pixels) -> bool:
    return bool(cv2.blur(cv2.absdiff(before, after), (_PATCH, _PATCH)).max() <= _UNCHANGED)
