"""When, where and with what a photo was taken, from its own tags."""

import re
from datetime import UTC, datetime, timedelta, timezone

from processors.decoding.metadata import Tags, text
from schemas.features import Capture, Location, fix_at

# In order of trust: the date, its fraction of a second, and its offset.
_TIME_FIELDS = (
    ("DateTimeOriginal", "SubsecTimeOriginal", "OffsetTimeOriginal"),
    ("exif:DateTimeOriginal", "", ""),
    ("photoshop:DateCreated", "", ""),
    ("DateTimeDigitized", "SubsecTimeDigitized", "OffsetTimeDigitized"),
    ("xmp:CreateDate", "", ""),
)
_LAST_SAVED = ("DateTime", "SubsecTime", "OffsetTime")
_DATE = re.compile(
    r"(\d{4})[:/.-] ?(\d\d?)[:/.-] ?(\d\d?)[ T:]+(\d\d?)[:.] ?(\d\d?)(?:[:.] ?(\d\d?))?"
    r"(?:[.,](\d+))? ?(.*)",
    re.ASCII,
)
_OFFSET = re.compile(r"([+-])(0?\d|1[0-4])(?::?([0-5]\d))?", re.ASCII)
# What a clock that holds zero shows: QuickTime's and Unix's epochs.
_UNSET_CLOCKS = (datetime(1904, 1, 1), datetime(1970, 1, 1))
_PLAUSIBLE_YEARS = range(1826, 2200)
_SERIAL_FIELDS = (
    "BodySerialNumber",
    "CameraSerialNumber",
    "exifEX:BodySerialNumber",
    "aux:SerialNumber",
)
_OWNER_FIELDS = ("CameraOwnerName", "exifEX:CameraOwnerName", "aux:OwnerName", "Artist")
# What cameras write when nobody has filled a field in.
_PLACEHOLDER = re.compile(r"[\W0]*|unknown|none|n/a|not set|(artist|owner)( name)?", re.IGNORECASE)


def read_capture(tags: Tags) -> Capture:
    device = device_name(text(tags, "Make"), text(tags, "Model"))
    # The time of last saving is the time of capture only if a camera did the saving.
    is_unedited = device is not None and read_software(tags) is None
    taken_at, source = None, None
    for name, fraction, offset in (*_TIME_FIELDS, *([_LAST_SAVED] if is_unedited else [])):
        if taken_at := parse_time(text(tags, name), text(tags, fraction), text(tags, offset)):
            source = name
            break
    return Capture(
        taken_at=taken_at,
        time_source=source,
        location=_location(tags),
        device=device,
        serial=_first_filled(tags, _SERIAL_FIELDS),
        owner=_first_filled(tags, _OWNER_FIELDS),
        gps_time=_gps_time(tags),
    )


def read_software(tags: Tags) -> str | None:
    return text(tags, "Software") or text(tags, "xmp:CreatorTool")


def parse_time(date: str | None, fraction: str | None, offset: str | None) -> datetime | None:
    """None for anything that is not a real date and time, such as `0000:00:00 00:00:00`."""
    if not (match := _DATE.fullmatch(date or "")):
        return None
    year, month, day, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
    digits = match[7] or (fraction if fraction and fraction.isdecimal() else "0")
    if match[8].upper() in ("AM", "PM"):
        hour = hour % 12 + (12 if match[8].upper() == "PM" else 0)
    if year not in _PLAUSIBLE_YEARS or hour > 24:
        return None
    try:
        # Some phones write the hour after midnight as 24, on the right day.
        wall_time = datetime(year, month, day, hour % 24, minute, second)
    except ValueError:
        return None
    if wall_time in _UNSET_CLOCKS:
        return None
    return wall_time.replace(
        microsecond=int(digits[:6].ljust(6, "0")),
        tzinfo=parse_zone(match[8]) or parse_zone(offset or ""),
    )


def parse_zone(offset: str) -> timezone | None:
    if not (match := _OFFSET.fullmatch("+00" if offset == "Z" else offset)):
        return None
    span = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
    return timezone(-span if match[1] == "-" else span)


def _gps_time(tags: Tags) -> datetime | None:
    # A void fix carries the time of the last good one.
    if text(tags, "GPSStatus") == "V":
        return None
    try:
        hours, minutes, seconds = map(float, tags["GPSTimeStamp"])
        stamp = f"{text(tags, 'GPSDateStamp')} {hours:.0f}:{minutes:.0f}:{seconds:.3f}"
    except (KeyError, TypeError, ValueError):
        stamp = text(tags, "exif:GPSTimeStamp") or ""
    time = parse_time(stamp, None, "Z")
    return time.astimezone(UTC) if time else None


def _first_filled(tags: Tags, names: tuple[str, ...]) -> str | None:
    values = (text(tags, name) for name in names)
    return next((value for value in values if not _PLACEHOLDER.fullmatch(value or "")), None)


def _location(tags: Tags) -> Location | None:
    lat, lon = _degrees(tags, "GPSLatitude", "S"), _degrees(tags, "GPSLongitude", "W")
    return None if lat is None or lon is None else fix_at(lat, lon)


def _degrees(tags: Tags, name: str, negative_side: str) -> float | None:
    value = tags.get(name, ())
    try:
        whole, *fractions = map(float, value if isinstance(value, tuple) else [value])
    except (TypeError, ValueError):
        return None
    # Unused minutes or seconds are sometimes 0/0, which reads as not-a-number.
    degrees = abs(whole) + sum(x / 60**n for n, x in enumerate(fractions[:2], 1) if x > 0)
    side = (text(tags, f"{name}Ref") or "").upper()
    return round(-degrees if whole < 0 or side.startswith(negative_side) else degrees, 7)


def device_name(make: str | None, model: str | None) -> str | None:
    if not make or not model:
        return model or make
    if any(word in model.lower() for word in make.lower().split()[:2] if len(word) > 1):
        return model
    # The first word is the brand: "OLYMPUS IMAGING CORP.".
    return f"{make.split()[0].rstrip(',')} {model}"
