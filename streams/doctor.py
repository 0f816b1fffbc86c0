"""Checks of an installation. Each tries the real thing, and says what to do if it fails."""

import asyncio
import io
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterator

from aiokafka.errors import KafkaError
from PIL import Image

from processors.speech.catalog import can_hear
from schemas.base import Model
from schemas.errors import KeepwellError
from schemas.settings.combined import Settings
from streams.embedded.home import open_home
from streams.extraction.analyser import Analyser
from streams.extraction.requests import PhotoRequest
from streams.gpu_checks import Remarks, Verdict, check_gpu
from streams.kafka.cluster import Cluster
from streams.kafka.partition_store import is_corruption
from streams.kafka.status import read_status
from streams.kafka.topics import ensure_topics, existing_topics, weak_settings
from streams.report.wording import count, size
from streams.sources.reading import Reader

LOW_DISK_BYTES = 10**9


class Finding(Model):
    check: str
    verdict: Verdict
    remark: str


def examine(settings: Settings, announce: Callable[[str], None]) -> Iterator[Finding]:
    checks = {
        "home": _home(settings),
        "store": _store(settings),
        "gpu": check_gpu(settings, announce),
        "analysis": _analysis(settings, announce),
        "sources": _sources(settings),
        "kafka": _kafka(settings),
    }
    for check, remarks in checks.items():
        try:
            for verdict, remark in remarks:
                yield Finding(check=check, verdict=verdict, remark=remark)
        except (KeepwellError, OSError, sqlite3.Error, KafkaError) as error:
            yield Finding(check=check, verdict="failed", remark=str(error))


def _home(settings: Settings) -> Remarks:
    try:
        settings.make_home()
        with tempfile.TemporaryFile(dir=settings.home, buffering=0) as probe:
            probe.write(b"probe")
    except OSError as error:
        yield "failed", f"Cannot write to {settings.home}: {error.strerror}. Set home."
        return
    free = shutil.disk_usage(settings.home).free
    yield "warning" if free < LOW_DISK_BYTES else "ok", f"{settings.home} has {size(free)} free."


def _store(settings: Settings) -> Remarks:
    """A worker checks its own stores whenever it takes one up."""
    try:
        with open_home(settings) as store:
            if store.is_sound():
                yield "ok", f"{count(len(store.collections()), 'collection')} in {store.path}."
                return
    except sqlite3.DatabaseError as error:
        if not is_corruption(error):
            raise
    path = settings.home / "collections.db"
    yield "failed", f"{path} is corrupt. Restore it, or move it away and condense again."


def _analysis(settings: Settings, announce: Callable[[str], None]) -> Remarks:
    Image.radial_gradient("L").save(sample := io.BytesIO(), "JPEG")
    with Analyser(settings, Reader(settings), announce) as analyser:
        analyser.pool.extract(PhotoRequest(sample.getvalue()))
        if analyser.has_model:
            yield "ok", "A sample picture was analysed."
        else:
            yield "warning", "A sample picture was analysed, but without the embedding model."
        if settings.knows_people and not analyser.face_embedder:
            yield "warning", "People cannot be recognised without the face models."
    if settings.speech and not can_hear(settings):
        yield "warning", "Speech cannot be recognised without keepwell[speech]."


def _sources(settings: Settings) -> Remarks:
    for root in settings.allow_root:
        try:
            next(root.iterdir(), None)
        except OSError as error:
            yield "failed", f"Cannot read the allow_root {root}: {error.strerror}."
        else:
            yield "ok", f"{root} can be read."


def _kafka(settings: Settings) -> Remarks:
    if not settings.broker:
        yield "ok", "Not checked, since broker is not set. Folders need none."
        return
    cluster = Cluster(settings)
    has_topics = asyncio.run(existing_topics(cluster))
    yield "ok", f"Connected to {settings.broker}."
    if not has_topics:
        yield "warning", "The topics do not exist yet. The first worker creates them."
        return
    # With all of them there, this only makes the checks that a worker makes.
    asyncio.run(ensure_topics(cluster))
    problems = asyncio.run(weak_settings(cluster)) + asyncio.run(read_status(cluster)).problems
    yield from (("warning", problem) for problem in problems)
    if not problems:
        yield "ok", "The topics have the right settings, and each role that is needed has a worker."
