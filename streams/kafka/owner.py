"""The owner of one journal partition, and the order in which its effects become durable."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer

from schemas.errors import KeepwellError
from schemas.settings.combined import Settings
from streams.kafka.claims import Claim, claim_store
from streams.kafka.cluster import Cluster, transaction
from streams.kafka.letters import standing_keys
from streams.kafka.partition_store import Page, PartitionStore, digest, is_corruption
from streams.kafka.reading import read_to_end
from streams.kafka.topics import Layout
from streams.metrics import CONDENSATION_SECONDS, INDEX_SIZE, STAGE_SECONDS

log = logging.getLogger(__name__)
T = TypeVar("T")

# A key that belongs to no collection. It is only ever written as a tombstone.
MARKER = b"/"
MAX_RECORDS = 200
FETCH_BYTES = 8 * 1024**2
# Records share one transaction and one summary until there is a lull, or the first has waited long.
LULL_S, LONGEST_WAIT_S = 0.25, 1.5


class UnusableStoreError(KeepwellError):
    """The store is corrupt, or belongs to another journal. It has been discarded."""


class Owner:
    """One term of ownership. After any error, a new owner must start afresh."""

    def __init__(
        self, settings: Settings, cluster: Cluster, layout: Layout, partition: int
    ) -> None:
        self.caught_up = False
        # Reaches the end of the journal only once all that it holds has been published.
        self.position: int | None = None
        self._settings = settings
        self._cluster = cluster
        self._layout = layout
        self._number = partition
        self._journal = cluster.partition("journal", partition)
        self._output = cluster.partition("condensations", partition)
        self._letters = cluster.partition("dead-letters", partition)
        self._thread = ThreadPoolExecutor(1, f"partition-{partition}")
        self._state: PartitionStore | None = None

    async def run(self, released: asyncio.Event, *, rebuild: bool = False) -> None:
        claim = await claim_store(self._settings, self._number)
        try:
            if rebuild:
                raise UnusableStoreError(f"{claim.path} keeps failing.")
            async with (
                # Starting under this id fences every earlier owner and aborts what it had begun.
                self._cluster.producer(
                    transactional_id=f"{self._cluster.name('condense')}-{self._number}"
                ) as producer,
                self._cluster.consumer(max_partition_fetch_bytes=FETCH_BYTES) as consumer,
            ):
                state = await self._in_thread(self._open, claim)
                await self._own(state, producer, consumer, released)
        except Exception as error:
            if not (isinstance(error, UnusableStoreError) or is_corruption(error)):
                raise
            await self._in_thread(self._close)
            claim.discard_store()
            raise UnusableStoreError(f"Rebuilding from the journal: {error}") from None
        finally:
            self.caught_up = False
            closing = self._in_thread(self._close, claim)
            self._thread.shutdown(wait=False)
            await asyncio.shield(closing)

    async def _own(
        self,
        state: PartitionStore,
        producer: AIOKafkaProducer,
        consumer: AIOKafkaConsumer,
        released: asyncio.Event,
    ) -> None:
        # The marker lifts our versions above any that an earlier owner can have published.
        async with transaction(producer) as send:
            written = await send(self._journal.topic, MARKER, None, self._number)
        marker = written.result().offset
        await self._resume(state, consumer, marker)
        tidy_at = 0.0

        while not released.is_set():
            if messages := await self._poll(consumer):
                if any(each.key == MARKER and each.offset > marker for each in messages):
                    raise KeepwellError("Another worker has taken it up.")
                await self._commit(state, producer, messages, marker)
            # 4. The position is acknowledged, for monitoring: owners resume from SQLite's.
            position = await consumer.position(self._journal)
            self.position = position if self.caught_up else min(position, marker)
            if state.is_displaced():
                raise UnusableStoreError(f"{state.store.path} was removed or replaced.")
            if self.caught_up:
                await self._in_thread(state.scrub)
                if time.monotonic() >= tidy_at:
                    await self._tidy(state, producer)
                    tidy_at = time.monotonic() + self._settings.compaction_hours * 3600 / 8

    async def _commit(
        self, state: PartitionStore, producer: AIOKafkaProducer, messages: list[Any], marker: int
    ) -> None:
        # 1. State, applied offset and outbox commit together in SQLite.
        published_at = await self._in_thread(state.apply, messages)
        INDEX_SIZE.labels(self._number).set(state.condensator.indexes.size)
        if messages[-1].offset < marker:
            return
        if not self.caught_up:
            await self._find_stale(state)
        while page := await self._in_thread(state.next_page):
            # 2. The outbox goes to Kafka in transactions.
            topic_offset = await self._publish(producer, page)
            # 3. SQLite notes that it has.
            await self._in_thread(state.finish, page, topic_offset)
        for moment in published_at if self.caught_up else ():
            CONDENSATION_SECONDS.observe(max(0, time.time() - moment))
        self.caught_up = True

    async def _resume(self, state: PartitionStore, consumer: AIOKafkaConsumer, end: int) -> None:
        store = state.store
        applied, anchor = store.state("applied", -1), store.state("anchor", 0)
        consumer.assign([self._journal])
        foreign = store.state("cluster", self._layout.cluster_id) != self._layout.cluster_id
        if 0 <= applied < end and not foreign:
            consumer.seek(self._journal, applied)
            there = await consumer.getone(self._journal)
            foreign = there.offset == applied and there.timestamp != anchor
        if foreign or applied >= end:
            raise UnusableStoreError(f"{store.path} was built from another journal.")
        await self._in_thread(store.set_state, "cluster", self._layout.cluster_id)
        consumer.seek(self._journal, applied + 1)
        self.position = applied + 1
        log.info("Partition %d: taking up the journal at %d of %d.", self._number, applied + 1, end)

    async def _poll(self, consumer: AIOKafkaConsumer) -> list[Any]:
        found = await consumer.getmany(timeout_ms=500, max_records=MAX_RECORDS)
        messages: list[Any] = found.get(self._journal, [])
        deadline, counted = time.monotonic() + LONGEST_WAIT_S, 0
        while counted < len(messages) < MAX_RECORDS and time.monotonic() < deadline:
            counted = len(messages)
            if self.caught_up:
                await asyncio.sleep(LULL_S)
            while (room := MAX_RECORDS - len(messages)) and (
                found := await consumer.getmany(timeout_ms=20, max_records=room)
            ):
                messages += found[self._journal]
                if time.monotonic() >= deadline:
                    break
        return messages

    async def _find_stale(self, state: PartitionStore) -> None:
        """Reads what has been published since this store last did so itself."""
        held = {}
        async with self._cluster.consumer() as consumer:
            consumer.assign([self._output])
            known = state.store.state("topic_offset", 0)
            if known > (await consumer.end_offsets([self._output]))[self._output]:
                raise UnusableStoreError(f"{self._output.topic} has been recreated.")
            consumer.seek(self._output, known)
            async for message in read_to_end(consumer, [self._output]):
                held[(message.key or b"").decode(errors="replace")] = digest(message.value)
        await self._in_thread(state.correct, held)

    async def _publish(self, producer: AIOKafkaProducer, page: Page) -> int | None:
        """Returns the offset in the condensations that follows the page."""
        last = None
        with STAGE_SECONDS.labels("publish").time():
            async with transaction(producer) as send:
                for key, value in page.journal:
                    await send(self._journal.topic, key, value, self._number)
                for key in page.settled_letters:
                    await send(self._letters.topic, key, None, self._number)
                for key, value in page.events:
                    last = await send(self._output.topic, key, value, self._number)
        return last.result().offset + 1 if last else None

    async def _tidy(self, state: PartitionStore, producer: AIOKafkaProducer) -> None:
        """Keeps the deadline for deleted data, even if nothing else is ever written here."""
        keys = await standing_keys(self._cluster, [self._letters])
        if settled := await self._in_thread(state.settled, keys):
            async with transaction(producer) as send:
                for key in settled:
                    await send(self._letters.topic, key, None, self._number)
        # Kafka closes a segment only on a write, and never compacts an open one.
        async with transaction(producer, abort=True) as send:
            for partition in (self._journal, self._output, self._letters):
                await send(partition.topic, MARKER, None, self._number)

    def _open(self, claim: Claim) -> PartitionStore:
        self._state = PartitionStore(self._settings, claim.path)
        if not self._state.store.is_sound():
            raise UnusableStoreError(f"{claim.path} is corrupt.")
        return self._state

    def _close(self, claim: Claim | None = None) -> None:
        with suppress(KeyError):
            INDEX_SIZE.remove(self._number)
        if self._state:
            self._state.store.close()
            self._state = None
        if claim:
            claim.note_use()
            claim.release()

    def _in_thread(self, call: Callable[..., T], *arguments: object) -> "asyncio.Future[T]":
        return asyncio.get_running_loop().run_in_executor(self._thread, call, *arguments)
