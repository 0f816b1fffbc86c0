"""Grouping one bounded neighbourhood of faces, all of one embedder."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from processors.faces.attire import dressed_alike
from processors.faces.sightings import Sighting, Thresholds, trusted_vectors, vectors_of
from processors.grouping.partitions import group_by

SAME_ATTIRE_SECONDS = 3 * 3600
# A mirror or a collage shows one person twice. That must not cut the person in half, so groups
# may unite if they share no more than this part of the smaller one's photos.
SHARED_PHOTOS = 0.2
# Clothes place strays only. Between larger groups they would join everyone in a dark suit.
STRAY_SIZE = 2


@dataclass
class Block:
    """A cluster that is taken whole, because it is too large to be taken apart."""

    cluster: str
    sample: list[Sighting]
    side: int | None
    seen: list[Sighting] = field(default_factory=list)
    """Its faces in the photos of the neighbourhood, and near them in time."""


@dataclass
class Group:
    appearances: list[list[Sighting]]
    """Each is one face, in every copy of its photo."""
    blocks: list[Block]
    side: int | None
    total: NDArray[np.float32]
    """The sum of the vectors that speak for the group. Poor faces have no say."""
    weight: int
    photos: set[str]

    @property
    def faces(self) -> list[Sighting]:
        return [face for appearance in self.appearances for face in appearance]

    @property
    def centre(self) -> NDArray[np.float32]:
        return self.total / np.float32(max(self.weight, 1))

    @property
    def poor(self) -> bool:
        return not self.blocks and all(appearance[0].poor for appearance in self.appearances)

    def take(self, other: "Group") -> None:
        if not other.poor:
            self.total, self.weight = self.total + other.total, self.weight + other.weight
        self.appearances += other.appearances
        self.blocks += other.blocks
        self.photos |= other.photos
        self.side = other.side if self.side is None else self.side


def regroup(
    loose: Sequence[Sighting],
    blocks: Sequence[Block],
    sides: Mapping[str, int],
    thresholds: Thresholds,
) -> list[Group]:
    """Group the loose faces with each other and with the blocks. Their order does not matter."""
    photos = group_by(sorted(loose), key=lambda face: face.photo).values()
    singles = _singles(
        [appearance for faces in photos for appearance in _appearances(faces, sides, thresholds)],
        sides,
    )
    whole = [_whole(block) for block in sorted(blocks, key=lambda block: block.cluster)]
    groups = _link(whole + [single for single in singles if not single.poor], thresholds)
    groups = _place_strays(groups + [single for single in singles if single.poor], thresholds)
    return groups + _evict_doubles(groups, sides)


def _appearances(
    faces: list[Sighting], sides: Mapping[str, int], thresholds: Thresholds
) -> list[list[Sighting]]:
    """Match the faces of a photo's copies one to one, by looks, since edits move the boxes."""
    if len(faces) == 1:
        return [faces]
    first, *copies = sorted(group_by(faces, lambda f: f.picture).values(), key=len, reverse=True)
    found = [[face] for face in first]
    for copy in copies:
        cosines = vectors_of(copy) @ vectors_of(appearance[0] for appearance in found).T
        waiting = dict(enumerate(copy))
        while cosines.max() >= thresholds.plausible:
            new, known = divmod(int(cosines.argmax()), cosines.shape[1])
            cosines[new, known] = -1
            if len({sides.get(face.key) for face in (copy[new], *found[known])} - {None}) < 2:
                found[known].append(waiting.pop(new))
                cosines[new, :] = cosines[:, known] = -1
        found += [[face] for face in waiting.values()]
    return [sorted(appearance, key=lambda face: -face.quality) for appearance in found]


def _singles(appearances: Sequence[list[Sighting]], sides: Mapping[str, int]) -> list[Group]:
    vectors = trusted_vectors([appearance[0] for appearance in appearances])
    return [
        Group([faces], [], _side(faces, sides) if sides else None, vector, 1, {faces[0].photo})
        for faces, vector in zip(appearances, vectors, strict=True)
    ]


def _side(faces: Sequence[Sighting], sides: Mapping[str, int]) -> int | None:
    return next((sides[face.key] for face in faces if face.key in sides), None)


def _whole(block: Block) -> Group:
    voices = list({face.photo: face for face in block.sample if not face.poor}.values())
    photos = {face.photo for face in block.sample + block.seen}
    return Group([], [block], block.side, trusted_vectors(voices).sum(axis=0), len(voices), photos)


