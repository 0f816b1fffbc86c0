"""The summary's order: by tier, then by gain.

Moments do not overlap, so merging their greedy orders by gain is the greedy order of the whole
collection. Each moment can therefore be ranked alone when it changes.
"""

import math
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from processors.grouping.members import Member
from processors.grouping.partitions import group_by
from processors.ranking.best_shot import best_first, worth
from processors.ranking.coverage import greedy_cover
from schemas.results import Moment, Person, Scene, Topic

# The covers of this many of the weightiest moments are ordered for variety when read.
VARIED_COVERS = 200
FINE_QUALITY = 0.8
NOUNS = {"photo": "photo", "video": "video", "audio": "sound recording", "document": "document"}
CLUTTER_NAMES = {"accidental": "an accidental shot"}


class Tier(IntEnum):
    PINNED = 0
    COVER = 1
    DISTINCT = 2
    RETAKE = 3
    CLUTTER = 4


def rank_moment(members: Sequence[Member], vectors: NDArray[np.float32]) -> Member | None:
    """Sets each member's tier and gain, and returns the moment's cover."""
    row = {member.id: number for number, member in enumerate(members)}
    for member in members:
        member.tier = member.gain = None
    shots = [m for m in members if m.eligible and (m.pinned or not m.redundant)]
    clutter = best_first([shot for shot in shots if shot.clutter and not shot.pinned])
    for shot in clutter:
        shot.tier, shot.gain = Tier.CLUTTER, round(worth(shot), 4)
    shots = [shot for shot in shots if shot.tier is None]
    if not shots:
        return next(iter(clutter), None)
    scenes = list(group_by(best_first(shots), key=lambda shot: shot.scene or shot.id).values())
    for scene in scenes:
        for number, retake in enumerate(scene[1:], start=2):
            retake.tier, retake.gain = Tier.RETAKE, round(worth(retake) / number, 4)

    bests = [scene[0] for scene in scenes]
    # What was shot many times mattered to the photographer.
    weights = [1 + math.log2(len(scene)) for scene in scenes]
    order = greedy_cover(
        vectors[[row[best.id] for best in bests]],
        weights,
        [worth(best) for best in bests],
        given=sum(best.pinned for best in bests),
    )
    for index, gain in order:
        bests[index].tier, bests[index].gain = Tier.DISTINCT, gain
    cover = bests[order[0][0]]
    cover.tier = Tier.COVER
    for shot in shots:
        if shot.pinned:
            shot.tier = Tier.PINNED
    return cover


def vary_covers(covers: Sequence[Member], vectors: NDArray[np.float32]) -> list[Member]:
    """Reorders the first picks so that alike moments do not all come before a different one."""
    order = greedy_cover(
        vectors,
        [cover.gain or 0 for cover in covers],
        [worth(cover) for cover in covers],
        given=sum(cover.pinned for cover in covers),
    )
    return [covers[index] for index, _ in order]


def growing_counts(total: int, most: int) -> list[int]:
    """1, 2, 3 and on to the total, in steps that widen only as much as they must."""
    counts = [1][:total]
    while len(counts) < min(total, most):
        factor = (total / counts[-1]) ** (1 / (min(total, most) - len(counts)))
        counts.append(max(counts[-1] + 1, round(counts[-1] * factor)))
    return counts


def reasons(
    member: Member, moment: Moment, scene: Scene | None, sitter: Person | None
) -> list[str]:
    """Why a pick is where it is. `sitter` is the main person whom it was brought forward for."""
    title = f"“{moment.title}”"
    match member.tier:
        case Tier.PINNED:
            return ["Pinned."]
        case Tier.CLUTTER:
            return [
                f"It looks like {CLUTTER_NAMES.get(str(member.clutter), f'a {member.clutter}')}."
            ]
        case _ if sitter:
            given = [f"Shows {sitter.name or 'one of the main people'}, whom no earlier pick does."]
        case Tier.RETAKE:
            return ["Another shot of a scene that is already shown."]
        case Tier.COVER if moment.present == 1:
            given = [f"The only {NOUNS[member.kind]} of {title}."]
        case Tier.COVER:
            given = [f"Stands best for the {moment.present:,} items of {title}."]
        case _:
            given = [f"Adds something new to {title}."]
    if scene and scene.best == member.id:
        given.append(scene.reason)
    elif member.quality >= FINE_QUALITY and not member.damaged:
        given.append("Sharp and well exposed.")
    if member.copies:
        given.append("The keeper of its copies.")
    return given


def document_reasons(member: Member, topic: Topic | None, versions: Scene | None) -> list[str]:
    subject = f"“{', '.join(topic.terms[:3])}”" if topic else ""
    if member.tier == Tier.PINNED:
        return ["Pinned."]
    if member.tier == Tier.RETAKE:
        return ["Another version of a text that is already shown."]
    if not topic:
        given = ["The only document on its subject."]
    elif member.tier == Tier.COVER:
        given = [f"Stands best for the {topic.count:,} documents on {subject}."]
    else:
        given = [f"Another document on {subject}."]
    if versions:
        given.append(versions.reason)
    if member.copies:
        given.append("The keeper of its copies.")
    return given
