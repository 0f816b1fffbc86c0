"""Items and groups as their events carry them: with a version, and of a bounded size."""

from typing import TypeVar

from schemas.base import Model
from schemas.concepts import Concept
from schemas.results import (
    Clock,
    Copies,
    Group,
    Item,
    Moment,
    Occasion,
    Person,
    Scene,
    Thing,
    Topic,
)

MAX_MEMBERS = 100
MAX_WORDING = 4000

T = TypeVar("T", bound=Thing)


def clipped(thing: T) -> T:
    """With its first members only, so that no event grows with the collection or a film."""
    update: dict[str, object] = {}
    if isinstance(thing, Group):
        update["items"] = thing.items[:MAX_MEMBERS]
    if isinstance(thing, Copies):
        others = thing.items[1:MAX_MEMBERS]
        update["differences"] = {item: thing.differences[item] for item in others}
        update["overlaps"] = {
            item: thing.overlaps[item] for item in others if item in thing.overlaps
        }
    if isinstance(thing, Item):
        update["shots"] = thing.shots[:MAX_MEMBERS]
        update["transcript"] = thing.transcript[:MAX_WORDING]
    if isinstance(thing, Item) and thing.clip:
        update["text"] = thing.text[:MAX_WORDING]
    if isinstance(thing, Occasion):
        update["moments"] = thing.moments[:MAX_MEMBERS]
    if isinstance(thing, Person):
        update["faces"] = thing.faces[:MAX_MEMBERS]
    return thing.model_copy(update=update)


class Versioned(Model):
    collection: str
    version: int
    """Rises with each event of the same key."""


class ItemState(Item, Versioned):
    pass


class CopiesState(Copies, Versioned):
    pass


class SceneState(Scene, Versioned):
    pass


class MomentState(Moment, Versioned):
    pass


class OccasionState(Occasion, Versioned):
    pass


class PersonState(Person, Versioned):
    pass


class ClockState(Clock, Versioned):
    pass


class TopicState(Topic, Versioned):
    pass


class ConceptState(Concept, Versioned):
    pass


class BatchState(Versioned):
    batch: str
    analysed: int
    failed: int
