"""Working out the clocks again when their evidence changes, and moving the photos they time."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from processors.clocks.corrections import bounds, clock_id, correct, describe_clock
from processors.clocks.synchronising import synchronise
from processors.clocks.visits import Visit, gps_visits, visits_to
from processors.grouping.partitions import group_by
from schemas.decisions import CLOCKS
from schemas.results import Clock
from streams.condensator.pending import Pending
from streams.store.store import Collection


def resynchronise(collection: Collection, pending: Pending) -> None:
    new_evidence = collection.visits.replace(_evidence(collection, pending))
    if not (new_evidence or pending.cameras or CLOCKS in pending.decided):
        return
    groups, items = collection.groups, collection.items
    old = {camera: groups.get(Clock, clock_id(camera)) for camera in pending.cameras}
    # Where a clock was changed depends on the pauses between all of its photos.
    unsteady = any(clock is None or len(clock.spans) > 1 for clock in old.values())
    gone = [camera for camera in pending.cameras if not items.has_camera(camera)]
    groups.replace(Clock, map(clock_id, gone), [])
    if not (new_evidence or unsteady or CLOCKS in pending.decided):
        return

    set_by_user = {
        record.decision.device: record.decision.offset_seconds or 0
        for record in collection.ledger.decisions_on([CLOCKS])
        if record.decision.device
    }
    verdicts = synchronise(collection.visits.sample(), set_by_user)
    old = {clock.device: clock for clock in groups.page(Clock)}
    for camera in sorted(old.keys() | pending.cameras.difference(gone)):
        clock = describe_clock(camera, verdicts.get(camera), partial(items.readings, camera))
        if clock != old.get(camera):
            groups.replace(Clock, [], [clock])
            for first, last in _affected(old.get(camera), clock):
                _retime(collection, clock, first, last, pending)


def _evidence(collection: Collection, pending: Pending) -> dict[str, list[Visit]]:
    items = collection.items
    scenes = group_by(items.where("scene", pending.old_scenes), lambda member: member.scene)
    evidence = {scene: visits_to(scene, scenes.get(scene, [])) for scene in pending.old_scenes}
    touched = {member.id: member for member in items.where("id", pending.touched)}
    for item in pending.touched:
        label = f"gps {item}"
        evidence[label] = gps_visits(label, touched[item]) if item in touched else []
    return evidence


def _affected(old: Clock | None, new: Clock) -> Iterator[tuple[float, float]]:
    """The ranges of readings whose correction may differ."""
    spans = [clock.spans if clock else [] for clock in (old, new)]
    edges = sorted({edge for own in spans for span in own for edge in bounds(span)})
    for first, last in pairwise(edges):
        before, after = (
            [
                (span.offset_seconds, span.zone_shift_seconds)
                for span in own
                if bounds(span)[0] <= first < bounds(span)[1]
            ]
            or [(0, 0)]
            for own in spans
        )
        if before != after:
            yield first, last


def _retime(
    collection: Collection, clock: Clock, first: float, last: float, pending: Pending
) -> None:
    members = collection.items.timed_by(clock.device, first, last)
    with collection.items.editing(members):
        for member in members:
            was = member.wall, member.utc_offset
            correct(member, clock)
            if was != (member.wall, member.utc_offset):
                if was[0] is not None and was[1] is not None:
                    pending.zoned_walls.add(was[0])
                pending.note_zone(member)
                pending.leave_stretch(member)
                pending.items.add(member.id)
