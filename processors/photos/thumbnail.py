"""The small picture that stands for a photo in reports."""

from functools import cache
from io import BytesIO

from PIL import Image, ImageDraw

THUMBNAIL_SIZE = 320


def shrunk(image: Image.Image, longest_side: int) -> Image.Image:
    """Pillow's own `thumbnail` leaves no pixels of a thin strip."""
    scale = min(1, longest_side / max(image.size))
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    return image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)


def make_preview(image: Image.Image) -> bytes:
    """Fine enough to judge sharpness by. WebP is too slow at this size."""
    content = BytesIO()
    image.save(content, "JPEG", quality=92, subsampling="4:4:4")
    return content.getvalue()


def make_thumbnail(image: Image.Image) -> bytes:
    small = shrunk(image, THUMBNAIL_SIZE)
    content = BytesIO()
    # Method 2 is much quicker than the default, for slightly larger files.
    small.save(content, "WEBP", quality=55, method=2)
    return content.getvalue()


@cache
def sound_thumbnail() -> bytes:
    """The sign for a sound recording, which is the same for all."""
    sign = Image.new("RGB", (THUMBNAIL_SIZE, THUMBNAIL_SIZE), "#3b4a45")
    middle, heights = THUMBNAIL_SIZE // 2, (14, 34, 62, 40, 76, 50, 24, 44, 14)
    for place, height in enumerate(heights, start=-4):
        x = middle + 22 * place
        bar = x - 6, middle - height, x + 6, middle + height
        ImageDraw.Draw(sign).rounded_rectangle(bar, 6, "#cfe3da")
    return make_thumbnail(sign)
