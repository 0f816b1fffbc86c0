"""Examples are read as items are: in a process apart, under the same limits."""

import hashlib
import os

from processors.decoding.sniffing import is_picture, refuse
from processors.faces.catalog import prepare_faces
from processors.metadata.kinds import split_suffix
from processors.models.catalog import Announce, prepare_embedding
from processors.speech.catalog import speech_if_any
from schemas.documents import DocumentFeatures
from schemas.errors import FailureCode, ItemError, ModelUnavailableError
from schemas.examples import MAX_EXAMPLES, Region
from schemas.features import PhotoFeatures
from schemas.settings.combined import Settings
from schemas.video import VideoFeatures
from streams.extraction.pool import Pool
from streams.extraction.requests import ClipRequest, DocumentRequest, ExampleRequest
from streams.memory import Memory
from streams.search.encoders import Lazy
from streams.sources.opened import Opened, check_size
from streams.sources.spooling import spool


def _alone(settings: Settings) -> Settings:
    return settings.model_copy(update={"processes": 1})


def _face_pool(settings: Settings, _: Announce) -> Pool:
    causes: list[str] = []
    models = prepare_faces(settings, causes.append)
    if not (models and models.embedder):
        raise ModelUnavailableError(" ".join(causes))
    return Pool(_alone(settings), None, models)


# Each process starts with its first example, and ends with this one.
_for_looks = Lazy(
    lambda settings, say: Pool(_alone(settings), prepare_embedding(settings, say), None)
)
_speech = Lazy(speech_if_any)
_for_faces = Lazy(_face_pool)
_for_documents = Lazy(lambda settings, _: Pool(_alone(settings), None, None))

# Marking results sends the same examples again. Faces are never kept.
_recent = Memory(MAX_EXAMPLES)


def analyse_looks(
    data: bytes, region: Region | None, settings: Settings, announce: Announce
) -> PhotoFeatures:
    """Raises ItemError or ModelUnavailableError, as the others do."""
    _check_picture(data, settings)
    key = hashlib.sha256(data).digest(), region
    return _recent.recall(key, lambda: _extract(_for_looks(settings, announce), data, region))


def analyse_faces(data: bytes, settings: Settings, announce: Announce) -> PhotoFeatures:
    _check_picture(data, settings)
    return _extract(_for_faces(settings, announce), data, None)


def analyse_clip(
    opened: Opened, head: bytes, settings: Settings, announce: Announce, *, speech: bool
) -> VideoFeatures:
    """Without its faces. `head` is what was read of it already."""
    pool, model = _for_looks(settings, announce), _speech(settings, announce) if speech else None
    descriptor = spool(opened, head, settings).descriptor
    try:
        features = pool.extract(ClipRequest([descriptor], model))
    finally:
        os.close(descriptor)
    assert isinstance(features, VideoFeatures)
    return features


def analyse_text(
    data: bytes, name: str, settings: Settings, announce: Announce, *, embed: bool
) -> DocumentFeatures:
    from processors.text.reading.formats import may_be_document
    from streams.sources.opened import HEAD_BYTES

    check_size(len(data), settings.max_file_bytes)
    if not may_be_document(data[:HEAD_BYTES]):
        refuse(data)
    request = DocumentRequest(data, f".{split_suffix(name)[1]}", embed)
    features = _for_documents(settings, announce).extract(request)
    assert isinstance(features, DocumentFeatures)
    return features


def _check_picture(data: bytes, settings: Settings) -> None:
    check_size(len(data), settings.max_file_bytes)
    if not is_picture(data):
        raise ItemError(FailureCode.UNSUPPORTED, "It is not a picture that Keepwell reads.")


def _extract(pool: Pool, data: bytes, region: Region | None) -> PhotoFeatures:
    features = pool.extract(ExampleRequest(data, region))
    assert isinstance(features, PhotoFeatures)
    return features
