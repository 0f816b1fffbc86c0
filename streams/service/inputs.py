"""Checking input events and giving them their revisions."""

import hashlib
import threading
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from processors.faces.catalog import chosen_embedder
from schemas import events
from schemas.errors import FailureCode, ItemError
from schemas.names import EPOCH, revision, revision_time
from schemas.records import Analysed
from schemas.settings.combined import Settings
from streams.extraction import intake
from streams.service.changes import SOURCE
from streams.store.store import Collection


class Clock:
    """Never gives a time twice, so that revisions follow the order of the requests."""

    def __init__(self) -> None:
        self._last = EPOCH
        self._lock = threading.Lock()

    def after(self, latest_revision: str = "") -> datetime:
        with self._lock:
            floor = max(self._last, revision_time(latest_revision or "0"))
            time = max(datetime.now(UTC), floor + timedelta(microseconds=1))
            self._last = time
            return time


def completed(event: events.InputEvent, time: datetime) -> events.InputEvent:
    """Refuses now what an extractor would set aside later, and fills in the time."""
    content = event.data.content if isinstance(event, events.ItemPublished) else None
    if len(content or b"") > events.MAX_INLINE_BYTES:
        reason = f"The content is over {events.MAX_INLINE_BYTES:,} bytes. Upload it instead."
        raise ItemError(FailureCode.TOO_LARGE, reason)
    intake.parse_event(event.model_dump_json(exclude_none=True).encode(), datetime.now(UTC))
    return event.model_copy(update={"time": event.time or time})


def rank(event: events.InputEvent) -> str:
    assert event.time
    return revision(event.time, event.id)


def upload_id(name: str, sha256: str) -> str:
    """Sending a file again changes nothing, and two files of one name stay two items."""
    return hashlib.sha256(f"{sha256}/{name}".encode()).hexdigest()[:20]


def wanted_embedder(settings: Settings) -> str:
    return chosen_embedder(settings) if settings.knows_people else ""


def republications(
    collection: Collection, embedder: str, speech: bool
) -> Iterator[events.ItemPublished]:
    """For the items that lack an embedding, or a transcript or faces if those are wanted.

    Each keeps its revision, so a failure cannot replace the analysis that the item has, and
    nothing that was sent since is undone.
    """
    lacking = {*collection.pictures.lacking_embedding(), *collection.documents.lacking_embedding()}
    if embedder and not collection.ignores_faces:
        lacking.update(collection.pictures.lacking_faces_of(embedder))
    if speech:
        lacking.update(collection.clips.lacking_speech())
    for member in collection.items.where("sha256", lacking):
        record = collection.ledger.get("content", member.id)
        if isinstance(record, Analysed) and not member.missing:
            data = events.Publication(
                collection=collection.name,
                item=member.id,
                uri=member.uri,
                name=member.name[-1024:],
                sha256=record.sha256,
                companions=[companion.uri for companion in record.companions],
                metadata=record.metadata,
            )
            time, event_id = revision_time(record.revision), record.revision.partition(":")[2]
            yield events.ItemPublished(id=event_id, source=SOURCE, time=time, data=data)
