"""Grouping moments into occasions again, around those that changed."""

from collections.abc import Iterator, Sequence

from processors.grouping.occasions import (
    EVERYDAY_S,
    LONGEST_OCCASION_S,
    Outline,
    by_looks,
    describe_occasion,
    in_time,
)
from schemas.names import DAY_S
from schemas.results import Moment, Occasion
from schemas.settings.moments import MomentSettings
from streams.condensator.lookalikes import Lookalikes
from streams.condensator.pending import Pending, present
from streams.store.store import Collection

# Up to this many undated moments are grouped all together, so the order of arrival cannot matter.
EXACT_UP_TO = 500
NEW_AT_A_TIME = 16
NEAREST = 16


def regroup_occasions(
    collection: Collection, pending: Pending, lookalikes: Lookalikes, settings: MomentSettings
) -> None:
    starts = sorted({outline.start for outline in pending.outlines if outline.start is not None})
    # A moment can move the cuts this far from it, and those depend on what lies as far again.
    reach = EVERYDAY_S + settings.occasion_gap + 2 * DAY_S
    context = 2 * reach + LONGEST_OCCASION_S
    for first, last in _spans(starts, 2 * context):
        found = in_time(collection.outlines.between(first - context, last + context), settings)
        near = [
            occasion
            for occasion in found
            if (occasion[0].start or 0) <= last + reach
            and (occasion[-1].start or 0) >= first - reach
        ]
        _save(collection, near, pending)

    if changed := [outline for outline in pending.outlines if outline.start is None]:
        for outlines in _undated(collection, changed, lookalikes):
            _save(collection, by_looks(outlines, settings), pending)

    emptied = pending.old_occasions - present(
        outline.occasion for outline in collection.outlines.where("occasion", pending.old_occasions)
    )
    collection.groups.replace(Occasion, emptied, [])


def _spans(starts: Sequence[float], apart: float) -> list[tuple[float, float]]:
    spans: list[tuple[float, float]] = []
    for start in starts:
        first = spans.pop()[0] if spans and start - spans[-1][1] <= apart else start
        spans.append((first, start))
    return spans


def _undated(
    collection: Collection, changed: Sequence[Outline], lookalikes: Lookalikes
) -> Iterator[list[Outline]]:
    outlines = collection.outlines
    everything = outlines.undated(limit=EXACT_UP_TO + 1)
    if len(everything) <= EXACT_UP_TO:
        yield everything
        return
    for start in range(0, len(changed), NEW_AT_A_TIME):
        some = changed[start : start + NEW_AT_A_TIME]
        moments = {outline.moment for outline in some}
        firsts = [moment.items[0] for moment in collection.groups.some(Moment, moments).values()]
        checksums = [member.sha256 for member in collection.items.where("id", firsts)]
        rows = lookalikes.of(collection.pictures, checksums).values()
        near = {sha256 for cosines in rows for sha256 in list(cosines)[:NEAREST]}
        moments |= present(other.moment for other in collection.items.where("sha256", near))
        found = outlines.where("moment", moments)
        found += outlines.where("occasion", present(o.occasion for o in (*some, *found)))
        yield list({outline.moment: outline for outline in found if outline.start is None}.values())


def _save(collection: Collection, occasions: Sequence[list[Outline]], pending: Pending) -> None:
    groups = collection.groups
    changed = {outline.moment for outline in pending.outlines}
    for outlines in occasions:
        ids = [outline.moment for outline in outlines]
        labels = {outline.occasion for outline in outlines}
        if len(labels) == 1 and changed.isdisjoint(ids):
            stored = groups.get(Occasion, labels.pop() or "")
            if stored and stored.moments == ids:
                continue
        moments = groups.some(Moment, ids)
        occasion = describe_occasion(outlines, moments)
        groups.replace(Occasion, [], [occasion])
        for outline in outlines:
            if outline.occasion != occasion.id:
                pending.old_occasions |= present([outline.occasion])
                outline.occasion = occasion.id
                collection.outlines.put(outline)
                moved = moments[outline.moment].model_copy(update={"occasion": occasion.id})
                groups.replace(Moment, [], [moved])