def _link(groups: list[Group], thresholds: Thresholds) -> list[Group]:
    """Average linkage, which resists chaining. A mean cosine is the product of two centres."""
    if not groups:
        return []
    centres = np.array([group.centre for group in groups])
    cosines = centres @ centres.T
    weights = np.array([group.weight for group in groups], np.float32)
    sides = np.array([-1 if group.side is None else group.side for group in groups])
    shared = np.zeros_like(cosines)
    places_in = defaultdict(list)
    for place, group in enumerate(groups):
        for photo in group.photos:
            places_in[photo].append(place)
    for places in places_in.values():
        for first, second in combinations(places, 2):
            shared[first, second] = shared[second, first] = shared[first, second] + 1

    np.fill_diagonal(cosines, -1)
    alive = np.ones(len(groups), bool)
    # An upper bound on each group's best link, corrected only when it comes to the top.
    bounds = cosines.max(axis=1)
    while bounds[first := int(bounds.argmax())] >= thresholds.same:
        smaller = np.minimum(weights, weights[first]).clip(1)
        allowed = alive & (shared[first] <= SHARED_PHOTOS * smaller)
        allowed &= cosines[first] >= thresholds.same + thresholds.margin * (1 - 1 / smaller)
        if sides[first] >= 0:
            allowed &= (sides < 0) | (sides == sides[first])
        row = np.where(allowed, cosines[first], -1)
        if row[second := int(row.argmax())] < bounds[first]:
            bounds[first] = row[second]
            continue
        share = weights[second] / (weights[first] + weights[second])
        cosines[first] += share * (cosines[second] - cosines[first])
        cosines[first, first] = -1
        shared[first] += shared[second]
        cosines[:, first], shared[:, first] = cosines[first], shared[first]
        weights[first] += weights[second]
        sides[first] = max(sides[first], sides[second])
        alive[second], bounds[second], bounds[first] = False, -1, 2
        groups[first].take(groups[second])
    return [group for group, kept in zip(groups, alive, strict=True) if kept]


def _place_strays(groups: list[Group], thresholds: Thresholds) -> list[Group]:
    """Let poor faces and tiny groups join one host each. They never draw others after them."""
    strays = [
        place
        for place, group in enumerate(groups)
        if not group.blocks and group.weight <= STRAY_SIZE
    ]
    if not strays:
        return groups
    centres = np.array([group.centre for group in groups])
    cosines = centres[strays] @ centres.T
    cosines[:, [group.poor for group in groups]] = -1
    rows, columns = np.nonzero(cosines >= thresholds.plausible)
    order = np.argsort(-cosines[rows, columns], kind="stable")
    evidence = [g.faces + [face for block in g.blocks for face in block.seen] for g in groups]
    placed: set[int] = set()
    hosts: set[int] = set()
    for row, column in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
        place = strays[row]
        stray, host = groups[place], groups[column]
        if place in placed or place in hosts or column in placed:
            continue
        if stray.side not in (None, host.side) or not stray.photos.isdisjoint(host.photos):
            continue
        alike = stray.poor and cosines[row, column] >= thresholds.same
        if alike or any(same_outfit(a, b) for a in evidence[place] for b in evidence[column]):
            host.take(stray)
            placed.add(place)
            hosts.add(column)
    return [group for place, group in enumerate(groups) if place not in placed]


def same_outfit(first: Sighting, second: Sighting) -> bool:
    return (
        first.time is not None
        and second.time is not None
        and abs(first.time - second.time) <= SAME_ATTIRE_SECONDS
        and dressed_alike(first.attire, second.attire)
    )


def _evict_doubles(groups: list[Group], sides: Mapping[str, int]) -> list[Group]:
    """Leave each person one face in a photo, the most alike, unless a ruling says otherwise."""
    evicted = []
    people = group_by(groups, lambda g: (True, id(g)) if g.side is None else (False, g.side))
    for person in people.values():
        taken = {face.photo for g in person for block in g.blocks for face in block.seen}
        claims = [(appearance, group) for group in person for appearance in group.appearances]
        photos = {appearance[0].photo for appearance, _ in claims}
        if len(photos - taken) == len(claims):
            continue
        appearances, owners = zip(*claims, strict=True)
        singles = list(zip(_singles(appearances, sides), owners, strict=True))
        singles.sort(key=lambda s: (s[0].side is None, s[0].poor, -(s[0].total @ s[1].centre)))
        for single, group in singles:
            if single.side is None and single.photos <= taken:
                group.appearances.remove(single.appearances[0])
                evicted.append(single)
            taken |= single.photos
    return evicted
