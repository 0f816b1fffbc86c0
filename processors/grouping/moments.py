"""Describing a moment whose members are known."""

from collections.abc import Mapping, Sequence
from statistics import median_low

from processors.grouping.members import Member, group_id
from processors.grouping.titles import day_and_month, full_title
from processors.places.names import town_near
from schemas.features import Location
from schemas.results import Moment


def placed_by(member: Member, members: Mapping[str, Member]) -> Member:
    """The lead whose stretch decides a member's moment."""
    lead = members.get(member.follows or member.id, member)
    return members.get(lead.anchor or lead.id, lead)


def describe_moment(
    members: Sequence[Member], concepts: Mapping[str, Mapping[str, float]], cover: Member | None
) -> Moment:
    """`concepts` is by checksum. For a moment of documents alone, it holds their key terms."""
    by_id = {member.id: member for member in members}

    def in_time(member: Member) -> tuple[bool, float, str, str, str]:
        instant = placed_by(member, by_id).instant
        return instant is None, instant or 0, member.sha256, member.name, member.id

    ordered = sorted(members, key=in_time)
    timed = [member for member in ordered if member.instant is not None]
    dated = timed or sorted(
        (m for m in ordered if m.day is not None), key=lambda m: m.written or m.day or 0
    )
    start, end = (dated[0].taken_at, dated[-1].taken_at) if dated else (None, None)
    # A place where a photo was taken: an average could lie in the sea, or across the date line.
    places = [(m.lat, m.lon) for m in ordered if m.lat is not None and m.lon is not None]
    middle = median_low(places) if places else None
    place = town_near(*middle) if middle else None
    seen = [
        concepts[member.sha256]
        for member in ordered
        if member.sha256 in concepts and not member.redundant
    ]
    return Moment(
        id=group_id("moment", members),
        count=len(members),
        items=[member.id for member in ordered],
        missing=sum(member.missing for member in members),
        start=start,
        end=end,
        timed=bool(timed),
        title=full_title(place, day_and_month(start) if start else None, seen),
        location=Location(lat=middle[0], lon=middle[1]) if middle else None,
        place=place,
        cover=cover.id if cover else None,
    )
