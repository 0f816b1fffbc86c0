"""Dates in a query, as spans of local time."""

import calendar
import re
from math import inf
from typing import NamedTuple

from schemas.names import DAY_S

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    name[:length]: number
    for number, name in enumerate(_NAMES.split(), start=1)
    for length in (3, 4, len(name))
}
_YEAR, _DAY = r"(?P<year>(?:1[89]|20)[0-9]{2})", r"(?P<day>[0-9]{1,2})"
_NAMED, _NTH = rf"(?P<month>{'|'.join(_MONTHS)})\.?,?", rf"{_DAY}(?:st|nd|rd|th|\.)?,?"
# A day and month in digits before the year could be in either order, so that is no date.
_FORMS = [
    re.compile(form)
    for form in (
        rf"{_YEAR}(?:[-/.](?P<month>[0-9]{{1,2}})(?:[-/.]{_DAY})?)?",
        rf"(?:{_NTH} )?{_NAMED} {_YEAR}",
        rf"{_NAMED} {_NTH} {_YEAR}",
    )
]


class Span(NamedTuple):
    start: float
    end: float
    """The first second after it."""


def read_span(text: str) -> Span | None:
    """A year, month or day, or two of them around `..`, of which one may be left out."""
    first, dots, last = text.lower().partition("..")
    if not dots:
        return _period(first)
    start = _period(first) if first else Span(-inf, -inf)
    end = _period(last) if last else Span(inf, inf)
    if not (start and end and (first or last)):
        return None
    return Span(min(start.start, end.start), max(start.end, end.end))


def _period(text: str) -> Span | None:
    found = next(filter(None, (form.fullmatch(text.strip()) for form in _FORMS)), None)
    if not found:
        return None
    year = int(found["year"])
    if not found["month"]:
        return Span(_midnight(year, 1, 1), _midnight(year + 1, 1, 1))
    month = _MONTHS.get(found["month"]) or int(found["month"])
    if not 1 <= month <= 12:
        return None
    days = calendar.monthrange(year, month)[1]
    first, last = (int(found["day"]),) * 2 if found["day"] else (1, days)
    if not 1 <= first <= days:
        return None
    return Span(_midnight(year, month, first), _midnight(year, month, last) + DAY_S)


def _midnight(year: int, month: int, day: int) -> float:
    return calendar.timegm((year, month, day, 0, 0, 0))
