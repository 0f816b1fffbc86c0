"""From linked pictures, documents or clips to copies and scenes, with their keepers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from processors.grouping.judges import Judge
from processors.grouping.members import Member, group_id
from processors.grouping.partitions import Partition, group_by, join, overrule
from schemas.decisions import Decision
from schemas.results import Copies, Scene

NONE_ELIGIBLE = "Every member is missing or excluded."
COPY_IN_NAME = re.compile(r"\bcopy\b|\(\d+\)|backup|duplicate", re.IGNORECASE)


@dataclass
class Arrangement:
    copies: list[Copies]
    scenes: list[Scene]


def arrange(members: Sequence[Member], judge: Judge, decisions: Sequence[Decision]) -> Arrangement:
    """Groups whole connected components, and sets each member's copies, scene and lead."""
    by_id = {member.id: member for member in members}
    same_pictures, same_scenes = _partitions(members, judge, decisions)
    for member in members:
        member.copies = member.scene = member.follows = None
        member.redundant = False

    arrangement = Arrangement([], [])
    for ids in same_pictures:
        if len(ids) > 1:
            copies = sorted((by_id[item] for item in ids), key=_plainest_name)
            arrangement.copies.append(_settle_copies(copies, judge))
    for ids in same_scenes:
        scene = sorted((by_id[item] for item in ids), key=_in_time)
        if len({member.copies or member.id for member in scene}) > 1:
            arrangement.scenes.append(_settle_scene(scene, judge))
    return arrangement


def _partitions(
    members: Sequence[Member], judge: Judge, decisions: Sequence[Decision]
) -> tuple[Partition, Partition]:
    files = {
        sha256: {member.id for member in identical}
        for sha256, identical in group_by(members, key=lambda member: member.sha256).items()
    }

    def files_of(groups: Partition) -> Partition:
        return [{item for sha256 in group for item in files[sha256]} for group in groups]

    found = judge.grouping()
    found_copies = join(list(files.values()), files_of(found.copies))
    copies = overrule(found_copies, "copies", decisions)
    # Copies that a person has told apart still show the same thing.
    scenes = join(copies, [*found_copies, *files_of(found.scenes)])
    copies_of = {item: group for group in copies for item in group}
    return copies, overrule(scenes, "scene", decisions, inseparable=copies_of)


def _settle_copies(members: Sequence[Member], judge: Judge) -> Copies:
    contents = {member.sha256 for member in members}
    eligible = [member for member in members if member.eligible]
    whole = judge.whole({member.sha256 for member in eligible or members})
    pinned = [member for member in eligible if member.pinned and member.sha256 in whole]
    candidates = pinned or [member for member in eligible or members if member.sha256 in whole]
    if len(contents) > 1:
        verdict = judge.keeper(contents, {member.sha256 for member in candidates})
        keeper = next(member for member in candidates if member.sha256 == verdict.keeper)
        reason, differences = verdict.reason, verdict.differences
    else:
        keeper = candidates[0]
        reason, differences = "The files are identical; this one has the plainest name.", {}
    if pinned:
        reason = "Pinned."
    elif len(eligible) == 1:
        reason = "The others are missing or excluded."

    identity = group_id("copies", members)
    others = [member for member in members if member is not keeper]
    # A keeper that lost its date on the way still belongs where a dated copy was taken.
    lead = keeper if keeper.reading is not None else min(members, key=_in_time)
    for member in members:
        member.copies = identity
        member.redundant = member is not keeper
        member.follows = None if member is lead else lead.id
    return Copies(
        id=identity,
        count=len(members),
        items=[member.id for member in (keeper, *others)],
        missing=sum(member.missing for member in members),
        keep=keeper.id if eligible else None,
        reason=reason if eligible else NONE_ELIGIBLE,
        differences={other.id: differences.get(other.sha256, ["identical"]) for other in others},
        overlaps={
            o.id: shared for o in others if (shared := judge.overlap(o.sha256, keeper.sha256))
        },
        wasted_bytes=sum(
            other.size for other in others if eligible and not (other.missing or other.pinned)
        ),
    )


def _settle_scene(members: Sequence[Member], judge: Judge) -> Scene:
    identity = group_id("scene", members)
    leads = [member for member in members if member.follows is None]
    undated = {lead.id for lead in leads[1:] if lead.reading is None and not _has_own_day(lead)}
    for member in members:
        member.scene = identity
        if (member.follows or member.id) in undated:
            member.follows = leads[0].id

    shots = [member for member in members if member.eligible and not member.redundant]
    best, reason = judge.best(shots) if shots else (None, NONE_ELIGIBLE)
    return Scene(
        kind=judge.scene_kind,
        id=identity,
        count=len(members),
        items=[member.id for member in sorted(members, key=lambda member: member is not best)],
        best=best.id if best else None,
        reason=reason,
    )


def _has_own_day(member: Member) -> bool:
    """Each draft was written on its day, while a messenger's day is only when a photo was sent."""
    return member.kind == "document" and member.day is not None


def _plainest_name(member: Member) -> tuple[bool, int, str, str]:
    return bool(COPY_IN_NAME.search(member.name)), len(member.name), member.name, member.id


def _in_time(member: Member) -> tuple[bool, float, str, str, str]:
    """By the uncorrected time, since the clocks are worked out from these groups."""
    time = member.reading if member.reading is not None else member.day
    return (
        member.reading is None,
        inf if time is None else time,
        member.sha256,
        member.name,
        member.id,
    )
