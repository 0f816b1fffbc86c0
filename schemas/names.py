"""The names that producers choose, and revisions."""

from datetime import UTC, datetime, timedelta, timezone
from typing import Annotated

from pydantic import AfterValidator, Field

from schemas.base import Model
from schemas.features import Location

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
DAY_S = 24 * 3600


def _not_dots(name: str) -> str:
    if not name.strip(". "):
        raise ValueError("needs more than dots and spaces")
    return name


CollectionName = Annotated[
    str,
    Field(min_length=1, max_length=128, pattern=r"^[^/\x00-\x1f\x7f]+$"),
    AfterValidator(_not_dots),
]
Id = Annotated[str, Field(min_length=1, max_length=256, pattern=r"^[^\s\x00-\x1f\x7f]+$")]
Label = Annotated[str, Field(max_length=1024)]
Uri = Annotated[str, Field(min_length=1, max_length=8192)]


class Metadata(Model, extra="forbid"):
    """What the producer knows of an item. It overrides what the file says."""

    owner: Label | None = None
    device: Label | None = None
    taken_at: datetime | None = None
    """Local time, with its offset if known."""
    location: Location | None = None
    tags: list[Label] = Field([], max_length=100)
    captions: dict[Annotated[str, Field(max_length=35)], Annotated[str, Field(max_length=4096)]] = (
        Field({}, max_length=16)
    )
    """By language code."""


def revision(time: datetime, event_id: str) -> str:
    """A text that sorts by time, then by event id."""
    microseconds = max(0, (time - EPOCH) // timedelta(microseconds=1))
    return f"{microseconds:018d}:{event_id}"


def revision_time(revision: str) -> datetime:
    return EPOCH + timedelta(microseconds=int(revision.partition(":")[0]))


def wall_seconds(time: datetime) -> float:
    """The time on the clock's face, as seconds."""
    return (time.replace(tzinfo=UTC) - EPOCH).total_seconds()


def wall_time(seconds: float, utc_offset: float | None = None) -> datetime:
    zone = None if utc_offset is None else timezone(timedelta(seconds=utc_offset))
    return (EPOCH + timedelta(seconds=seconds)).replace(tzinfo=zone)
