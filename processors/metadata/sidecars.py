"""What XMP and Google Takeout files say about their photo."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from processors.photos.capture import parse_time
from schemas.errors import FailureCode, ItemError
from schemas.features import Location, fix_at
from schemas.names import EPOCH

MAX_SIDECAR_BYTES = 16 * 1024**2
UNKNOWN_LANGUAGE = "und"

_EXIF = "{http://ns.adobe.com/exif/1.0/}"
_DC = "{http://purl.org/dc/elements/1.1/}"
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_TAKEN = f"{_EXIF}DateTimeOriginal", "{http://ns.adobe.com/photoshop/1.0/}DateCreated"
_DIGITISED = "{http://ns.adobe.com/xap/1.0/}CreateDate", f"{_EXIF}DateTimeDigitized"
_COORDINATE = re.compile(r"(-?[\d.]+)(?:,([\d.]+))?(?:,([\d.]+))? ?([NSEW]?)")
_LAST_TIMESTAMP = 2**32


@dataclass(frozen=True)
class Sidecar:
    taken_at: datetime | None = None
    in_utc: bool = False
    """Its times are instants, and say nothing of the local zone."""
    added_at: datetime | None = None
    """When the picture was digitised or uploaded: a time of last resort."""
    location: Location | None = None
    tags: list[str] = field(default_factory=list)
    captions: dict[str, str] = field(default_factory=dict)


def read_sidecar(name: str, data: bytes, size: int) -> Sidecar | None:
    """None for another kind of companion. Raises ItemError if it cannot be understood."""
    suffix, start = name.lower().rpartition(".")[2], data[:100].lstrip()
    is_xmp = suffix == "xmp" or start.startswith((b"<?xpacket", b"<x:xmpmeta"))
    if not is_xmp and suffix != "json" and not start.startswith(b"{"):
        return None
    if size > MAX_SIDECAR_BYTES:
        raise ItemError(FailureCode.TOO_LARGE, f"It is larger than {MAX_SIDECAR_BYTES:,} bytes.")
    return _read_xmp(data) if is_xmp else _read_takeout(json_fields(data))


def json_fields(data: bytes) -> dict[str, Any]:
    try:
        value = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise ItemError(FailureCode.UNDECODABLE, f"It is not valid JSON: {error}.") from None
    return value if isinstance(value, dict) else {}


def _read_takeout(fields: dict[str, Any]) -> Sidecar:
    if "photoTakenTime" not in fields and "creationTime" not in fields:
        return Sidecar()
    taken, uploaded = _instant(fields.get("photoTakenTime")), _instant(fields.get("creationTime"))
    # The first is where the user put it, the second where the camera did.
    places = (fields.get("geoData"), fields.get("geoDataExif"))
    locations = (
        _location(p.get("latitude"), p.get("longitude")) for p in places if isinstance(p, dict)
    )
    people = [person.get("name") for person in _listed(fields, "people") if type(person) is dict]
    caption = _clean([fields.get("description")])
    return Sidecar(
        # For a file with no date, Google gives the time of the upload as the time of capture.
        taken_at=None if taken == uploaded else taken,
        added_at=taken,
        in_utc=True,
        location=next(filter(None, locations), None),
        tags=_clean([*_listed(fields, "tags"), *people]),
        captions={UNKNOWN_LANGUAGE: caption[0]} if caption else {},
    )


def _listed(fields: dict[str, Any], name: str) -> list[Any]:
    return value if isinstance(value := fields.get(name), list) else []


def _instant(stamp: Any) -> datetime | None:
    with suppress(TypeError, KeyError, ValueError, OverflowError):
        # Zero means no date, and scans dated before 1970 are negative.
        if 0 < abs(seconds := int(stamp["timestamp"])) < _LAST_TIMESTAMP:
            return EPOCH + timedelta(seconds=seconds)
    return None


def _read_xmp(data: bytes) -> Sidecar:
    try:
        root = fromstring(data, forbid_dtd=True)
    except DefusedXmlException:
        raise ItemError(FailureCode.UNDECODABLE, "It has a DTD, which XMP may not.") from None
    except (ParseError, ValueError, LookupError) as error:
        raise ItemError(FailureCode.UNDECODABLE, f"It is not valid XML: {error}.") from None
    values: dict[str, str] = {}
    elements: dict[str, Element] = {}
    # Deeper descriptions are of other things, such as the parts of a montage.
    for description in next(root.iter(f"{_RDF}RDF"), root):
        values |= description.attrib
        values |= {child.tag: child.text or "" for child in description}
        elements |= {child.tag: child for child in description}

    def entries(name: str) -> list[tuple[str, str]]:
        items = elements[name].iter(f"{_RDF}li") if name in elements else []
        texts = [(item.get(_LANGUAGE, ""), item.text) for item in items]
        return [
            (UNKNOWN_LANGUAGE if language in ("", "x-default") else language[:35], text)
            for language, raw in texts or [("", values.get(name))]
            for text in _clean([raw])
        ]

    return Sidecar(
        taken_at=_first_time(values, _TAKEN),
        added_at=_first_time(values, _DIGITISED),
        location=_location(*(_degrees(values, side) for side in ("Latitude", "Longitude"))),
        tags=[text for _, text in entries(f"{_DC}subject")],
        captions=dict(entries(f"{_DC}description") or entries(f"{_DC}title")),
    )


def _first_time(values: dict[str, str], names: Iterable[str]) -> datetime | None:
    dates = (values.get(name, "").strip() for name in names)
    # Scans are often dated to the day.
    times = (parse_time(f"{date} 00:00" if len(date) == 10 else date, None, None) for date in dates)
    return next(filter(None, times), None)


def _degrees(values: dict[str, str], side: str) -> float | None:
    """XMP writes `43,28.05N` or `43,28,3N`."""
    if match := _COORDINATE.fullmatch(values.get(f"{_EXIF}GPS{side}", "").strip()):
        with suppress(ValueError):
            degrees = sum(abs(float(x or 0)) / 60.0**n for n, x in enumerate(match.groups()[:3]))
            return -degrees if match[4] in ("S", "W") or match[1].startswith("-") else degrees
    return None


def _location(lat: Any, lon: Any) -> Location | None:
    with suppress(TypeError, ValueError, OverflowError):
        return fix_at(round(float(lat), 7), round(float(lon), 7))
    return None


def _clean(texts: Iterable[Any]) -> list[str]:
    """JSON can spell half of a surrogate pair, which UTF-8 cannot hold."""
    trimmed = (text.replace("\0", "").strip() for text in texts if isinstance(text, str))
    return [text.encode(errors="replace").decode() for text in trimmed if text]
