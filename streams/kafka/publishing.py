"""Writing input events, and waiting for a batch."""

import asyncio
import random
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from uuid import uuid4

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer

from processors.metadata.kinds import Kind, kind_of
from schemas import events
from schemas.states import BatchState
from streams.kafka.cluster import Cluster, Topic
from streams.kafka.reading import Message, partitions_for, read_to_end
from streams.kafka.topics import Layout
from streams.sources.found import Found, item_id

SOURCE = "keepwell"
IN_FLIGHT = 1000


async def send(
    cluster: Cluster, producer: AIOKafkaProducer, inputs: Iterable[events.InputEvent]
) -> None:
    """Returns once Kafka has them all."""
    sends = []
    # Dealt out in turn. By a hash, one extractor gets more of a batch, which then waits for it.
    for turn, event in enumerate(inputs, random.getrandbits(16)):
        topic: Topic = "decisions" if isinstance(event, events.DecisionsEvent) else "items"
        value = event.model_dump_json(exclude_none=True).encode()
        name = cluster.name(topic)
        partition = turn % len(await producer.partitions_for(name))
        sends.append(await producer.send(name, value, event.id.encode(), partition))
        if len(sends) >= IN_FLIGHT:
            await asyncio.gather(*sends)
            sends.clear()
    await asyncio.gather(*sends)


def batch_events(
    collection: str, batch: str, sources: Mapping[str, Found]
) -> Iterator[events.InputEvent]:
    start = datetime.now(UTC)
    for number, (item, source) in enumerate(sources.items()):
        data = events.Publication(
            collection=collection,
            item=item,
            uri=source.reference,
            name=source.name[-1024:],
            companions=[companion.reference for companion in source.companions],
            batch=batch,
        )
        # Revisions follow the order of the files, as those of `condense` do.
        time = start + timedelta(microseconds=number)
        for companion in source.companions:
            # It may have been published by itself, before its twin was there.
            if kind_of(companion.name) in (Kind.RAW, Kind.CLIP):
                alone = events.ItemReference(collection=collection, item=item_id(companion.uri))
                yield events.ItemDeleted(id=uuid4().hex, source=SOURCE, time=time, data=alone)
        yield events.ItemPublished(id=uuid4().hex, source=SOURCE, time=time, data=data)
    size = events.BatchSize(collection=collection, batch=batch, count=len(sources))
    yield events.BatchClosed(id=uuid4().hex, source=SOURCE, time=start, data=size)


@dataclass
class BatchWatch:
    """Follows a collection's condensations and the dead letters, from before a batch is sent."""

    consumer: AIOKafkaConsumer
    collection: str
    batch: str
    failures: dict[str | None, events.Failure] = field(default_factory=dict)

    async def completion(
        self, items: Iterable[str], progress: Callable[[int, int], None]
    ) -> BatchState:
        waiting = {events.event_key(self.collection, "item", item).encode() for item in items}
        total = len(waiting)
        key = events.event_key(self.collection, "batch", self.batch).encode()
        progress(0, total)
        while True:
            message = await self.consumer.getone()
            if message.key == key and message.value:
                break
            if failure := self._note_failure(message):
                item_key = events.event_key(self.collection, "item", failure.item or "")
                waiting.discard(item_key.encode())
            waiting.discard(message.key)
            progress(total - len(waiting), total)
        state = events.BatchCompleted.model_validate_json(message.value).data
        if len(self.failures) < state.failed:
            async for message in read_to_end(self.consumer, list(self.consumer.assignment())):
                self._note_failure(message)
        return state

    def _note_failure(self, message: Message) -> events.Failure | None:
        if message.topic.endswith("dead-letters") and message.value:
            failure = events.ItemFailed.model_validate_json(message.value).data
            if failure.batch == self.batch:
                self.failures[failure.item] = failure
                return failure
        return None


@asynccontextmanager
async def watching(
    cluster: Cluster, layout: Layout, collection: str, batch: str
) -> AsyncIterator[BatchWatch]:
    partitions = partitions_for(cluster, layout, "condensations", collection)
    partitions += partitions_for(cluster, layout, "dead-letters")
    async with cluster.consumer() as consumer:
        consumer.assign(partitions)
        for partition, end in (await consumer.end_offsets(partitions)).items():
            consumer.seek(partition, end)
        yield BatchWatch(consumer, collection, batch)
