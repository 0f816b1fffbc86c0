"""What an analysis process is asked, and what it makes of it."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from processors.faces.catalog import FaceModels
from schemas.documents import DocumentFeatures
from schemas.errors import FailureCode, ItemError, ModelUnavailableError
from schemas.examples import Region
from schemas.features import PhotoFeatures
from schemas.highlights import Canvas, Cut
from schemas.records import MAX_STORED_TEXT_BYTES
from schemas.settings.combined import Settings
from schemas.video import VideoFeatures

if TYPE_CHECKING:
    from processors.extractor import Extractor
    from processors.models.batches import BatchEncoder
    from processors.speech.catalog import SpeechModel
    from processors.speech.whisper import Whisper
    from processors.text.embedding import DocumentEncoder

# The first batch also loads the model onto the GPU.
BATCH_TIMEOUT_S = 60

Embed = Callable[[bytes], bytes | None]


@dataclass
class Question:
    """Sent back ahead of a reply, any number of times. The answer is the picture's vector."""

    pixels: bytes
    spent: float
    """Seconds since the request or the last answer. A suspended parent could not tell."""


@dataclass
class Workbench:
    """Sent to a new process. The text model is loaded with the first document."""

    settings: Settings
    graph: Path | None
    face_models: FaceModels | None
    threads: int
    has_gpu: bool = False
    ask_gpu: Embed | None = None
    """Set by the process."""

    @cached_property
    def extractor(self) -> "Extractor":
        from processors.extractor import Extractor

        return Extractor(self.settings, self.graph, self.threads, self.face_models, self.ask_gpu)

    @cached_property
    def encoder(self) -> "DocumentEncoder":
        from processors.text.embedding import DocumentEncoder

        return DocumentEncoder(self.settings, lambda _: None, self.threads)


@dataclass
class PhotoRequest:
    data: bytes

    def timeout(self, settings: Settings) -> tuple[float, str]:
        return settings.item_timeout, "item_timeout"

    def run(self, bench: Workbench) -> PhotoFeatures:
        return bench.extractor.extract(self.data)


@dataclass
class ExampleRequest(PhotoRequest):
    region: Region | None

    def run(self, bench: Workbench) -> PhotoFeatures:
        return bench.extractor.extract_example(self.data, self.region)


@dataclass
class PreviewRequest:
    data: bytes
    longest_side: int

    def timeout(self, settings: Settings) -> tuple[float, str]:
        return settings.item_timeout, "item_timeout"

    def run(self, bench: Workbench) -> bytes:
        from processors.decoding.pictures import decode
        from processors.photos.thumbnail import make_preview

        return make_preview(decode(self.data, self.longest_side, bench.settings.max_pixels).image)


@dataclass
class BatchRequest:
    graph: Path
    provider: str
    pictures: list[bytes]

    def timeout(self, _: Settings) -> tuple[float, str]:
        return BATCH_TIMEOUT_S, "limit for a batch"

    def run(self, _: Workbench) -> list[bytes | None]:
        try:
            encoder = _batch_encoder(self.graph, self.provider)
        except ModelUnavailableError as error:
            raise ItemError(FailureCode.CRASHED, str(error)) from None
        return encoder.embed(self.pictures)


@dataclass
class DocumentRequest:
    data: bytes
    suffix: str
    """All that is told of the name, since files with these bytes share the result."""
    embed: bool

    def timeout(self, settings: Settings) -> tuple[float, str]:
        return settings.document_timeout, "document_timeout"

    def run(self, bench: Workbench) -> DocumentFeatures:
        from processors.text.features import analyse_document

        encoder = bench.encoder if self.embed else None
        features = analyse_document(self.data, bench.settings, encoder, self.suffix)
        if sum(map(len, features.text)) > MAX_STORED_TEXT_BYTES:
            reason = f"Its text is over {MAX_STORED_TEXT_BYTES:,} bytes compressed. Split it."
            raise ItemError(FailureCode.TOO_LARGE, reason)
        return features


@dataclass
class FileRequest:
    descriptors: list[int]
    """Of open files. They are sent beside the request, and the process gets its own for them."""

    def timeout(self, settings: Settings) -> tuple[float, str]:
        return settings.clip_timeout, "clip_timeout"

    @contextmanager
    def files(self) -> Iterator[list[BinaryIO]]:
        with ExitStack() as stack:
            yield [stack.enter_context(os.fdopen(each, "rb")) for each in self.descriptors]


@dataclass
class MontageRequest(FileRequest):
    """The first file is to be written."""

    items: list[str]
    """Those of the other files."""
    cuts: list[Cut]
    canvas: Canvas

    def run(self, bench: Workbench) -> dict[str, str]:
        from processors.video.montage import render

        with self.files() as (first, *files), open(first.fileno(), "wb", closefd=False) as target:
            parts = [(cut, files[self.items.index(cut.item)]) for cut in self.cuts]
            return render(parts, self.canvas, target, bench.settings.max_pixels)


@dataclass
class ClipRequest(FileRequest):
    speech: "SpeechModel | None"

    def run(self, bench: Workbench) -> VideoFeatures:
        from processors.text.summaries.clips import with_digest
        from processors.video.perception import perceive_video

        with self.files() as (file,):
            whisper = _whisper(self.speech, bench.threads) if self.speech else None
            ocr = bench.settings.text_in_pictures
            return with_digest(perceive_video(file, bench.extractor, whisper, ocr, bench.threads))


@cache
def _batch_encoder(graph: Path, provider: str) -> "BatchEncoder":
    from processors.models.batches import BatchEncoder

    return BatchEncoder(graph, provider)


@cache
def _whisper(model: "SpeechModel", threads: int) -> "Whisper":
    from processors.speech.whisper import Whisper

    return Whisper(model, threads)


Request = PhotoRequest | DocumentRequest | ClipRequest
# As many as one message on a socket can carry.
MAX_FILES = 250
