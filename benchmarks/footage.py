"""Films assembled from real clips and photos, so that their transitions are known."""

from itertools import pairwise

import av
import cv2
import numpy as np
from PIL import Image, ImageOps

from benchmarks.harness import truth_of
from tests.support.clips import RATE, black, dissolve

STYLES = ("tripod", "handheld", "pan", "whip", "zoom", "passer-by", "real", "real", "real")
JOINS = ("cut", "cut", "cut", "dissolve", "dissolve", "fade")


def read_frames(path):
    with av.open(str(path)) as container:
        return [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]


def real_shots(data):
    """Every stretch of the evaluation videos that has no transition, by its source."""
    shots = {}
    for truth in truth_of(data / "video_shots"):
        frames = read_frames(data / "video_shots" / truth["file"])
        edges = [(-3, -3), *truth["transitions"], (len(frames), 0)]
        shots[truth["file"]] = [frames[a[1] + 3 : b[0] - 2] for a, b in pairwise(edges)]
    for path in sorted((data / "video_actions" / "files").iterdir()):
        shots[path.name] = [read_frames(path)[2:]]
    speakers = sorted((data / "video_speech" / "files").iterdir())
    return shots | {"speakers": [read_frames(path)[1:] for path in speakers]}


class Studio:
    def __init__(self, data, seed, size=(320, 180), photos="coco"):
        self.random, self.size = np.random.default_rng(seed), size
        self._photos = sorted((data / photos / "files").iterdir())
        self._real = list(real_shots(data).values())
        self._last = None

    def film(self, shots):
        """Frames, and transitions as (first frame, last frame, kind)."""
        frames, transitions = self.shot(), []
        for _ in range(shots - 1):
            following, kind = self.shot(), self.random.choice(JOINS)
            room = min(len(following), len(frames) - (transitions or [(0, 0)])[-1][1]) - 15
            length = min(self.random.choice([6, 8, 12, 18, 25, 40]), room)
            if kind == "cut" or length < 6:
                transitions.append((len(frames), len(frames), "cut"))
                frames += following
                continue
            first = len(frames) - length
            if kind == "fade":
                dark = black((2 * length + self.random.integers(8)) / RATE, self.size)
                frames = dissolve(frames, dark, length)
            transitions.append((first, len(frames) - 1, str(kind)))
            frames = dissolve(frames, following, length)
        return frames, transitions

    def shot(self, style=None, seconds=None):
        """A third have a flash or a change of exposure."""
        style = style or self.random.choice(STYLES)
        count = round((seconds or self.random.uniform(1.5, 5)) * RATE)
        frames = self._real_shot(count) if style == "real" else self._camera(style, count)
        at, trouble = self.random.integers(8, len(frames) - 8), self.random.integers(6)
        if trouble == 0:
            for index in range(at, at + self.random.integers(1, 4)):
                frames[index] = cv2.convertScaleAbs(frames[index], None, 1.8, 70)
        if trouble == 1:
            gains = np.interp(range(len(frames)), (at, at + self.random.integers(1, 20)), (1, 0.5))
            frames = [cv2.convertScaleAbs(f, None, g) for f, g in zip(frames, gains, strict=True)]
        return frames

    def _real_shot(self, count):
        source = self.random.choice([n for n in range(len(self._real)) if n != self._last])
        self._last = source
        frames = self._real[source][self.random.integers(len(self._real[source]))]
        start = self.random.integers(max(len(frames) - count, 1))
        return [cv2.resize(frame, self.size) for frame in frames[start : start + count]]

    def _photo(self, size):
        with Image.open(self.random.choice(self._photos)) as photo:
            return np.asarray(ImageOps.fit(photo.convert("RGB"), size))

    def _camera(self, style, count):
        (width, height), random = self.size, self.random
        photo, times = self._photo((2 * width, 2 * height)), np.arange(count) / RATE
        across, zoom = np.zeros(count), np.full(count, 0.7)
        if style in ("pan", "whip"):
            # A whip pan peaks at three widths of the frame a second.
            pace = random.uniform(4, 6) if style == "whip" else random.uniform(0.3, 1.5)
            across, zoom = 0.5 * width * np.sin(pace * times + random.uniform(0, 6)), np.ones(count)
        if style == "zoom":
            zoom = np.geomspace(0.55, random.uniform(1, 2), count)[:: random.choice([1, -1])]
        tremor = cv2.GaussianBlur(random.normal(size=(count, 3)), (1, 9), 2)
        tremor *= {"tripod": 0, "handheld": 0.06 * width}.get(style, 0.005 * width)
        passer_by = self._photo((width // 2, height)) if style == "passer-by" else None
        frames = []
        for index, (x, y, tilt) in enumerate(tremor):
            centre = np.array([width + across[index] + x, height + y])
            move = cv2.getRotationMatrix2D(tuple(centre), 60 * tilt / width, zoom[index])
            move[:, 2] += (width / 2, height / 2) - centre
            frame = cv2.warpAffine(photo, move, self.size, borderMode=cv2.BORDER_REFLECT)
            if passer_by is not None:
                left = round((times[index] - 0.7) * width)
                seen = passer_by[:, max(-left, 0) : max(width - left, 0)]
                frame[:, max(left, 0) : max(left, 0) + seen.shape[1]] = seen
            smear = round(abs(across[index] - across[max(index - 1, 0)]) / 2)
            frames.append(cv2.blur(frame, (smear, 1)) if smear > 1 else frame)
        return frames
