"""Placing undated photos with the dated ones that they look like, and documents by their day."""

from collections.abc import Mapping, Sequence

from processors.grouping.companionship import photo_beside
from processors.grouping.members import Member
from processors.grouping.projection import midnight
from schemas.names import DAY_S
from schemas.settings.moments import MomentSettings
from streams.condensator.lookalikes import Lookalikes
from streams.condensator.pending import Pending, present
from streams.store.store import Collection

MOST_OF_A_DAY = 2000


def anchor_undated(
    collection: Collection, pending: Pending, lookalikes: Lookalikes, settings: MomentSettings
) -> None:
    items = collection.items
    if not items.has_undated():
        return
    waiting = {lead.id: lead for lead in _unsettled(collection, pending)}
    if items.has_dated():
        waiting |= {lead.id: lead for lead in _attracted(collection, pending, lookalikes, settings)}

    leads = list(waiting.values())
    near = lookalikes.of(collection.pictures, (lead.sha256 for lead in leads if lead.day is None))
    with items.editing(leads):
        for lead in leads:
            anchor = _best_anchor(collection, lead, near.get(lead.sha256, {}), settings)
            if anchor != lead.anchor:
                lead.anchor = anchor
                pending.place_again(lead)
    pending.undated -= {lead.id for lead in leads if lead.anchor}


def _unsettled(collection: Collection, pending: Pending) -> Sequence[Member]:
    """Those whose anchor may no longer do. Only for those with a day does its time matter."""
    anchored = collection.items.where("anchor", pending.items | pending.touched)
    anchors = collection.items.where("id", present(lead.anchor for lead in anchored))
    steady = {anchor.id for anchor in anchors if anchor.follows is None} - pending.touched
    return [lead for lead in anchored if lead.day is not None or lead.anchor not in steady]


def _attracted(
    collection: Collection, pending: Pending, lookalikes: Lookalikes, settings: MomentSettings
) -> list[Member]:
    """The undated leads that are new, or that a new dated one could draw to itself."""
    items = collection.items
    moved = [member for member in items.where("id", pending.items) if member.follows is None]
    new = [m.sha256 for m in moved if m.wall is not None and m.id in pending.new_leads]
    near = {
        sha256
        for cosines in lookalikes.of(collection.pictures, new).values()
        for sha256, cosine in cosines.items()
        if cosine >= settings.placing_similarity
    }
    days = {midnight(lead.wall) for lead in moved if lead.wall is not None}
    found = [*moved, *items.where("sha256", near), *items.where("day", days)]
    return [member for member in found if member.wall is None and member.follows is None]


def _best_anchor(
    collection: Collection, lead: Member, near: Mapping[str, float], settings: MomentSettings
) -> str | None:
    if lead.kind == "document":
        return _photo_for(collection, lead)
    if lead.day is None:
        least = settings.placing_similarity
        members = collection.items.where("sha256", [sha for sha in near if near[sha] >= least])
        dated = [other for other in members if other.wall is not None and other.follows is None]
    else:
        # The day is half the evidence, so less likeness is enough.
        least = settings.moment_similarity
        dated = collection.items.leads_of_day(lead.day, lead.day + DAY_S, MOST_OF_A_DAY)
    if not dated:
        return None
    own, *others = collection.pictures.vectors([lead.sha256, *(other.sha256 for other in dated)])
    cosine, _, anchor = max(
        (round(float(own @ vector), 4), other.sha256, other.id)
        for vector, other in zip(others, dated, strict=True)
    )
    return anchor if cosine >= least else None


def _photo_for(collection: Collection, document: Member) -> str | None:
    day = document.day
    photos = [] if day is None else collection.items.leads_of_day(day, day + DAY_S, MOST_OF_A_DAY)
    if not photos:
        return None
    [facts] = collection.documents.facts([document.sha256]).values()
    concepts = collection.pictures.concepts(photo.sha256 for photo in photos)
    return photo_beside(document, facts, photos, concepts).id
