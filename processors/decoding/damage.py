"""Reading what is left of a file that was cut short."""

import zlib
from contextlib import suppress
from io import BytesIO

from PIL import Image, ImageFile

_JPEG_END = b"\xff\xd9"
# Any bytes but 0xFF pass for compressed data.
_JPEG_FILLER = bytes(range(1, 255)) * 4


def has_end_marker(jpeg: bytes) -> bool:
    return jpeg.endswith(_JPEG_END) or jpeg.rfind(_JPEG_END, _scan_start(jpeg)) >= 0


def add_end_marker(jpeg: bytes) -> bytes:
    # An interrupted download is often zeros from the break to the end.
    if jpeg.endswith(bytes(16)):
        jpeg = jpeg.rstrip(b"\0")
    return jpeg.rstrip(b"\xff") + _JPEG_END


def ends_in_grey(image: Image.Image) -> bool:
    """A cheap sign of a JPEG that ends early: the decoder paints what is missing mid-grey."""
    return image.getpixel((image.width - 1, image.height - 1)) in (128, (128, 128, 128))


def ends_early(jpeg: bytes) -> bool:
    """A decoder that has the whole picture never looks at bytes put before the end marker."""
    body = jpeg[: jpeg.find(_JPEG_END, _scan_start(jpeg))]
    return _pixel_checksum(body + _JPEG_END) != _pixel_checksum(body + _JPEG_FILLER + _JPEG_END)


def load_what_is_left(image: ImageFile.ImageFile) -> bool:
    """Load the pixels, keeping the rows before a break. Return whether there was a break."""
    try:
        image.load()
    except (OSError, SyntaxError):
        # Pillow's own switch for this is global. Without it, a load that fails keeps its rows
        # only in a picture that was there before.
        image.load_prepare()
        with suppress(OSError, SyntaxError):
            image.load()
        image.tile = []
        if image.getbbox(alpha_only=False) is None:
            raise
        return True
    return False


def _pixel_checksum(jpeg: bytes) -> int:
    with Image.open(BytesIO(jpeg), formats=["JPEG"]) as image:
        # The last scans of a progressive file hold fine detail, which a small decode leaves out.
        if not image.info.get("progressive"):
            image.draft(None, (1, 1))
        load_what_is_left(image)
        return zlib.crc32(image.tobytes())


def _scan_start(jpeg: bytes) -> int:
    stream = BytesIO(jpeg)
    # Opening reads past the headers, and so past any thumbnail with an end marker of its own.
    with Image.open(stream, formats=["JPEG"]):
        return stream.tell()
