"""Pillow's resampling, about four times as quick in the case that photos meet."""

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
        return pic_scale.resize(image, size, getattr(pic_scale.Resampling, kernel.name))
    return image.resize(size, kernel, box, reducing_gap=2)
