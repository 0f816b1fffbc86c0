"""Applying records: the one call that both the embedded runner and the Kafka worker make."""

import logging
import sqlite3
from collections.abc import Callable, Sequence

from processors.grouping.partitions import group_by
from schemas.decisions import FACES
from schemas.errors import FailureCode
from schemas.records import Analysed, Failed, Record
from schemas.settings.combined import Settings
from streams.condensator.admission import Admission
from streams.condensator.anchoring import anchor_undated
from streams.condensator.annotations import index_annotations, write_captions
from streams.condensator.caches import IndexCache
from streams.condensator.clocks import resynchronise
from streams.condensator.indexing import index_words
from streams.condensator.linking import link_clips, link_documents, link_pictures
from streams.condensator.moments import rebuild_moments
from streams.condensator.occasions import regroup_occasions
from streams.condensator.people import regroup_people
from streams.condensator.regrouping import regroup
from streams.condensator.timeline import recut_timeline
from streams.condensator.topics import regroup_topics
from streams.condensator.undated import recluster_undated
from streams.metrics import STAGE_SECONDS
from streams.store.events import completed_batch
from streams.store.store import Store

log = logging.getLogger(__name__)

NO_RECORDS_FAULT = (sqlite3.Error, OSError, MemoryError)
# About the size of the store's own indexes, in which each new item goes to a place at random.
CACHED_BYTES_A_PICTURE = 600


class Condensator:
    def __init__(self, store: Store, settings: Settings) -> None:
        self.store = store
        self._settings = settings
        self.indexes = IndexCache(settings)

    def apply(self, records: Sequence[Record], offset: int | None = None, anchor: int = 0) -> None:
        """Commits the records' effects, the outbox and the applied offset together, or nothing.

        `offset` is the journal offset that the records reach, and `anchor` the timestamp there,
        which tells this journal from a recreated one. With no journal, the store counts.
        """
        with STAGE_SECONDS.labels("apply").time():
            try:
                self._commit(records, offset, anchor, self._apply_to)
            except NO_RECORDS_FAULT:
                raise
            except Exception:
                # Not from the start, since a savepoint slows every statement within it.
                self._commit(records, offset, anchor, self._apply_or_isolate)

    def _commit(
        self,
        records: Sequence[Record],
        offset: int | None,
        anchor: int,
        apply: Callable[[Sequence[Record], int], None],
    ) -> None:
        by_collection = group_by(records, key=lambda record: record.collection)
        try:
            with self.store.writing():
                if offset is None:
                    offset = self.store.state("applied", 0) + len(records)
                for own in by_collection.values():
                    apply(own, offset)
                self.store.set_state("applied", offset)
                self.store.set_state("anchor", anchor)
        except BaseException:
            # The indexes may hold pictures that were rolled back.
            for name in by_collection:
                self.indexes.drop(name)
            raise

    def _apply_or_isolate(self, records: Sequence[Record], version: int) -> None:
        """An analysis that we cannot digest fails alone; it would otherwise block all after it."""
        name = records[0].collection
        try:
            with self.store.savepoint():
                self._apply_to(records, version)
        except NO_RECORDS_FAULT:
            raise
        except Exception as error:
            self.indexes.drop(name)
            if len(records) > 1:
                self._apply_or_isolate(records[: len(records) // 2], version)
                self._apply_or_isolate(records[len(records) // 2 :], version)
                return
            [record] = records
            if not isinstance(record, Analysed):
                raise
            log.exception("Cannot condense %s in %s.", record.subject, name)
            failed = Failed(
                **record.model_dump(include={"collection", "subject", "revision", "source"}),
                code=FailureCode.CRASHED,
                reason=f"Its analysis could not be used: {error!r}.",
            )
            self._apply_to([failed], version)

    def _apply_to(self, records: Sequence[Record], version: int) -> None:
        collection = self.store.ensure(records[0].collection)
        collection.advance(version, max(record.revision for record in records))
        pending = Admission(collection, self.store.outbox).admit(records)
        if FACES in pending.decided and collection.ignores_faces:
            self.indexes.drop(collection.name)
        lookalikes, people = self.indexes.of(collection.name)
        link_pictures(collection, pending, lookalikes, self._settings)
        link_documents(collection, pending)
        link_clips(collection, pending)
        index_words(collection, pending)
        regroup(collection, pending, self._settings)
        regroup_topics(collection, pending, self._settings)
        resynchronise(collection, pending)
        recut_timeline(collection, pending, self._settings)
        anchor_undated(collection, pending, lookalikes, self._settings)
        recluster_undated(collection, pending, lookalikes, self._settings)
        rebuild_moments(collection, pending)
        regroup_occasions(collection, pending, lookalikes, self._settings)
        regroup_people(collection, pending, people)
        index_annotations(collection, pending)
        write_captions(collection, pending)

        collection.changes.note("collection")
        for batch in sorted(pending.batches):
            if completed_batch(collection, batch) or collection.changes.noted("batch", batch):
                collection.changes.note("batch", batch)
        self.indexes.trim()
        self.store.cache(CACHED_BYTES_A_PICTURE * self.indexes.size)
