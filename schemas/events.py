"""The Kafka events: CloudEvents 1.0 in structured JSON."""

from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import Base64Bytes, Field, TypeAdapter, model_validator

from schemas.base import Model
from schemas.decisions import Decision
from schemas.envelope import DecisionReference, InCollection
from schemas.envelope import Event as Event
from schemas.errors import FailureCode
from schemas.lessons import LessonEvent
from schemas.names import Id, Label, Metadata, Uri
from schemas.results import (
    Overview,
)
from schemas.states import (
    BatchState,
    ClockState,
    ConceptState,
    CopiesState,
    ItemState,
    MomentState,
    OccasionState,
    PersonState,
    SceneState,
    TopicState,
)

MAX_INLINE_BYTES = 512 * 1024
MAX_EVENT_BYTES = 1_000_000

Kind = Literal[
    "item",
    "copies",
    "scene",
    "moment",
    "occasion",
    "person",
    "clock",
    "topic",
    "concept",
    "collection",
    "batch",
]


def event_key(collection: str, kind: Kind, thing: str = "") -> str:
    """A condensation's Kafka key. Only the last part can hold a slash."""
    return "/".join(filter(None, (collection, kind, thing)))


class ItemReference(InCollection):
    item: Id


class Publication(ItemReference):
    uri: Uri | None = None
    """A path, or a file, http, https or s3 URI. Give this or `content`."""
    content: Base64Bytes | None = None
    """The file itself in Base64, up to 512 KiB before encoding."""
    name: Label | None = None
    """The name to show. By default, the last part of the URI."""
    sha256: str | None = Field(None, pattern="^[0-9a-fA-F]{64}$")
    """If given, content with another checksum fails."""
    companions: list[Uri] = Field([], max_length=16)
    """The item's other files: a RAW twin, the clip of a live photo, XMP or Takeout sidecars."""
    batch: Id | None = None
    metadata: Metadata = Metadata()

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.uri is None) == (self.content is None):
            raise ValueError("give exactly one of uri and content")
        return self


class Move(ItemReference):
    uri: Uri
    name: Label | None = None


class BatchSize(InCollection):
    batch: Id
    count: int = Field(ge=0, le=2**31)
    """How many different items were published with this batch id."""


class Ruling(DecisionReference, Decision):
    @model_validator(mode="after")
    def _says_from_whom(self) -> Self:
        if (self.action, self.group) == ("split", "person") and not self.others:
            raise ValueError("to split a person, `others` must name a face that stays behind")
        return self


class ItemPublished(Event):
    """Analyse an item, or new content for a known one."""

    type: Literal["item.published"] = "item.published"
    data: Publication


class ItemMoved(Event):
    """An item's original has a new place. It is not read again."""

    type: Literal["item.moved"] = "item.moved"
    data: Move


class ItemDeleted(Event):
    """Forget an item."""

    type: Literal["item.deleted"] = "item.deleted"
    data: ItemReference


class CollectionDeleted(Event):
    """Forget all that was sent to a collection before this event."""

    type: Literal["collection.deleted"] = "collection.deleted"
    data: InCollection


class BatchClosed(Event):
    """Says how many items a batch has. It may overtake them."""

    type: Literal["batch.closed"] = "batch.closed"
    data: BatchSize


class DecisionMade(Event):
    """A person pins, excludes, splits, merges, names, sets a clock or switches faces off."""

    type: Literal["decision.made"] = "decision.made"
    data: Ruling


class DecisionWithdrawn(Event):
    """Undo a decision."""

    type: Literal["decision.withdrawn"] = "decision.withdrawn"
    data: DecisionReference


ItemsEvent = ItemPublished | ItemMoved | ItemDeleted | CollectionDeleted | BatchClosed
DecisionsEvent = DecisionMade | DecisionWithdrawn | LessonEvent
InputEvent = ItemsEvent | DecisionsEvent


@cache
def input_adapter() -> TypeAdapter[InputEvent]:
    return TypeAdapter(Annotated[InputEvent, Field(discriminator="type")])


class ItemAnalysed(Event):
    """An item was analysed, or its place or its groups changed."""

    type: Literal["item.analysed"] = "item.analysed"
    data: ItemState


class CopiesUpdated(Event):
    """A group of copies formed or changed."""

    type: Literal["copies.updated"] = "copies.updated"
    data: CopiesState


class SceneUpdated(Event):
    """A scene formed or changed."""

    type: Literal["scene.updated"] = "scene.updated"
    data: SceneState


class MomentUpdated(Event):
    """A moment formed or changed."""

    type: Literal["moment.updated"] = "moment.updated"
    data: MomentState


class OccasionUpdated(Event):
    """An occasion formed or changed."""

    type: Literal["occasion.updated"] = "occasion.updated"
    data: OccasionState


class PersonUpdated(Event):
    """A person appeared, or their faces or name changed."""

    type: Literal["person.updated"] = "person.updated"
    data: PersonState


class ClockUpdated(Event):
    """A device appeared, or its clock's offset changed."""

    type: Literal["clock.updated"] = "clock.updated"
    data: ClockState


class TopicUpdated(Event):
    """A topic of documents formed or changed."""

    type: Literal["topic.updated"] = "topic.updated"
    data: TopicState


class ConceptUpdated(Event):
    """A concept's definition, labels or examples changed, and with them its scores."""

    type: Literal["concept.updated"] = "concept.updated"
    data: ConceptState


class CollectionCondensed(Event):
    """The totals, the top 100 of the summary and the text summary, after its version's groups."""

    type: Literal["collection.condensed"] = "collection.condensed"
    data: Overview


class BatchCompleted(Event):
    """Each item of a batch is analysed or has failed, as of this version."""

    type: Literal["batch.completed"] = "batch.completed"
    data: BatchState


CondensationEvent = (
    ItemAnalysed
    | CopiesUpdated
    | SceneUpdated
    | MomentUpdated
    | OccasionUpdated
    | PersonUpdated
    | ClockUpdated
    | TopicUpdated
    | ConceptUpdated
    | CollectionCondensed
    | BatchCompleted
)


class Tombstone(Event):
    """How `subscribe` and HTTP show a Kafka tombstone: what `subject` names is gone."""

    type: Literal["tombstone"] = "tombstone"
    data: None = None


class Original(Model):
    """The message that failed."""

    topic: str
    partition: int
    offset: int
    timestamp_ms: int
    value: Base64Bytes | None
    """Its bytes in Base64; null if it was too large to carry."""


class Failure(Model):
    code: FailureCode
    reason: str
    collection: str | None = None
    item: str | None = None
    batch: str | None = None
    name: str | None = None
    original: Original


class ItemFailed(Event):
    """A message was set aside."""

    type: Literal["item.failed"] = "item.failed"
    data: Failure


TOPIC_EVENTS: dict[str, Any] = {
    "items": ItemsEvent,
    "decisions": DecisionsEvent,
    "condensations": CondensationEvent,
    "dead-letters": ItemFailed,
}
