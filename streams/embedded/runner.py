"""Condensing files with no broker: a pool of processes and the same store."""

import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

from processors.faces.catalog import chosen_embedder
from processors.models.catalog import EMBEDDING_MODEL
from processors.speech.catalog import can_hear
from schemas.records import Analysed, Failed, Features, Record
from schemas.settings.combined import Settings
from streams.embedded.home import Revisions, clear_retired, open_home
from streams.embedded.moves import follow_moves
from streams.embedded.planning import Plan, plan
from streams.extraction.analyser import Analyser, Job, Lookup
from streams.sources.reading import Reader
from streams.sources.scanning import Scan
from streams.store.store import Store

# Results are saved this often, so a power cut loses little.
SAVE_EVERY_S = 2.0
SAVE_AT_MOST = 200
# A group of thousands is slow to work out again, so saves then get rarer, to a share of the time.
SAVING_SHARE = 0.15
# Enough work is queued that the processes stay busy while results are saved.
QUEUED_PER_THREAD = 8

Apply = Callable[[Sequence[Record]], object]


@dataclass
class Outcome:
    analysed: int = 0
    pruned: int = 0
    interrupted: bool = False
    announced: set[str] = field(default_factory=set)
    """The analyses whose models were said to be missing."""


@dataclass
class Observer:
    announce: Callable[[str], None]
    progress: Callable[[int, int], None]
    """Takes how many files are done, and of how many."""


def condense(
    store: Store, name: str, found: Scan, settings: Settings, observer: Observer, *, prune: bool
) -> Outcome:
    with store.writing():
        collection = store.ensure(name)
        if collection.ignores_faces:
            settings = settings.model_copy(update={"faces": False})
        embedder = chosen_embedder(settings) if settings.knows_people else None
        work = plan(collection, found, Revisions(store, name), embedder, prune=prune)
    apply = _applier(store, settings)
    _save(work.records, apply)
    outcome = Outcome()
    if not can_hear(settings):
        work.unheard.clear()
    if work.jobs or work.incomplete or work.faceless or work.topicless or work.unheard:
        with (
            stored_features(settings, name) as stored,
            Analyser(
                settings, Reader(settings, any_file=True), observer.announce, stored
            ) as analyser,
        ):
            _analyse(work, analyser, apply, observer, outcome)
        with store.reading():
            moves = follow_moves(collection, work, Revisions(store, name))
        _save(moves, apply)
    if not outcome.interrupted:
        _save(work.pruned, apply)
        outcome.pruned = len(work.pruned)
    clear_retired(store, settings)
    return outcome


def _save(records: Sequence[Record], apply: Apply) -> None:
    for start in range(0, len(records), SAVE_AT_MOST):
        apply(records[start : start + SAVE_AT_MOST])


def _applier(store: Store, settings: Settings) -> Apply:
    """The condensator's libraries are slow to load, and a run that finds no change needs none."""

    @cache
    def loaded() -> Apply:
        from streams.condensator.condensator import Condensator

        return Condensator(store, settings).apply

    return lambda records: loaded()(records)


def _analyse(
    work: Plan, analyser: Analyser, apply: Apply, observer: Observer, outcome: Outcome
) -> None:
    models = {"embedding": analyser.has_model, "people": analyser.face_embedder}
    outcome.announced = {analysis for analysis, model in models.items() if not model}
    jobs = work.jobs + (work.incomplete if analyser.has_model else [])
    jobs += work.faceless if analyser.has_model and analyser.face_embedder else []
    jobs += work.topicless if work.topicless and analyser.has_text_model() else []
    if work.unheard and analyser.speech_model():
        jobs = list({job.item: job for job in jobs + work.unheard}.values())
    unsaved: list[Analysed | Failed] = []
    done, save_at, contents = 0, time.monotonic() + SAVE_EVERY_S, set[str]()
    with _noting_interrupts() as interrupted:
        try:
            for finished in _results(analyser, jobs, interrupted):
                done += len(finished)
                observer.progress(done, len(jobs))
                outcome.analysed += sum(isinstance(record, Analysed) for record in finished)
                unsaved += [record for record in finished if not _failed_as_before(record, work)]
                # Identical files share their features, and each save goes over all of them again.
                contents |= {one.sha256 for one in finished if isinstance(one, Analysed)}
                now = time.monotonic()
                if unsaved and (now >= save_at or len(contents) >= SAVE_AT_MOST):
                    saving, unsaved, contents = unsaved, [], set()
                    apply(saving)
                    took = time.monotonic() - now
                    save_at = now + max(SAVE_EVERY_S + took, took / SAVING_SHARE)
        finally:
            if unsaved:
                apply(unsaved)
        outcome.interrupted = interrupted.is_set()


def _results(
    analyser: Analyser, jobs: Sequence[Job], stop: threading.Event
) -> Iterator[list[Analysed | Failed]]:
    """Whatever has finished, several times a second. Clips come last, so no photo waits."""
    waiting, clips = iter(jobs), list[Job]()
    running: dict[Future[Analysed | Failed | None], Job] = {}
    at_clips = False
    while not stop.is_set():
        room = QUEUED_PER_THREAD * analyser.concurrency - len(running)
        running |= {analyser.offer(job, clips=at_clips): job for job in islice(waiting, room)}
        if running:
            finished, _ = wait(running, timeout=0.2, return_when=FIRST_COMPLETED)
            results = [(running.pop(future), future.result()) for future in finished]
            clips += [job for job, record in results if record is None]
            yield [record for _, record in results if record]
        elif clips and not at_clips:
            waiting, at_clips = iter(sorted(clips, key=lambda job: job.source.size or 0)), True
        else:
            return
    yield [record for future in running if future.done() and (record := future.result())]


def _failed_as_before(record: Analysed | Failed, work: Plan) -> bool:
    before = work.failures.get(record.subject)
    return isinstance(record, Failed) and before is not None and before.reason == record.reason


@contextmanager
def _noting_interrupts() -> Iterator[threading.Event]:
    """Turns Ctrl-C into a flag, so that it cannot land in the middle of saving."""
    interrupted = threading.Event()
    previous = {
        number: signal.signal(number, lambda *_: interrupted.set())
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield interrupted
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


@contextmanager
def stored_features(settings: Settings, name: str) -> Iterator[Lookup]:
    """Spares renamed and copied files a second analysis. Threads share its own connection."""
    lock = threading.Lock()

    def lookup(sha256: str) -> Features | None:
        with lock:
            current = collection.pictures.model(sha256) == EMBEDDING_MODEL
            is_sound = collection.clips.among([sha256]) and not collection.pictures.number(sha256)
            whole = current or is_sound or collection.documents.model(sha256)
            return collection.features(sha256) if whole else None

    store = open_home(settings)
    collection = store.ensure(name)
    try:
        yield lookup
    finally:
        with lock:
            store.close()
