"""Bringing all cameras onto one time, outward from those that can be trusted."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from datetime import datetime
from math import inf
from typing import Literal, NamedTuple

from processors.clocks.fitting import TOLERANCE_S, Meeting, Run, fit
from processors.clocks.visits import GPS, Visit
from processors.grouping.partitions import group_by
from processors.places.distance import metres_between
from schemas.names import DAY_S, wall_seconds

SAME_PLACE_M = 1000
REFITS = 2
TRIED_REFERENCES = 3
# A camera whose battery ran flat starts again on 1 January of some year before it was made.
RESET_DAYS = 21
YEAR_S = 365.2425 * DAY_S
NEW_YEAR = wall_seconds(datetime(2000, 1, 1))

Runs = dict[str, list[Run]]


class Verdict(NamedTuple):
    basis: Literal["user", "gps", "reference", "scenes"]
    runs: list[Run]


class Trust(NamedTuple):
    """A device that knows its place or zone is usually a phone, which sets its own clock."""

    located: bool
    zoned: bool
    never_reset: bool
    visits: int
    camera: str


def synchronise(visits: Iterable[Visit], set_by_user: Mapping[str, int]) -> dict[str, Verdict]:
    """Leaves out the cameras that nothing speaks for. The order of the visits does not matter."""
    network = _Network(visits)
    anchors = {camera: _steady(offset) for camera, offset in {GPS: 0, **set_by_user}.items()}
    known = network.spread(anchors, network.cameras - anchors.keys())
    verdicts = {
        camera: Verdict("gps" if network.meets(camera, GPS) else "scenes", runs)
        for camera, runs in known.items()
    }
    verdicts |= {camera: Verdict("user", anchors[camera]) for camera in set_by_user}

    left = network.cameras - known.keys()
    for camera in sorted(left, key=network.trust, reverse=True):
        if camera in left and len(group := network.spread({camera: _steady()}, left)) > 1:
            reference, group = _settle(network, group, left)
            verdicts |= {other: Verdict("scenes", runs) for other, runs in group.items()}
            surest = max(run.confidence for c in group if c != reference for run in group[c])
            verdicts[reference] = Verdict("reference", [Run(-inf, inf, 0, confidence=surest)])
            left -= group.keys()
    del verdicts[GPS]
    return verdicts


def _settle(network: "_Network", first_try: Runs, free: set[str]) -> tuple[str, Runs]:
    """Chooses the camera that the others follow: a steady one that most of them agree with."""
    group = first_try
    if _changes(group):
        # If the reference's own clock was changed, all the others seem to have been.
        likely = sorted(group, key=network.trust, reverse=True)[: TRIED_REFERENCES + 1]
        tries = [group, *(network.spread({camera: _steady()}, free) for camera in likely[1:])]
        group = min(tries, key=lambda found: (-len(found), _changes(found)))
    steady = {camera: runs[0].offset for camera, runs in group.items() if len(runs) == 1}

    offsets = [run.offset for runs in group.values() for run in runs]

    def backing(camera: str) -> tuple[object, ...]:
        trust, own = network.trust(camera), steady[camera]
        agreeing = sum(abs(offset - own) <= TOLERANCE_S for offset in offsets)
        # Failing all else, clocks err on both sides of the truth, and by years only into the past.
        central = -sum(abs(offset - own) for offset in offsets)
        later = -round(own / YEAR_S)
        return trust.located, agreeing, trust.zoned, trust.never_reset, central, later, trust

    reference = max(steady, key=backing)
    [base] = group[reference]
    rebased = {
        camera: [
            run._replace(
                offset=run.offset - base.offset, zone_shift=run.zone_shift - base.zone_shift
            )
            for run in runs
        ]
        for camera, runs in group.items()
    }
    return reference, network.refit(rebased | {reference: _steady()}, fixed={reference})


class _Network:
    def __init__(self, visits: Iterable[Visit]) -> None:
        ordered = sorted(visits, key=lambda visit: (visit.first, visit.camera, visit.scene))
        self._visits = group_by(ordered, lambda visit: visit.camera)
        at_scene = group_by(ordered, lambda visit: visit.scene)
        self._meetings = {
            camera: [
                Meeting(own, other)
                for own in visits
                for other in at_scene[own.scene]
                if other.camera != camera and metres_between(own, other) <= SAME_PLACE_M
            ]
            for camera, visits in self._visits.items()
        }
        self._partners = {
            camera: {other.camera for _, other in meetings}
            for camera, meetings in self._meetings.items()
        }
        self._fits: dict[Hashable, list[Run]] = {}
        self.cameras = set(self._visits)

    def meets(self, camera: str, other: str) -> bool:
        return other in self._partners.get(camera, ())

    def trust(self, camera: str) -> Trust:
        visits = self._visits[camera]
        return Trust(
            located=any(visit.lat is not None for visit in visits),
            zoned=any(visit.zone is not None for visit in visits),
            never_reset=(visits[0].first - NEW_YEAR + DAY_S) % YEAR_S > RESET_DAYS * DAY_S,
            visits=len(visits),
            camera=camera,
        )

    def spread(self, anchors: Runs, free: set[str]) -> Runs:
        """Takes in the best supported camera, again and again. The anchors come first."""
        known, fits = dict(anchors), {}
        newest = set(anchors)
        while newest:
            for camera in sorted(free - known.keys()):
                if self._partners[camera] & newest:
                    fits[camera] = self._fit(camera, known)
            support = {c: sum(run.support for run in runs) for c, runs in fits.items() if runs}
            newest = {max(sorted(support), key=support.__getitem__)} if support else set()
            known |= {camera: fits.pop(camera) for camera in newest}
        # The first to be taken in met only a few of the others.
        return self.refit(known, fixed=set(anchors))

    def refit(self, known: Runs, fixed: set[str]) -> Runs:
        for _ in range(REFITS):
            for camera in [camera for camera in known if camera not in fixed]:
                known[camera] = self._fit(camera, known) or known[camera]
        return known

    def _fit(self, camera: str, known: Runs) -> list[Run]:
        partners = sorted(self._partners[camera] & known.keys())
        # Most refits find a camera's partners as they were.
        given = camera, tuple((other, *known[other]) for other in partners)
        if given not in self._fits:
            meetings = [
                Meeting(own, _corrected(other, known[other.camera]))
                for own, other in self._meetings[camera]
                if other.camera in known
            ]
            self._fits[given] = fit(meetings)
        return self._fits[given]


def _corrected(visit: Visit, runs: Sequence[Run]) -> Visit:
    run = min(runs, key=lambda run: max(run.first - visit.first, visit.first - run.last))
    if not (run.offset or run.zone_shift):
        return visit
    zone = None if visit.zone is None else visit.zone + run.zone_shift
    return visit._replace(first=visit.first + run.offset, last=visit.last + run.offset, zone=zone)


def _steady(offset: float = 0) -> list[Run]:
    return [Run(-inf, inf, offset)]


def _changes(group: Runs) -> int:
    return sum(len(runs) - 1 for runs in group.values())
