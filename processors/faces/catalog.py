"""Which face models Keepwell uses, and where their files come from.

Heavy libraries are imported only when something has to be downloaded or built.
"""

import hashlib
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from processors.models.catalog import Announce, cached_graph
from schemas.errors import ModelUnavailableError
from schemas.settings.extraction import ExtractionSettings

SFACE = "sface-2021dec"
DLIB = "dlib-resnet-v1"
EMBEDDING_SIZE = 128

# Where the hub is blocked, asking it on every run could cost a timeout each time.
RETRY_MINUTES = 10
# Raise this whenever the builders' output changes, so that cached graphs are built again.
_GRAPH_VERSION = 1


class Published(NamedTuple):
    repository: str
    name: str
    sha256: str


YUNET_FILE = Published(
    "opencv/face_detection_yunet",
    "face_detection_yunet_2023mar.onnx",
    "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
)
SFACE_FILE = Published(
    "opencv/face_recognition_sface",
    "face_recognition_sface_2021dec.onnx",
    "0ba9fbfa01b5270c96627c4ef784da859931e02f04419c829e83484087c34e79",
)
YUNET_REEXPORT = "face_detection_yunet_2026may.onnx"
DLIB_FILE = "dlib_face_recognition_resnet_model_v1.dat"


@dataclass(frozen=True)
class FaceModels:
    detector_graph: Path
    embedder_graph: Path | None = None
    embedder: str = ""


def prepare_faces(
    settings: ExtractionSettings, announce: Announce, *, people: bool = True
) -> FaceModels | None:
    """The models that can be had, or None without a detector. Whatever is left out is announced."""
    try:
        source = _local(settings, YUNET_FILE.name, YUNET_REEXPORT)
        detector = _graph("yunet", source or _download(YUNET_FILE, settings), settings)
    except ModelUnavailableError as error:
        announce(f"Faces and people are left out. {error}")
        return None
    if not people:
        return FaceModels(detector)
    try:
        embedder = chosen_embedder(settings)
        weights = _local(settings, SFACE_FILE.name, DLIB_FILE) or _download(SFACE_FILE, settings)
        return FaceModels(detector, _graph(embedder, weights, settings), embedder)
    except ModelUnavailableError as error:
        announce(f"Faces are found but not grouped into people. {error}")
        return FaceModels(detector)


def chosen_embedder(settings: ExtractionSettings) -> str:
    """The folder decides, not the network, so that the choice is the same on every run."""
    return DLIB if _local(settings, DLIB_FILE) and not _local(settings, SFACE_FILE.name) else SFACE


def _local(settings: ExtractionSettings, *names: str) -> Path | None:
    files = [settings.models / name for name in names] if settings.models else []
    return next((file for file in files if file.is_file()), None)


def _download(file: Published, settings: ExtractionSettings) -> Path:
    failure = settings.cache / f"{file.name}.failed"

    def unavailable(cause: str) -> ModelUnavailableError:
        return ModelUnavailableError(
            f"Cannot download {file.repository} ({cause}). Save {file.name} from "
            f"https://huggingface.co/{file.repository} in a folder and set KEEPWELL_MODELS to it, "
            f"or run again with a network connection in {RETRY_MINUTES} minutes."
        )

    with suppress(OSError):
        if 0 <= time.time() - failure.stat().st_mtime < 60 * RETRY_MINUTES:
            raise unavailable(failure.read_text())
    try:
        return cached_graph(settings.cache / file.name, lambda: _fetch(file))
    except _DownloadError as error:
        with suppress(OSError):
            failure.write_text(str(error))
        raise unavailable(str(error)) from error


class _DownloadError(Exception):
    pass


def _fetch(file: Published) -> bytes:
    from huggingface_hub import hf_hub_download

    try:
        content = Path(hf_hub_download(file.repository, file.name)).read_bytes()
    except Exception as error:  # The client lets network, HTTP and disk errors through as they are.
        raise _DownloadError(type(error).__name__) from error
    if hashlib.sha256(content).hexdigest() != file.sha256:
        raise _DownloadError("wrong checksum")
    return content


def _graph(model: str, source: Path, settings: ExtractionSettings) -> Path:
    def build() -> bytes:
        from processors.faces import graphs

        builders: dict[str, Callable[[bytes], bytes]] = {
            "yunet": graphs.build_yunet,
            SFACE: graphs.build_sface,
            DLIB: graphs.build_dlib,
        }
        try:
            return builders[model](source.read_bytes())
        except Exception as error:  # Protobuf and ONNX Runtime share no base class of errors.
            raise ModelUnavailableError(
                f"{source} is unreadable, damaged or another model ({type(error).__name__}). "
                "Replace it or delete it."
            ) from error

    status = source.stat()
    stamp = hashlib.sha256(f"{status.st_size} {status.st_mtime_ns}".encode()).hexdigest()[:12]
    return cached_graph(settings.cache / f"{model}-{stamp}-v{_GRAPH_VERSION}.onnx", build)
