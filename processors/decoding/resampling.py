"""Pillow's resampling, about four times as quick in the case that photos meet."""

from typing import cast

import pic_scale
from PIL import Image

Box = tuple[float, float, float, float]

# From here on Pillow first averages blocks of pixels, which is quick and needs no second copy.
_LARGEST_REDUCTION = 4


def resample(
    image: Image.Image, size: tuple[int, int], kernel: Image.Resampling, box: Box | None = None
) -> Image.Image:
    """pic-scale has the same kernels in SIMD, and differs by half a level unless it enlarges."""
    sides = zip(size, image.size, strict=True)
    is_mild_reduction = all(new < old < _LARGEST_REDUCTION * new for new, old in sides)
    if is_mild_reduction and image.mode in ("L", "RGB") and box in (None, (0, 0, *image.size)):
        same_kernel = getattr(pic_scale.Resampling, kernel.name)
        return cast(Image.Image, pic_scale.resize(image, size, same_kernel))
    return image.resize(size, kernel, box, reducing_gap=2)
