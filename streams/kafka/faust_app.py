"""Faust, with its offsets taken from our own record of what is finished.

Left to itself, Faust acknowledges the messages that it skips in a rebalance, commits past one
that is still in hand, and reads aborted transactions. It has no settings for these, so its
consumer is subclassed. This file is why Faust and aiokafka are pinned to exact versions.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

import faust
import mode
from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import KafkaError
from faust.transport.drivers import aiokafka as driver

from schemas.settings.combined import Settings
from streams.kafka.cluster import COMMIT_TIMEOUT_S, Cluster, Role, is_refusal
from streams.kafka.progress import Progress

log = logging.getLogger(__name__)

BUFFERED_MESSAGES = 32
FETCH_BYTES = 1024**2
# Faust leaves the group for good if it is too busy to poll for this long.
MAX_POLL_INTERVAL_S = 20 * 24 * 3600


class _Thread(driver.AIOKafkaConsumerThread):
    progress: Progress
    _assignment: Any = None
    _committed: object = None

    def _create_worker_consumer(self, transport: driver.Transport) -> AIOKafkaConsumer:
        consumer = super()._create_worker_consumer(transport)
        consumer._isolation_level = "read_committed"
        return consumer

    async def _fetch_records(
        self,
        consumer: Any,
        active_partitions: Any,
        timeout: Any = None,  # noqa: ASYNC109
        max_records: Any = None,
    ) -> Any:
        # A person's decision does not queue behind a backlog of items.
        urgent = {each for each in set(active_partitions) if each.topic.endswith("decisions")}
        records: Any = {}
        try:
            if urgent:
                records = await super()._fetch_records(consumer, urgent, 0, max_records)
            if not records:
                wanted = active_partitions
                records = await super()._fetch_records(consumer, wanted, timeout, max_records)
        except KafkaError as error:
            _bear(error)
        assignment = self._follow_assignment()
        for partition in assignment.tps if assignment else ():
            if (state := assignment.state_value(partition)).has_valid_position:
                offsets = [record.offset for record in records.get(partition, ())]
                self.progress.fetched(partition, offsets, state.position)
        return records

    def _follow_assignment(self) -> Any:
        assignment = self._ensure_consumer()._subscription.subscription.assignment
        if assignment is not self._assignment:
            self._assignment, self._committed = assignment, None
            self.progress.clear()
        return assignment

    async def seek_to_committed(self) -> Any:
        """Faust calls this whenever it may have dropped messages."""
        await self.call_thread(self._rewind)
        return {}

    async def _rewind(self) -> None:
        self._follow_assignment()
        for partition, offset in self.progress.positions().items():
            self._ensure_consumer().seek(TopicPartition(*partition), offset)

    async def commit_progress(self) -> None:
        consumer = self._ensure_consumer()
        try:
            # Faust never collects the group's errors, and the group waits until someone does.
            consumer._coordinator.check_errors()
            if consumer._subscription.subscription and self._follow_assignment():
                offsets = {TopicPartition(*p): at for p, at in self.progress.positions().items()}
                if offsets and offsets != self._committed:
                    with suppress(TimeoutError):
                        await asyncio.wait_for(consumer.commit(offsets), COMMIT_TIMEOUT_S)
                        self._committed = offsets
        except KafkaError as error:
            _bear(error)


class _Consumer(driver.Consumer):
    _thread: _Thread

    def _new_consumer_thread(self) -> _Thread:
        return _Thread(self, loop=self.loop, beacon=self.beacon)

    async def getmany(self, timeout: float) -> AsyncIterator[Any]:  # noqa: ASYNC109
        async for partition, message in super().getmany(timeout):
            # Faust would take a message that comes again after a rewind for a duplicate.
            self._read_offset.pop(partition, None)
            yield partition, message

    def ack(self, message: faust.types.Message) -> bool:
        message.acked = True
        self._unacked_messages.discard(message)
        return True

    async def commit(self, topics: Any = None, start_new_transaction: bool = True) -> bool:
        if self._thread.started and not self._thread.should_stop:
            await self._thread.call_thread(self._thread.commit_progress)
        return True

    def on_buffer_full(self, tp: faust.types.TP) -> None:
        """A full buffer blocks the fetcher anyway. Pausing too costs a second each time."""

    def verify_event_path(self, now: float, tp: faust.types.TP) -> None:
        """Its warnings go by Faust's own offsets, and it can crash during a rebalance."""


def _bear(error: KafkaError) -> None:
    if is_refusal(error):
        raise error
    log.debug("Going on after %r", error)


def build_app(settings: Settings, cluster: Cluster, role: Role, progress: Progress) -> faust.App:
    credentials: Any = cluster.tls
    if settings.kafka_sasl:
        credentials = faust.SASLCredentials(
            username=settings.kafka_username,
            password=cluster.password,
            ssl_context=cluster.tls,
            mechanism=settings.kafka_sasl,
        )
    settings.make_home()
    app = faust.App(
        cluster.name(role),
        broker=[f"kafka://{server}" for server in cluster.servers],
        broker_credentials=credentials,
        broker_client_id="keepwell",
        broker_commit_interval=0.5,
        broker_heartbeat_interval=min(1, settings.session_timeout / 4),
        broker_max_poll_interval=MAX_POLL_INTERVAL_S,
        broker_max_poll_records=BUFFERED_MESSAGES,
        broker_rebalance_timeout=settings.session_timeout + 2 * COMMIT_TIMEOUT_S,
        broker_request_timeout=settings.session_timeout + 4 * COMMIT_TIMEOUT_S,
        broker_session_timeout=settings.session_timeout,
        consumer_auto_offset_reset="earliest",
        consumer_max_fetch_size=FETCH_BYTES,
        key_serializer="raw",
        value_serializer="raw",
        agent_supervisor=mode.CrashingSupervisor,
        stream_buffer_maxsize=BUFFERED_MESSAGES,
        stream_recovery_delay=0,
        # One slow item must not hold up every worker's rebalance.
        stream_wait_empty=False,
        table_standby_replicas=0,
        topic_allow_declare=False,
        topic_disable_leader=True,
        datadir=settings.home / "faust",
        web_enabled=False,
        loop=asyncio.get_running_loop(),
    )
    app.transport.Consumer = _Consumer  # type: ignore[misc]
    assert isinstance(app.consumer, _Consumer)
    app.consumer._thread.progress = progress
    return app
