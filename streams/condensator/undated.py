"""Grouping undated leads by their looks, a bounded neighbourhood at a time."""

from collections.abc import Sequence

from processors.grouping.looks import cluster_vectors
from processors.grouping.members import Member
from processors.grouping.partitions import group_by
from schemas.settings.moments import MomentSettings
from streams.condensator.lookalikes import Lookalikes
from streams.condensator.pending import Pending, present
from streams.condensator.timeline import label_stretch
from streams.store.store import Collection

# Up to this many are clustered all together, so the order of arrival cannot matter.
EXACT_UP_TO = 1000
# Past that, a few new leads at a time meet the stretches of their nearest pictures.
NEW_AT_A_TIME = 16
NEAREST = 16
NEIGHBOURHOOD = 500


def recluster_undated(
    collection: Collection, pending: Pending, lookalikes: Lookalikes, settings: MomentSettings
) -> None:
    if not (pending.undated or pending.thinned_stretches):
        return
    items = collection.items
    everything = items.undated_leads(limit=EXACT_UP_TO + 1)
    if len(everything) <= EXACT_UP_TO:
        _cluster(collection, everything, pending, settings)
        return
    waiting = sorted(pending.undated)
    for start in range(0, len(waiting), NEW_AT_A_TIME):
        new = items.where("id", waiting[start : start + NEW_AT_A_TIME])
        _cluster(collection, _neighbourhood(collection, new, lookalikes), pending, settings)


def _neighbourhood(
    collection: Collection, new: Sequence[Member], lookalikes: Lookalikes
) -> list[Member]:
    rows = lookalikes.of(collection.pictures, (lead.sha256 for lead in new)).values()
    nearest = [pair for cosines in rows for pair in enumerate(list(cosines)[:NEAREST])]
    same_days = collection.items.where("day", {lead.day for lead in new if lead.kind == "document"})
    leads = {m.id: m for m in same_days if m.kind == "document" and not (m.follows or m.anchor)}
    leads |= {lead.id: lead for lead in new}
    for _, sha256 in sorted(nearest):
        if len(leads) >= NEIGHBOURHOOD:
            break
        near = collection.items.where("sha256", [sha256])
        labels = present(m.stretch for m in near if m.wall is None and m.id not in leads)
        leads |= {lead.id: lead for lead in collection.items.where("stretch", labels)}
    return list(leads.values())


def _cluster(
    collection: Collection, leads: list[Member], pending: Pending, settings: MomentSettings
) -> None:
    leads.sort(key=lambda lead: (lead.sha256, lead.id))
    for same_day in group_by(leads, key=lambda lead: lead.day).values():
        # Documents have no looks, so those of one day stay together.
        vectors = collection.pictures.vectors([lead.sha256 for lead in same_day])
        labels = cluster_vectors(vectors, settings.moment_similarity)
        for rows in group_by(range(len(same_day)), labels.__getitem__).values():
            label_stretch(collection.items, [same_day[row] for row in rows], pending)
