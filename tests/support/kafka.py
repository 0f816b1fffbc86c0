"""A plain producer and subscriber, written as a user of the events would."""

import asyncio
import json
import threading
import time
from contextlib import suppress
from uuid import uuid4

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition
from aiokafka.errors import KafkaError

from streams.kafka.reading import read_to_end


def event(kind, time=None, **data):
    envelope = {"specversion": "1.0", "id": uuid4().hex, "source": "test", "type": kind}
    return envelope | ({"time": time} if time else {}) | {"data": data}


def produce(keepwell, events, topic="items", key=None, **options):
    """Events are dictionaries, or bytes to send as they are."""

    async def send_all():
        settings = keepwell.settings
        async with AIOKafkaProducer(bootstrap_servers=settings["broker"], **options) as producer:
            sends = [
                await producer.send(
                    settings["topic_prefix"] + topic,
                    value if isinstance(value, bytes) else json.dumps(value).encode(),
                    key,
                )
                for value in events
            ]
            await asyncio.gather(*sends)

    asyncio.run(send_all())


def _partitions(keepwell, topic):
    name = keepwell.settings["topic_prefix"] + topic
    return [TopicPartition(name, number) for number in range(keepwell.settings["partitions"])]


def _consumer(keepwell, isolation):
    return AIOKafkaConsumer(
        bootstrap_servers=keepwell.settings["broker"],
        auto_offset_reset="earliest",
        isolation_level=isolation,
    )


def raw_messages(keepwell, topic, isolation="read_uncommitted"):
    """All that the broker still holds, with aborted transactions."""

    async def read():
        async with _consumer(keepwell, isolation) as consumer:
            consumer.assign(partitions := _partitions(keepwell, topic))
            return [message async for message in read_to_end(consumer, partitions)]

    return asyncio.run(read())


def standing(keepwell, topic="condensations"):
    """What a subscriber that starts now finds under each key."""
    latest = {m.key.decode(): m.value for m in raw_messages(keepwell, topic, "read_committed")}
    return {key: json.loads(value)["data"] for key, value in latest.items() if value}


class Subscriber(threading.Thread):
    """Follows the condensations in the background. The topics must exist."""

    def __init__(self, keepwell):
        super().__init__(daemon=True)
        self.state = {}
        self.first_seen = {}
        self.setbacks = []
        """Events whose version was no higher than the last of their key."""
        self._versions = {}
        self._keepwell = keepwell
        self._stopped = False

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self._stopped = True
        self.join(30)

    def run(self):
        asyncio.run(self._follow())

    async def _follow(self):
        async with _consumer(self._keepwell, "read_committed") as consumer:
            consumer.assign(_partitions(self._keepwell, "condensations"))
            while not self._stopped:
                with suppress(KafkaError):
                    for messages in (await consumer.getmany(timeout_ms=200)).values():
                        self._note(messages)

    def _note(self, messages):
        state = dict(self.state)
        for message in messages:
            key = message.key.decode()
            self.first_seen.setdefault(key, time.monotonic())
            state.pop(key, None)
            if message.value:
                data = state[key] = json.loads(message.value)["data"]
                if data["version"] <= self._versions.get(key, -1):
                    self.setbacks.append((key, data["version"]))
                self._versions[key] = data["version"]
        self.state = state


def subscribed(keepwell, *collection):
    return [
        json.loads(line)
        for line in keepwell("subscribe", *collection, "--once").stdout.splitlines()
    ]


def current_state(events):
    """The data of each key's last event, as compaction would leave it."""
    latest = {event["subject"]: event["data"] for event in events}
    return {key: data for key, data in latest.items() if data is not None}


def of_kind(state, kind):
    return [data for key, data in state.items() if key.split("/")[1] == kind]
