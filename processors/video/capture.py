"""When, where and with what a clip was recorded, from its container's tags."""

import re
from collections.abc import Mapping
from datetime import datetime

from processors.decoding.metadata import text
from processors.metadata.zones import in_local_zone
from processors.photos.capture import device_name, parse_time, parse_zone
from schemas.features import Capture, Location, fix_at

# In order of trust. The last is in UTC, and editors set it to the time of saving.
_TIMES = ("com.apple.quicktime.creationdate", "date", "date_recorded", "creation_time")
_PLACES = ("com.apple.quicktime.location.iso6709", "location")
_MAKES = ("com.apple.quicktime.make", "com.android.manufacturer", "make")
_MODELS = ("com.apple.quicktime.model", "com.android.model", "model")
_SOFTWARE = ("encoder", "software", "com.apple.quicktime.software")
_OFFSET = "com.samsung.android.utc_offset"
# ISO 6709 tells degrees from degrees and minutes by the number of digits.
_POINT = re.compile(r"([+-]\d{1,6}(?:\.\d+)?)([+-]\d{1,7}(?:\.\d+)?)", re.ASCII)


def read_clip_tags(metadata: Mapping[str, str]) -> tuple[Capture, str | None]:
    """The capture, and the software that wrote the file."""
    # Matroska writes names in capitals.
    tags = {name.lower(): value for name, value in metadata.items()}
    place = _location(_first(tags, _PLACES))
    taken_at, source = _time(tags, place)
    device = device_name(_first(tags, _MAKES), _first(tags, _MODELS))
    capture = Capture(taken_at=taken_at, time_source=source, location=place, device=device)
    return capture, _first(tags, _SOFTWARE)


def _first(tags: Mapping[str, str], names: tuple[str, ...]) -> str | None:
    return next(filter(None, (text(tags, name) for name in names)), None)


def _time(tags: Mapping[str, str], place: Location | None) -> tuple[datetime | None, str | None]:
    for name in _TIMES:
        stamp = text(tags, name) or ""
        if time := parse_time(stamp, None, None):
            if stamp.endswith("Z"):
                zone = parse_zone(text(tags, _OFFSET) or "")
                time = time.astimezone(zone) if zone else in_local_zone(time, place)
            return time, name.removeprefix("com.apple.quicktime.")
    return None, None


def _location(point: str | None) -> Location | None:
    if not (match := _POINT.match(point or "")):
        return None
    return fix_at(_degrees(match[1], 2), _degrees(match[2], 3))


def _degrees(number: str, degree_digits: int) -> float:
    value = abs(float(number))
    for _ in range((len(number[1:].partition(".")[0]) - degree_digits) // 2):
        value, sixtieths = divmod(value, 100)
        value += sixtieths / 60
    return round(-value if number[0] == "-" else value, 7)
