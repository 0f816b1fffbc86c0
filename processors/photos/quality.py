"""Technical quality: each fault's own measure, and the score that they add up to."""

from math import fsum, sqrt

import cv2
import numpy as np
from PIL import Image

from processors.decoding.resampling import resample
from processors.photos.focus import judge_focus
from processors.photos.score import combined_score
from processors.photos.tiles import Plane, floor_of, tile_means
from processors.photos.tones import judge_tones
from schemas.faces import Faces
from schemas.features import Quality

QUALITY_SIZE = 640
"""Every picture is judged at this longest side, so that resolutions compare."""

# Blind to edges along either axis. Of unit length, so it passes white noise at its own strength.
_NOISE_KERNEL = np.outer([1, -2, 1], [1, -2, 1]).astype(np.float32) / 6
_NOISE_TILE, _SMOOTHEST_SHARE = 8, 0.03
_VISIBLE_NOISE = 1.5
# How much of a texture's energy shows again one octave finer.
_TEXTURE_SHARE = 0.4


def assess(image: Image.Image, low_compression: float = 1.0, faces: Faces | None = None) -> Quality:
    grey = image.convert("L")
    tones = judge_tones(image, grey)
    measures = judge_focus(_at_judging_size(grey))._asdict() | {
        "exposure": tones.exposure,
        "contrast": tones.contrast,
        "low_noise": _low_noise(np.asarray(grey, np.float32), tones.white),
        "low_compression": low_compression,
    }
    if faces and faces.faces:
        measures["faces"] = _face_quality(faces)
    quality = Quality(score=0, **{name: round(value, 4) for name, value in measures.items()})
    return quality.model_copy(update={"score": round(combined_score(quality), 4)})


def _at_judging_size(grey: Image.Image) -> Plane:
    scale = QUALITY_SIZE / max(grey.size)
    width, height = (max(round(side * scale), 1) for side in grey.size)
    return np.asarray(resample(grey, (width, height), Image.Resampling.LANCZOS), np.float32)


def _low_noise(grey: Plane, white: float) -> float:
    """From the grain of the smoothest tiles, relative to the highlights: darkening hides none."""
    fine, coarse = _grain_variance(grey), _grain_variance(tile_means(grey, 2))
    # Halving a picture leaves a quarter of its noise. More is texture, as in a frame full of grass.
    grain = sqrt(max(fine - _TEXTURE_SHARE * max(coarse - fine / 4, 0), 0))
    return float((1 + (grain / max(white, 0.1) / _VISIBLE_NOISE) ** 1.5) ** -0.4)


def _grain_variance(grey: Plane) -> float:
    variances = tile_means(np.square(cv2.filter2D(grey, -1, _NOISE_KERNEL)), _NOISE_TILE)
    return floor_of(variances, tile_means(grey, _NOISE_TILE), _SMOOTHEST_SHARE)


def _face_quality(faces: Faces) -> float:
    """Weighted by area, so that passers-by hardly count."""
    areas = [max(face.box[2] * face.box[3], 1) for face in faces.faces]
    weighted = (face.quality * area for face, area in zip(faces.faces, areas, strict=True))
    return fsum(weighted) / sum(areas)
