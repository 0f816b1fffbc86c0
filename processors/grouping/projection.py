"""An analysed item, as a member."""

from collections.abc import Sequence
from dataclasses import replace

from processors.clocks.cameras import clock_of
from processors.grouping.members import Member
from schemas.decisions import Decision
from schemas.documents import DocumentFacts
from schemas.names import DAY_S, wall_seconds
from schemas.records import Analysed, Facts, Moved
from schemas.video import VideoFacts

# Low enough that a fair photo stands for a moment before a sound recording does.
SOUND_QUALITY = 0.3


def member_of(
    record: Analysed,
    facts: Facts,
    move: Moved | None,
    decisions: Sequence[Decision],
) -> Member:
    """`decisions` are those that name it, oldest first. Its clock is yet to be corrected."""
    place = move if move and move.revision > record.revision else None
    verdicts = [decision.action for decision in decisions if decision.action in ("pin", "exclude")]
    capture = record.capture
    member = Member(
        id=record.subject,
        name=(place or record.source).name,
        uri=(place or record.source).uri,
        sha256=record.sha256,
        size=record.source.size or 0,
        revision=record.revision,
        missing=bool(place and place.missing),
        pinned=verdicts[-1:] == ["pin"],
        excluded=verdicts[-1:] == ["exclude"],
        quality=1,
        damaged=False,
        pixels=0,
        lat=capture.location.lat if capture.location else None,
        lon=capture.location.lon if capture.location else None,
    )
    wall = wall_seconds(capture.taken_at) if capture.taken_at else None
    day_only = (capture.time_source or "").endswith("-day")
    if isinstance(facts, DocumentFacts):
        day = None if wall is None else midnight(wall)
        written = None if day_only else wall
        return replace(member, kind="document", day=day, written=written, has_words=True)

    if wall is not None and day_only:
        member.day = midnight(wall)
    elif capture.taken_at:
        offset = capture.taken_at.utcoffset()
        member.reading, member.zone = wall, None if offset is None else offset.total_seconds()
    if isinstance(facts, VideoFacts):
        member.kind, member.duration = facts.kind, facts.duration
        member.has_words = facts.digest is not None
        # With a place, an offset of zero is that of its zone.
        if member.zone == 0 and not capture.location:
            member.zone, member.in_utc = None, True
    return replace(
        member,
        clutter=facts.clutter,
        quality=facts.quality.score if facts.quality else SOUND_QUALITY,
        damaged=facts.damaged,
        pixels=facts.width * facts.height,
        camera=clock_of(capture, record.metadata),
        gps_time=capture.gps_time.timestamp() if capture.gps_time else None,
    )


def midnight(wall: float) -> float:
    return wall - wall % DAY_S
