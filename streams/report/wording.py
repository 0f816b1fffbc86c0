"""Numbers, sizes, times and places as people read them."""

import re
from datetime import date, datetime

from processors.english import listed
from processors.grouping.titles import day_span
from schemas.features import Location
from schemas.results import Clock, Totals

TIME_UNITS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "minute": 60, "second": 1}


def plural(noun: str) -> str:
    if noun == "person":
        return "people"
    if re.search(r"[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    if noun.endswith("sis"):
        return f"{noun[:-2]}es"
    return f"{noun}es" if noun.endswith(("s", "x", "ch", "sh")) else f"{noun}s"


def count(n: int, noun: str) -> str:
    """Give "1 photo" or "1,204 copies"."""
    return f"{n:,} {noun if n == 1 else plural(noun)}"


def size(byte_count: int) -> str:
    """Give "410 MB" or "1.2 GB", in decimal units."""
    if byte_count < 1000:
        return count(byte_count, "byte")
    amount = byte_count / 1000
    units = ["KB", "MB", "GB", "TB", "PB"]
    while round(amount) >= 1000 and len(units) > 1:
        amount /= 1000
        units.pop(0)
    return f"{amount:,.{1 if round(amount, 1) < 10 else 0}f} {units[0]}"


def headline(totals: Totals) -> str:
    """Give "812 photos, 96 copies wasting 410 MB, 140 scenes, 17 moments"."""
    gone = [count(totals.missing, "missing file")] if totals.missing else []
    if not totals.items:
        return ", ".join(["No photos", *gone])
    copies = count(totals.copies, "copy") if totals.copies else "no copies"
    if totals.wasted_bytes:
        copies += f" wasting {size(totals.wasted_bytes)}"
    photos = totals.photos
    figures = [contents(photos, totals.documents, totals.videos, totals.recordings), copies]
    if photos:
        figures.append(count(totals.scenes, "scene") if totals.scenes else "no scenes")
    if totals.versions:
        figures.append(f"{count(totals.versions, 'text')} in several versions")
    if totals.topics:
        figures.append(count(totals.topics, "topic"))
    if photos or totals.moments:
        figures.append(count(totals.moments, "moment") if totals.moments else "no moments")
    return ", ".join(figures + gone)


def contents(photos: int, documents: int, videos: int = 0, recordings: int = 0) -> str:
    """Give "12 photos and 1 document"."""
    counts = {
        "photo": photos,
        "video": videos,
        "sound recording": recordings,
        "document": documents,
    }
    return listed([count(n, noun) for noun, n in counts.items() if n]) or "nothing"


def time_code(seconds: float) -> str:
    """Give "0:07" or "1:02:03"."""
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def concept_term(name: str) -> str:
    """As it is typed in a query."""
    return f'concept:"{name}"' if " " in name else f"concept:{name}"


def day(when: date) -> str:
    return day_span(when, when)


def duration(seconds: int) -> str:
    """Give "1 hour 5 minutes": the two largest units."""
    parts: list[str] = []
    rest = abs(seconds)
    for unit, length in TIME_UNITS.items():
        whole, rest = divmod(rest, length)
        if whole or parts:
            parts.append(count(whole, unit) if whole else "")
    return " ".join(filter(None, parts[:2])) or "0 seconds"


def clock_error(offset_seconds: int) -> str:
    if not offset_seconds:
        return "right"
    return f"{duration(offset_seconds)} {'behind' if offset_seconds > 0 else 'ahead'}"


def clock_state(clock: Clock) -> str:
    """Give "1 hour behind, then right"."""
    if clock.basis in ("none", "reference"):
        return "left alone" if clock.basis == "none" else "taken as right"
    return ", then ".join(clock_error(span.offset_seconds) for span in clock.spans)


def clock_basis(clock: Clock) -> str:
    return {
        "none": "too few scenes in common with other devices",
        "reference": "the other devices are compared with it",
        "user": "set by hand",
        "gps": f"from {clock.scenes:,} GPS times and shared scenes",
        "scenes": f"from {count(clock.scenes, 'shared scene')}",
    }[clock.basis]


def time_span(start: datetime, end: datetime | None) -> str:
    """The times of a moment that is listed under the day of its start."""
    end = end or start
    first, last = f"{start:%H:%M}", f"{end:%H:%M}"
    if end.date() != start.date():
        return f"{first} to {last} on {end.day} {end:%B}"
    return first if first == last else f"{first} to {last}"


def place(location: Location) -> str:
    latitude = f"{abs(location.lat):.3f}° {'S' if location.lat < 0 else 'N'}"
    longitude = f"{abs(location.lon):.3f}° {'W' if location.lon < 0 else 'E'}"
    return f"{latitude}, {longitude}"
