"""Extracting an item: the one call that both the embedded runner and the Faust agent make."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self, cast

from processors.decoding.sniffing import is_clip, is_picture
from processors.faces.catalog import prepare_faces
from processors.metadata.dating import settle_document
from processors.metadata.kinds import is_data_or_code, split_suffix
from processors.metadata.settling import settle_capture, settle_clip, settle_metadata
from processors.metadata.sidecars import MAX_SIDECAR_BYTES, Sidecar, read_sidecar
from processors.models.catalog import prepare_embedding
from processors.speech.catalog import SpeechModel, speech_if_any
from schemas.documents import DocumentFeatures
from schemas.errors import FailureCode, ItemError, ModelUnavailableError
from schemas.features import PhotoFeatures
from schemas.names import Metadata
from schemas.records import Analysed, Failed, Features, embedder_of, is_unheard
from schemas.settings.combined import Settings
from schemas.sources import Companion, Source
from schemas.video import VideoFeatures
from streams.extraction.gpu import gpu_if_any
from streams.extraction.pool import Pool
from streams.extraction.promises import Promises
from streams.extraction.requests import ClipRequest, DocumentRequest, PhotoRequest, Request
from streams.metrics import STAGE_SECONDS
from streams.sources.opened import HEAD_BYTES, check_digest
from streams.sources.reading import Content, Reader
from streams.sources.references import public_uri
from streams.sources.spooling import Spooled, spool

# A film's analysis takes up to 4 MiB.
REMEMBERED_CLIPS = 16

Lookup = Callable[[str], Features | None]


@dataclass(frozen=True)
class Job:
    collection: str
    item: str
    revision: str
    source: Source
    sha256: str | None = None
    metadata: Metadata = field(default_factory=Metadata)
    companions: Sequence[Source] = ()

    @property
    def public_source(self) -> Source:
        return self.source.model_copy(update={"uri": public_uri(self.source.uri)})

    def failed(self, error: ItemError) -> Failed:
        return Failed(
            collection=self.collection,
            subject=self.item,
            revision=self.revision,
            source=self.public_source,
            companions=[s.model_copy(update={"uri": public_uri(s.uri)}) for s in self.companions],
            code=error.code,
            reason=error.reason,
        )


class Analyser:
    def __init__(
        self,
        settings: Settings,
        reader: Reader,
        announce: Callable[[str], None],
        stored: Lookup = lambda _: None,
    ) -> None:
        """`stored` finds the analysis of a checksum that has left the cache."""
        try:
            graph = prepare_embedding(settings, announce)
        except ModelUnavailableError as error:
            announce(f"Going on without concepts, scenes and edited copies. {error}")
            graph = None
        self.has_model = graph is not None
        faces = (
            prepare_faces(settings, announce, people=settings.people) if settings.faces else None
        )
        self.face_embedder = faces.embedder if faces else ""
        self.gpu = gpu_if_any(settings, announce) if graph else None
        self.pool = Pool(settings, graph, faces, self.gpu.embed if self.gpu else None)
        # While a process analyses one file, a second thread has the next one read and hashed.
        self.concurrency = 2 * settings.processes
        self._threads = ThreadPoolExecutor(self.concurrency, "analyser")
        self._reader = reader
        self._announce = announce
        self._stored = stored
        self._cache = Promises(settings.checksum_cache)
        self._clip_cache = Promises(REMEMBERED_CLIPS)
        self._stopping = threading.Event()
        self._settings = settings
        self._text_model: bool | None = None
        self._fetching, self._fetching_speech = threading.Lock(), threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._threads.shutdown(wait=False, cancel_futures=True)
        self.pool.close()
        if self.gpu:
            self.gpu.close()

    def warm_up(self) -> None:
        """Call before the first item."""
        self.pool.warm_up()
        if self.gpu:
            self.gpu.warm_up()

    def submit(self, job: Job) -> Future[Analysed | Failed]:
        return cast(Future[Analysed | Failed], self.offer(job, clips=True))

    def offer(self, job: Job, *, clips: bool) -> Future[Analysed | Failed | None]:
        """Unless `clips` are wanted, a video or a sound recording is left unread, as None."""
        return self._threads.submit(self._extract, job, clips)

    def _extract(self, job: Job, clips: bool) -> Analysed | Failed | None:
        try:
            with ExitStack() as stack:
                with STAGE_SECONDS.labels("read").time():
                    content = self._read(job, clips, stack)
                if content is None:
                    return None
                if job.sha256:
                    check_digest("sha256", content.sha256, job.sha256)
                others = [self._companion(source, job.collection) for source in job.companions]
                features = self._features(content, job.source.name)
        except ItemError as error:
            return job.failed(error)
        sidecars = [sidecar for _, sidecar in others if sidecar]
        if isinstance(features, PhotoFeatures):
            capture = settle_capture(
                features.facts.capture, job.metadata, sidecars, job.source.name
            )
        elif isinstance(features, VideoFeatures):
            capture = settle_clip(features.facts, job.metadata, sidecars, job.source.name)
        else:
            capture = settle_document(features.facts, job.metadata, job.source.name)
            if features.facts.date_problem and not capture.taken_at:
                self._announce(f"{job.source.name} stays undated. {features.facts.date_problem}")
        as_read = {"size": content.size, "modified_ns": content.modified_ns}
        return Analysed(
            collection=job.collection,
            subject=job.item,
            revision=job.revision,
            source=job.public_source.model_copy(update=as_read),
            sha256=content.sha256,
            companions=[companion for companion, _ in others],
            metadata=settle_metadata(job.metadata, sidecars),
            capture=capture,
            features=features,
        )

    def _read(self, job: Job, clips: bool, stack: ExitStack) -> Content | Spooled | None:
        """A clip stays open for as long as the stack does."""
        with self._reader.open(job.source.uri, job.collection) as opened:
            head = opened.stream.read(HEAD_BYTES)
            if is_clip(head):
                if not clips:
                    return None
                clip = spool(opened, head, self._settings, self._stopping)
                stack.callback(os.close, clip.descriptor)
                return clip
            content = self._reader.read_whole(opened, head)
        if is_data_or_code(job.source.name) and not is_picture(head):
            raise ItemError(FailureCode.UNSUPPORTED, "This is data or code, not a document.")
        return content

    def _companion(self, source: Source, collection: str) -> tuple[Companion, Sidecar | None]:
        """One that cannot be read fails the item, which would otherwise pass for whole."""
        try:
            with STAGE_SECONDS.labels("read").time():
                content = self._reader.read(source.uri, collection, keep=MAX_SIDECAR_BYTES)
        except ItemError as error:
            raise ItemError(error.code, f"Its companion {source.name}: {error}") from None
        sidecar, problem = None, None
        try:
            sidecar = read_sidecar(source.name, content.data, content.size)
        except ItemError as error:
            problem = error.reason
            self._announce(f"Going on without the metadata in {source.name}. {problem}")
        companion = Companion(
            uri=public_uri(source.uri),
            name=source.name,
            sha256=content.sha256,
            size=content.size,
            modified_ns=content.modified_ns,
            problem=problem,
        )
        return companion, sidecar

    def has_text_model(self) -> bool:
        """Fetches it when first asked, so that a run on photos alone pays nothing for it."""
        with self._fetching:
            if self._text_model is None:
                from processors.models.bert import fetch
                from processors.text.embedding import MODEL

                try:
                    self._text_model = bool(fetch(MODEL, self._settings, self._announce))
                except ModelUnavailableError as error:
                    self._announce(f"Going on without topics. {error}")
                    self._text_model = False
            return self._text_model

    def speech_model(self) -> SpeechModel | None:
        """Fetched when first asked for, as the text model is."""
        with self._fetching_speech:
            return self._speech_model

    @cached_property
    def _speech_model(self) -> SpeechModel | None:
        return speech_if_any(self._settings, self._announce)

    def _request(self, content: Content | Spooled, name: str) -> Request:
        if isinstance(content, Spooled):
            return ClipRequest([content.descriptor], self.speech_model())
        if is_picture(content.data):
            return PhotoRequest(content.data)
        return DocumentRequest(content.data, f".{split_suffix(name)[1]}", self.has_text_model())

    def _reusable(self, sha256: str) -> Features | None:
        stored = self._stored(sha256)
        if stored and is_unheard(stored) and self.speech_model():
            return None
        is_sound = isinstance(stored, VideoFeatures) and stored.facts.kind == "audio"
        if stored is None or is_sound or isinstance(stored, DocumentFeatures):
            return stored
        return stored if self.face_embedder in ("", embedder_of(stored)) else None

    def _features(self, content: Content | Spooled, name: str) -> Features:
        def analyse() -> Features:
            if stored := self._reusable(content.sha256):
                return stored
            features = self.pool.extract(self._request(content, name))
            if isinstance(content, Spooled):
                content.require_unchanged()
            return features

        cache = self._clip_cache if isinstance(content, Spooled) else self._cache
        return cache.keep(content.sha256, analyse)
