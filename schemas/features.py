"""What the extractor learns from one file's bytes. Stored in collections and in the journal."""

from datetime import datetime
from typing import Literal

from pydantic import AwareDatetime, Field

from schemas.base import Model
from schemas.faces import Faces
from schemas.matching import LocalFeatures

Clutter = Literal["screenshot", "receipt", "document", "accidental"]
Color = Literal[
    "black", "grey", "white", "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown"
]


class Location(Model):
    lat: float = Field(ge=-90, le=90)
    lon: float = Field(ge=-180, le=180)


def fix_at(lat: float, lon: float) -> Location | None:
    """None for 0, 0, which devices write when they have no fix, and for what is off the globe."""
    # Not-a-number fails these comparisons too.
    is_fix = (lat, lon) != (0, 0) and abs(lat) <= 90 and abs(lon) <= 180
    return Location(lat=lat, lon=lon) if is_fix else None


class Capture(Model):
    """When, where and with what a photo was taken."""

    taken_at: datetime | None = None
    """Wall time on the camera, with its offset if the file gives one."""
    time_source: str | None = None
    """The field that gave the time."""
    location: Location | None = None
    device: str | None = None
    serial: str | None = None
    """The camera body's serial number."""
    owner: str | None = None
    """The camera's owner, or else the artist."""
    gps_time: AwareDatetime | None = None
    """The time of the GPS fix, in UTC. It does not depend on the camera's clock."""


class Quality(Model):
    """Each value runs from 0 (worst) to 1 (best)."""

    score: float
    """All of the others in one."""
    sharpness: float
    """Of the subject: a soft background costs nothing."""
    exposure: float
    contrast: float = 1.0
    low_motion_blur: float = 1.0
    low_noise: float = 1.0
    low_compression: float = 1.0
    faces: float | None = None
    """Of the prominent faces. None if there are none, or faces were not analysed."""


class Alterations(Model):
    """How much a photo looks altered. Only the difference between two copies means anything."""

    turned: float = 0
    filtered: float = 0


class PhotoFacts(Model):
    """The small, readable part of a photo's analysis."""

    format: str
    width: int
    """In displayed pixels, after turning upright."""
    height: int
    damaged: bool = False
    """Part of the picture is lost, as in a file that was cut short."""
    jpeg_quality: int | None = None
    """Estimated from the quantisation tables."""
    software: str | None = None
    capture: Capture
    quality: Quality
    clutter: Clutter | None = None
    """Why this is not a photo to remember anything by, if it is not."""
    alterations: Alterations | None = None
    """None without an embedding."""
    concepts: dict[str, float] = {}
    """The few best concepts of the vocabulary, best first, scored from 0 to 1."""
    colors: dict[Color, float] = {}
    """The main colours and their shares of the picture, largest first."""
    text: str = ""
    """The words in the picture, if it was likely to have any and they were read."""


class Embedding(Model):
    model: str
    """Vectors of different models are never compared."""
    vector: bytes
    """Little-endian float16, of unit length."""


class PhotoFeatures(Model):
    facts: PhotoFacts
    embedding: Embedding | None
    """None when the model was unavailable."""
    local: LocalFeatures
    thumbnail: bytes
    """WebP."""
    faces: Faces | None = None
    """None when faces were not analysed."""
