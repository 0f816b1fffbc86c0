"""From what the evidence shows to the correction of each photo."""

import hashlib
from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import pairwise

from processors.clocks.fitting import Run
from processors.clocks.synchronising import Verdict
from processors.grouping.members import Member
from schemas.names import DAY_S, wall_seconds, wall_time
from schemas.results import Clock, ClockSpan

# What a clock did on one trip says nothing of it a year later.
REACH_S = 30 * DAY_S
EARLIEST, LATEST = wall_seconds(datetime(2, 1, 1)), wall_seconds(datetime(9998, 1, 1))

Readings = Callable[[float, float], Sequence[float]]
"""A camera's readings between two of them, in order."""


def clock_id(device: str) -> str:
    """Ids outlive a deletion, so this one must not tell a serial number or an owner."""
    return "d" + hashlib.sha256(device.encode()).hexdigest()[:16]


def describe_clock(device: str, verdict: Verdict | None, readings: Readings) -> Clock:
    if verdict is None:
        return Clock(
            id=clock_id(device), device=device, offset_seconds=0, confidence=0, basis="none"
        )
    runs = verdict.runs
    starts = [run.first - REACH_S for run in runs]
    ends = [run.last + REACH_S for run in runs]
    for number, (earlier, later) in enumerate(pairwise(runs)):
        if ends[number] > starts[number + 1]:
            ends[number] = starts[number + 1] = _change_between(earlier, later, readings)
    main = max(runs, key=lambda run: run.support)
    return Clock(
        id=clock_id(device),
        device=device,
        offset_seconds=round(main.offset),
        confidence=main.confidence,
        basis=verdict.basis,
        scenes=sum(run.scenes for run in runs),
        spans=[
            ClockSpan(
                start=wall_time(start) if start > EARLIEST else None,
                end=wall_time(end) if end < LATEST else None,
                offset_seconds=round(run.offset),
                zone_shift_seconds=round(run.zone_shift),
                confidence=run.confidence,
            )
            for run, start, end in zip(runs, starts, ends, strict=True)
        ],
    )


def bounds(span: ClockSpan) -> tuple[float, float]:
    return (
        wall_seconds(span.start) if span.start else EARLIEST,
        wall_seconds(span.end) if span.end else LATEST,
    )


def correct(member: Member, clock: Clock | None) -> None:
    """Sets the time that the timeline goes by."""
    member.wall, member.utc_offset = member.reading, member.zone
    if member.reading is None or clock is None:
        return
    for span in clock.spans:
        start, end = bounds(span)
        wall = member.reading + span.offset_seconds
        if start <= member.reading < end and EARLIEST < wall < LATEST:
            member.wall = wall - span.zone_shift_seconds * member.in_utc
            if member.zone is not None and abs(member.zone + span.zone_shift_seconds) < DAY_S:
                member.utc_offset = member.zone + span.zone_shift_seconds


def _change_between(earlier: Run, later: Run, readings: Readings) -> float:
    """People set a clock while they are not shooting, so it is put in the longest pause."""
    times = [earlier.last, *readings(earlier.last, later.first), later.first]
    before, after = max(pairwise(times), key=lambda pause: pause[1] - pause[0])
    return float(round((before + after) / 2))
