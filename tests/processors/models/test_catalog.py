import filecmp
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub.constants
import pytest

from processors.models.catalog import EMBEDDING_MODEL, prepare_embedding
from schemas.errors import ModelUnavailableError
from schemas.settings.extraction import ExtractionSettings


def test_the_graph_is_built_once_and_is_the_same_every_time(tmp_path, image_graph):
    settings, lines = ExtractionSettings(cache=tmp_path), []
    with ThreadPoolExecutor(2) as pool:
        (graph,) = set(pool.map(lambda _: prepare_embedding(settings, lines.append), range(2)))
    assert EMBEDDING_MODEL in lines[0]
    for suffix in ".onnx", ".weights":
        assert filecmp.cmp(
            graph.with_suffix(suffix), image_graph.with_suffix(suffix), shallow=False
        )
    assert prepare_embedding(settings, pytest.fail) == graph
    graph.unlink()


def test_a_cached_graph_needs_no_heavy_import(image_graph):
    program = (
        "import sys; from processors.models.catalog import *;"
        "import processors.concepts.titles, processors.decoding.sniffing;"
        "prepare_embedding(ExtractionSettings(), print); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"numpy", "PIL", "onnxruntime", "huggingface_hub"}.isdisjoint(modules)


def test_without_a_network_the_message_says_how_to_get_the_model(tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    with pytest.raises(ModelUnavailableError, match="set KEEPWELL_MODELS"):
        prepare_embedding(ExtractionSettings(cache=tmp_path), print)


def test_the_models_folder_comes_first_and_a_damaged_file_there_is_named(tmp_path):
    weights = tmp_path / EMBEDDING_MODEL / "model.safetensors"
    weights.parent.mkdir()
    weights.write_bytes(b"half a download")
    with pytest.raises(ModelUnavailableError, match="is damaged") as refusal:
        prepare_embedding(ExtractionSettings(models=tmp_path, cache=tmp_path), print)
    assert str(weights) in str(refusal.value)
    assert not list(tmp_path.glob("*.onnx"))


def test_an_unwritable_cache_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ModelUnavailableError, match="KEEPWELL_CACHE"):
        prepare_embedding(ExtractionSettings(cache=tmp_path / "file" / "cache"), print)
