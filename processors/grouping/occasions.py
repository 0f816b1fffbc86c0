"""Moments that belong together: the wedding, the trip."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from processors.grouping.looks import cluster_groups
from processors.grouping.members import Member
from processors.grouping.partitions import group_by
from processors.grouping.titles import day_span, full_title, main_places
from processors.places.distance import metres_between
from schemas.names import DAY_S, wall_seconds, wall_time
from schemas.results import Moment, Occasion
from schemas.settings.moments import MomentSettings

# Photos of every day would chain for ever. A chain that runs this long on both sides of the turn
# of a month is everyday life, and is cut there.
EVERYDAY_S = 10 * DAY_S
LONGEST_OCCASION_S = 31 * DAY_S + 2 * EVERYDAY_S
KEPT_CONCEPTS = 12


@dataclass(slots=True)
class Outline:
    """What occasions need of a moment."""

    moment: str
    revision: str
    """Of its earliest member."""
    count: int
    start: float | None
    end: float | None
    lat: float | None
    lon: float | None
    looks: bytes
    """The mean embedding of an undated moment, as float32."""
    concepts: dict[str, float]
    occasion: str | None = None


def outline_of(
    moment: Moment,
    members: Sequence[Member],
    vectors: NDArray[np.float32],
    concepts: Mapping[str, Mapping[str, float]],
) -> Outline:
    shots = [row for row, member in enumerate(members) if not member.redundant] or [0]
    squares: Counter[str] = Counter()
    for row in shots:
        squares.update({name: s**2 for name, s in concepts.get(members[row].sha256, {}).items()})
    # Titles add up squared scores, so one root stands for all the moment's photos.
    best = sorted(squares, key=lambda name: (-round(squares[name], 4), name))[:KEPT_CONCEPTS]
    return Outline(
        moment=moment.id,
        revision=min(member.revision for member in members),
        count=moment.count,
        start=wall_seconds(moment.start) if moment.start else None,
        end=wall_seconds(moment.end) if moment.end else None,
        lat=moment.location.lat if moment.location else None,
        lon=moment.location.lon if moment.location else None,
        looks=b"" if moment.start else vectors[shots].mean(axis=0).astype("<f4").tobytes(),
        concepts={name: round(math.sqrt(squares[name]), 3) for name in best},
    )


def in_time(outlines: Sequence[Outline], settings: MomentSettings) -> list[list[Outline]]:
    """Dated moments, given in order of their starts."""
    chains = [[outline] for outline in outlines[:1]]
    for earlier, later in pairwise(outlines):
        # A moment that somebody merged over years must not swallow all that lies between.
        pause = _start(later) - min(earlier.end or 0, _start(earlier) + DAY_S)
        far = metres_between(earlier, later) >= settings.occasion_distance
        if far or pause >= settings.occasion_gap:
            chains.append([])
        chains[-1].append(later)
    return [occasion for chain in chains for occasion in _by_months(chain)]


def by_looks(outlines: Sequence[Outline], settings: MomentSettings) -> list[list[Outline]]:
    """Undated moments."""
    if not outlines:
        return []
    ordered = sorted(outlines, key=lambda outline: (-outline.count, outline.looks, outline.moment))
    means = np.stack([np.frombuffer(outline.looks, "<f4") for outline in ordered])
    labels = cluster_groups(means, [o.count for o in ordered], settings.occasion_similarity)
    rows = group_by(range(len(ordered)), labels.__getitem__).values()
    return [[ordered[row] for row in together] for together in rows]


def describe_occasion(outlines: Sequence[Outline], moments: Mapping[str, Moment]) -> Occasion:
    own = [moments[outline.moment] for outline in outlines]
    start = own[0].start
    end = max((moment.end for moment in own if moment.end), key=wall_seconds, default=None)
    place = main_places((moment.place, moment.count) for moment in own)
    days = day_span(start.date(), end.date()) if start and end else None
    earliest = min(outlines, key=lambda outline: (outline.revision, outline.moment))
    return Occasion(
        id="o" + earliest.moment[1:],
        count=len(own),
        moments=[moment.id for moment in own],
        photos=sum(moment.present for moment in own),
        start=start,
        end=end,
        title=full_title(place, days, [outline.concepts for outline in outlines]),
        place=place,
        cover=max(own, key=lambda moment: (moment.cover is not None, moment.count)).cover,
    )


def _by_months(chain: list[Outline]) -> list[list[Outline]]:
    occasions = [[chain[0]]]
    for earlier, later in pairwise(chain):
        day = wall_time(_start(later))
        turn = wall_seconds(datetime(day.year, day.month, 1))
        everyday = min(turn - _start(chain[0]), _start(chain[-1]) - turn) >= EVERYDAY_S
        if everyday and _start(earlier) < turn:
            occasions.append([])
        occasions[-1].append(later)
    return occasions


def _start(outline: Outline) -> float:
    assert outline.start is not None
    return outline.start
