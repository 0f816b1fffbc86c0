"""The one decoder: from a file's bytes to a small, upright, sRGB picture."""

import warnings
from dataclasses import dataclass
from functools import partial
from io import BytesIO

import pillow_heif
from PIL import AvifImagePlugin, Image, ImageFile, UnidentifiedImageError

from processors.decoding.colour import to_eight_bits, to_srgb
from processors.decoding.damage import (
    add_end_marker,
    ends_early,
    ends_in_grey,
    has_end_marker,
    load_what_is_left,
)
from processors.decoding.metadata import Tags, read_tags
from processors.decoding.raw import Size, render
from processors.decoding.resampling import resample
from processors.decoding.sniffing import RAW, picture_format
from schemas.errors import FailureCode, ItemError

pillow_heif.register_heif_opener(depth_images=False, aux_images=False)
# The `max_pixels` setting takes the place of Pillow's fixed limit.
Image.MAX_IMAGE_PIXELS = None

Draft = tuple[str, tuple[int, int, float, float]] | None

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_SIDEWAYS = (5, 6, 7, 8)
# A panorama keeps enough rows for the embedding.
_MIN_SHORT_SIDE = 224
_JPEG_BLOCK = 8
_CENTRE_SIZE = 768


@dataclass(frozen=True)
class Picture:
    image: Image.Image
    """Upright, opaque sRGB at the working size. Of an animation or a stack, the main frame."""
    format: str
    size: Size
    """Upright width and height in the file."""
    damaged: bool
    tags: Tags
    quantisation: list[int] | None
    """A JPEG's luminance table."""
    centre: Image.Image
    """The middle of the picture in grey, neither resampled nor turned, so that blocks show."""
    block_size: int
    """The side that a JPEG block has in `centre`."""


def limit_decoder_threads(threads: int) -> None:
    pillow_heif.options.DECODE_THREADS = threads
    AvifImagePlugin.DEFAULT_MAX_THREADS = threads


def decode(data: bytes, longest_side: int, max_pixels: int) -> Picture:
    """Decode a picture, reduced to `longest_side` if it is larger."""
    format_name = picture_format(data)
    try:
        # Pillow warns about odd metadata, which the user can do nothing about.
        with warnings.catch_warnings(action="ignore"):
            if format_name == RAW:
                return _decode_raw(data, longest_side, max_pixels)
            return _decode(data, format_name, longest_side, max_pixels)
    except ItemError:
        raise
    except MemoryError as error:
        raise ItemError(FailureCode.TOO_LARGE, "The picture does not fit in memory.") from error
    except Exception as error:  # Each codec has its own errors.
        is_cryptic = isinstance(error, UnidentifiedImageError) or format_name == RAW
        detail = "" if is_cryptic else str(error).strip()
        raise ItemError(
            FailureCode.UNDECODABLE,
            f"This {format_name} file is cut short, corrupt or of a rare variant"
            + (f" ({detail})" if detail else "")
            + ". Restore it from a backup, or save it again from a program that opens it.",
        ) from error


def _decode(data: bytes, format_name: str, longest_side: int, max_pixels: int) -> Picture:
    source = Image.open(BytesIO(data), formats=[format_name])
    _refuse_oversized(source.size, max_pixels)
    unended = format_name == "JPEG" and not has_end_marker(data)
    if unended:
        data = add_end_marker(data)
        source = Image.open(BytesIO(data), formats=[format_name])

    size = source.size
    working_size = _working_size(*size, longest_side)
    drafted = source.draft(None, working_size)
    # Loading closes a TIFF's directories, but is the only way to reach the end of a PNG.
    early_tags = read_tags(source) if format_name == "TIFF" else None
    damaged = load_what_is_left(source)
    if format_name == "JPEG" and (unended or ends_in_grey(source)):
        damaged = damaged or ends_early(data)
    tags = early_tags or read_tags(source)

    image = to_eight_bits(source, 12 if tags.get("BitsPerSample") in (12, (12,)) else 16)
    # The TIFF and HEIF readers have already turned the pixels.
    orientation = None if format_name in ("TIFF", "HEIF") else tags.get("Orientation")
    return Picture(
        image=_upright(_small_srgb(image, source, working_size, drafted), orientation),
        format=format_name,
        size=size[::-1] if orientation in _SIDEWAYS else size,
        damaged=damaged,
        tags=tags,
        quantisation=getattr(source, "quantization", {}).get(0),
        centre=_centre(image),
        block_size=round(_JPEG_BLOCK * drafted[1][2] / size[0]) if drafted else _JPEG_BLOCK,
    )


def _decode_raw(data: bytes, longest_side: int, max_pixels: int) -> Picture:
    raw = render(data, longest_side, partial(_refuse_oversized, max_pixels=max_pixels))
    source = raw.image
    working_size = _working_size(*source.size, longest_side)
    drafted = source.draft(None, working_size)
    damaged = isinstance(source, ImageFile.ImageFile) and load_what_is_left(source)
    image = to_eight_bits(source)
    return Picture(
        image=_upright(_small_srgb(image, source, working_size, drafted), raw.orientation),
        format=RAW,
        size=raw.size[::-1] if raw.orientation in _SIDEWAYS else raw.size,
        damaged=damaged or raw.damaged,
        tags=raw.tags,
        # How the preview was compressed says nothing of the photo.
        quantisation=None,
        centre=_centre(image),
        block_size=1,
    )


def _small_srgb(image: Image.Image, source: Image.Image, size: Size, drafted: Draft) -> Image.Image:
    box = drafted[1] if drafted else None
    image = resample(image, size, Image.Resampling.LANCZOS, box)
    primaries = source.info.get("nclx_profile", {}).get("color_primaries")
    image = to_srgb(image, source.info.get("icc_profile"), primaries)
    image.info = {}
    return image


def _upright(image: Image.Image, orientation: int | None) -> Image.Image:
    return image.transpose(_TURNS[orientation]) if orientation in _TURNS else image


def _centre(image: Image.Image) -> Image.Image:
    left, top = (max(side - _CENTRE_SIZE, 0) // 2 for side in image.size)
    return image.crop((left, top, image.width - left, image.height - top)).convert("L")


def _refuse_oversized(size: Size, max_pixels: int) -> None:
    width, height = size
    if width * height > max_pixels:
        raise ItemError(
            FailureCode.TOO_LARGE,
            f"The picture has {width} x {height} pixels, more than the limit of "
            f"{max_pixels:,}. Raise the max_pixels setting to read it.",
        )


def _working_size(width: int, height: int, longest_side: int) -> tuple[int, int]:
    scale = max(longest_side / max(width, height), _MIN_SHORT_SIDE / min(width, height))
    scale = min(scale, 1)
    return round(width * scale), round(height * scale)
