"""Which models Keepwell uses, where their files come from, and the cache of built graphs.

Heavy libraries are imported only when something has to be downloaded or built.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from schemas.errors import ModelUnavailableError
from schemas.settings.extraction import ExtractionSettings

EMBEDDING_MODEL = "siglip2-base-patch16-224"
EMBEDDING_SIZE = 768
IMAGE_SIZE = 224
DOCUMENT_MODEL = "paraphrase-multilingual-MiniLM-L12-v2"
DOCUMENT_SIZE = 384

_REPOSITORY = f"google/{EMBEDDING_MODEL}"
_REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
# Raise this whenever the builder's output changes, so that cached graphs are built again.
_GRAPH_VERSION = 3

Tower = Literal["image-int8", "image-fp16", "image-fp32", "text"]
Announce = Callable[[str], None]


def prepare_embedding(settings: ExtractionSettings, announce: Announce) -> Path:
    """Return the graph that embeds photos, building it on first use."""
    return prepare_tower("image-int8", settings, announce)


def prepare_tower(tower: Tower, settings: ExtractionSettings, announce: Announce) -> Path:
    graph = settings.cache / f"{EMBEDDING_MODEL}-{tower}-v{_GRAPH_VERSION}.onnx"
    if not graph.exists():
        announce(f"Preparing {_REPOSITORY}. This happens once, and may download 1.5 GB.")
    return cached_graph(graph, lambda: _build(tower, graph, settings))


def cached_graph(graph: Path, build: Callable[[], bytes]) -> Path:
    """Build a graph unless it is there already. One process builds, and the others wait."""
    if graph.exists():
        return graph

    from filelock import FileLock

    try:
        graph.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(graph.with_suffix(".lock")):
            if not graph.exists():
                partial = graph.with_suffix(".partial")
                partial.write_bytes(build())
                partial.replace(graph)
    except OSError as error:
        raise ModelUnavailableError(
            f"Cannot write to the model cache {graph.parent} ({error.strerror}). "
            "Set KEEPWELL_CACHE to a writable folder with 120 MB free."
        ) from error
    return graph


def model_file(
    name: str,
    settings: ExtractionSettings,
    repository: str = _REPOSITORY,
    revision: str = _REVISION,
) -> Path:
    """Find one of a model's files in the models folder, or else on Hugging Face."""
    if settings.models and (local := settings.models / Path(repository).name / name).is_file():
        return local

    from huggingface_hub.constants import HF_HUB_CACHE

    # The client would look here too, but takes a tenth of a search's time to load.
    held = Path(HF_HUB_CACHE, f"models--{repository.replace('/', '--')}", "snapshots", revision)
    if (held / name).is_file():
        return held / name

    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(repository, name, revision=revision))
    except Exception as error:  # The client lets network, HTTP and disk errors through as they are.
        raise ModelUnavailableError(
            f"Cannot download {repository} ({type(error).__name__}). {how_to_get(name, repository)}"
        ) from error


def built_from(weights: Path, repository: str, build: Callable[[Path], bytes]) -> bytes:
    from safetensors import SafetensorError

    try:
        return build(weights)
    except SafetensorError as error:
        raise ModelUnavailableError(
            f"{weights} is damaged or belongs to another model ({error}). "
            f"Delete it. {how_to_get(weights.name, repository)}"
        ) from error


def _build(tower: Tower, graph: Path, settings: ExtractionSettings) -> bytes:
    from processors.models.graph import with_weights_in
    from processors.models.towers import build_tower

    weights = model_file("model.safetensors", settings)
    built = built_from(weights, _REPOSITORY, lambda path: build_tower(tower, path))
    # Mapping halves the time to load, and spares each process a copy.
    is_mapped = tower in ("text", "image-int8")
    return with_weights_in(graph.with_suffix(".weights"), built) if is_mapped else built


def how_to_get(name: str, repository: str = _REPOSITORY) -> str:
    return (
        f"Run again with a network connection, or save {name} from "
        f"https://huggingface.co/{repository} as FOLDER/{Path(repository).name}/{name} "
        "and set KEEPWELL_MODELS to FOLDER."
    )
