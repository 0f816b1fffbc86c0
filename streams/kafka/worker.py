"""A worker: a node with roles, which are started together and drained together."""

import asyncio
import logging
from collections.abc import AsyncIterator, Collection
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Protocol

from schemas.settings.combined import Settings
from streams.extraction.analyser import Analyser
from streams.kafka.agents import ExtractRole
from streams.kafka.cluster import Role
from streams.kafka.condensing import CondenseRole
from streams.kafka.extracting import Extraction
from streams.kafka.topics import Layout
from streams.service.clustered import ClusterNode
from streams.sources.reading import Reader
from streams.store.store import Store

log = logging.getLogger(__name__)

DUTIES: dict[Role, str] = {"extract": "extract", "video": "analyse videos", "condense": "condense"}


class RunningRole(Protocol):
    @property
    def ready(self) -> bool: ...

    async def run(self, stopping: asyncio.Event) -> None: ...


class Worker(ClusterNode):
    def __init__(self, settings: Settings, url: str, roles: Collection[Role]) -> None:
        super().__init__(settings, url)
        self._wanted = roles
        self._roles: list[RunningRole] = []
        self._condensing: CondenseRole | None = None

    @property
    def unready(self) -> str | None:
        is_ready = self._roles and all(role.ready for role in self._roles)
        return super().unready or (None if is_ready else "This worker is starting or catching up.")

    @property
    def has_work(self) -> bool:
        return bool(self._roles)

    def serves(self, partition: int) -> bool:
        return bool(self._condensing and self._condensing.serves(partition))

    def open_store(self, partition: int) -> Store:
        if self._condensing and self.serves(partition):
            path = self._condensing.store_path(partition).resolve()
            # Opening a store that was removed would make an empty one.
            if path.exists():
                return Store(path)
        return super().open_store(partition)

    async def work(self, layout: Layout) -> None:
        reads = any(role != "condense" for role in self._wanted)
        if reads and not (self.settings.allow_root or self.settings.allow_host):
            log.warning(
                "Only inline content and uploads can be read. See --allow-root, --allow-host."
            )
        async with AsyncExitStack() as stack:
            self._roles += [
                await stack.enter_async_context(self._extracting(layout, role))
                for role in self._wanted
                if role != "condense"
            ]
            if "condense" in self._wanted:
                client_id = self.peers.client_id
                self._condensing = CondenseRole(self.settings, self.cluster, layout, client_id)
                self._roles.append(self._condensing)
            announcing = asyncio.create_task(self._announce_ready())
            await asyncio.gather(*(role.run(self.stopping) for role in self._roles))
            announcing.cancel()

    @asynccontextmanager
    async def _extracting(self, layout: Layout, role: Role) -> AsyncIterator[ExtractRole]:
        """Each role has processes of its own, so no photo waits for a film."""
        settings, cluster = self.settings, self.cluster
        # In threads, so that the probes are answered while the models are fetched and loaded.
        with await asyncio.to_thread(Analyser, settings, Reader(settings), log.warning) as analyser:
            if role == "extract":
                await asyncio.to_thread(analyser.warm_up)
            async with cluster.producer() as producer:
                extraction = Extraction(settings, cluster, layout, producer, analyser, role)
                yield ExtractRole(settings, cluster, extraction)

    async def _announce_ready(self) -> None:
        while self.unready:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        log.info("Ready to %s.", " and ".join(DUTIES[role] for role in self._wanted))
