"""Changing the collections in home, for a command or for a server with no broker."""

import threading
from collections.abc import Sequence

from schemas.errors import FailureCode
from schemas.events import InputEvent, ItemPublished
from schemas.records import Cleared, Decided, Deleted, Failed, Record, Taught, Withdrawn
from schemas.settings.combined import Settings
from schemas.sources import Source
from streams.concepts.meanings import with_meaning
from streams.condensator.condensator import Condensator
from streams.embedded.home import clear_retired
from streams.extraction import intake
from streams.service.inbox import Inbox
from streams.service.inputs import rank
from streams.service.reports import default_report, last_printout
from streams.store.store import Store


class Writer:
    """Any thread may call it. Other processes take their turns through SQLite."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self.inbox = Inbox(settings)
        self.has_traces = False
        """Deleted rows are still in the write-ahead log, because a reader was using it."""
        self._store = store
        self._settings = settings
        self._condensator = Condensator(store, settings)
        self._lock = threading.RLock()

    def change(self, inputs: Sequence[InputEvent]) -> None:
        """Applies events that need no analysis."""
        records = [intake.record_for(event, rank(event)) for event in inputs]
        records = [with_meaning(record, self._settings) for record in records]
        deletions = [record for record in records if isinstance(record, Deleted | Cleared)]
        overtaken = [
            entry
            for record in deletions
            for entry in self.inbox.before(
                record.revision, record.collection, record.subject or None
            )
        ]
        # These lose to the deletions, which erases their uploads and lets their batches complete.
        for entry in overtaken:
            records += failure(entry.event, FailureCode.NOT_FOUND, "It was deleted.")
        with self._lock:
            erasures = [record for record in records if self._erases(record)]
            self._condensator.apply(records)
            if deletions:
                self.inbox.remove(overtaken)
                for record in deletions:
                    if isinstance(record, Cleared):
                        self._store.set_origin(record.collection, None)
            self.has_traces |= bool(erasures)
            self.tidy()
        for name in {record.collection for record in erasures}:
            default_report(self._settings, name).unlink(missing_ok=True)
            last_printout(self._settings, name).unlink(missing_ok=True)

    def apply(self, records: Sequence[Record]) -> None:
        with self._lock:
            self._condensator.apply(records)
            self.tidy()

    def tidy(self) -> None:
        """Erases what is left of deleted items."""
        with self._lock:
            self.has_traces |= bool(self._store.outbox.retired(limit=1))
            clear_retired(self._store, self._settings)
            if self.has_traces:
                self.has_traces = not self._store.scrub()

    def _erases(self, record: Record) -> bool:
        """Whether it takes away pictures, faces, a person's name or their words."""
        if isinstance(record, Withdrawn) and (found := self._store.find(record.collection)):
            held = found.ledger.get("decision", record.subject)
            if isinstance(held, Taught):
                return held.lesson.kind in ("click", "annotation", "example")
            return isinstance(held, Decided) and held.decision.name is not None
        if isinstance(record, Decided):
            return record.decision.action == "ignore-faces"
        return isinstance(record, Deleted | Cleared)

    @property
    def index_size(self) -> int:
        return self._condensator.indexes.size


def failure(event: ItemPublished, code: FailureCode, reason: str) -> list[Record]:
    """For an item that is never read."""
    data = event.data
    failed = Failed(
        collection=data.collection,
        subject=data.item,
        revision=rank(event),
        source=Source(uri=data.uri or "", name=data.name or data.item),
        code=code,
        reason=reason,
    )
    return intake.with_receipt(failed, data.batch)
