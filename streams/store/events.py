"""The event for a change, made from the current state."""

from datetime import UTC, datetime
from typing import Any

from schemas import events
from schemas.keep import Keep
from schemas.records import Closed
from schemas.results import Clock, Copies, Moment, Occasion, Person, Scene, Thing, Topic
from schemas.states import MAX_MEMBERS, clipped
from streams.store import concepts, views
from streams.store.outbox import Change
from streams.store.store import Collection, Store

GROUP_EVENTS: dict[str, tuple[type[Thing], type[events.CondensationEvent]]] = {
    "copies": (Copies, events.CopiesUpdated),
    "scene": (Scene, events.SceneUpdated),
    "moment": (Moment, events.MomentUpdated),
    "occasion": (Occasion, events.OccasionUpdated),
    "person": (Person, events.PersonUpdated),
    "clock": (Clock, events.ClockUpdated),
    "topic": (Topic, events.TopicUpdated),
}


def event_for(store: Store, change: Change) -> events.CondensationEvent | None:
    """None is a tombstone: the thing is gone."""
    collection = store.find(change.collection)
    assert collection
    shape, state = _current(collection, change)
    if state is None:
        return None
    return shape.model_validate(
        {
            "id": f"{change.key}@{change.version}",
            "source": "keepwell",
            "subject": change.key,
            "time": datetime.now(UTC),
            "data": state | {"collection": collection.name, "version": change.version},
        }
    )


def _current(
    collection: Collection, change: Change
) -> tuple[type[events.CondensationEvent], dict[str, Any] | None]:
    match change.kind:
        case "item":
            found = views.items(collection, collection.items.where("id", [change.id]))
            return events.ItemAnalysed, dict(clipped(found[0])) if found else None
        case "collection":
            top = Keep(count=MAX_MEMBERS)
            state = dict(views.overview(collection, top)) if collection.exists else None
            return events.CollectionCondensed, state
        case "concept":
            concept = concepts.concept(collection, change.id)
            return events.ConceptUpdated, dict(concept) if concept else None
        case "batch":
            return events.BatchCompleted, completed_batch(collection, change.id)
        case kind:
            group_shape, shape = GROUP_EVENTS[kind]
            group = collection.groups.get(group_shape, change.id)
            return shape, dict(clipped(group)) if group else None


def completed_batch(collection: Collection, batch: str) -> dict[str, Any] | None:
    closed = collection.ledger.get("batch", batch)
    if not isinstance(closed, Closed):
        return None
    analysed, failed = collection.ledger.receipts(batch)
    if analysed + failed < closed.count:
        return None
    return {"batch": batch, "analysed": analysed, "failed": failed}
