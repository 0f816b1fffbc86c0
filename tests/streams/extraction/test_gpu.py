"""The GPU's path with the real graph and real processes, on ONNX Runtime's CPU provider."""

import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from processors.models import cuda
from processors.models.batches import half_pixels
from processors.models.catalog import prepare_embedding, prepare_tower
from processors.models.siglip import ImageEncoder
from schemas.errors import FailureCode, ItemError
from schemas.settings.combined import Settings
from streams.extraction import requests
from streams.extraction.gpu import FALLING_BACK, Batcher, gpu_if_any
from streams.extraction.pool import Pool
from streams.extraction.requests import ClipRequest, PhotoRequest
from tests.processors.sample_files import encode, sample
from tests.support.clips import shot, write_clip

SETTINGS = Settings(processes=1, text_in_pictures=False)
NAMES = ["astronaut", "chelsea", "coffee"]


def open_batcher(provider="CPUExecutionProvider", announce=pytest.fail):
    return Batcher(SETTINGS, prepare_tower("image-fp16", SETTINGS, print), provider, announce)


def process_of(pool):
    return pool._children[0]._process


def vector_of(analysed):
    return np.frombuffer(analysed.embedding.vector, "<f2").astype(np.float32)


@pytest.fixture(scope="module")
def exact():
    encoder = ImageEncoder(prepare_tower("image-fp32", SETTINGS, print))
    return {name: encoder.embed(sample(name)) for name in NAMES}


@pytest.fixture(scope="module")
def batcher():
    with closing(open_batcher()) as opened:
        opened.warm_up()
        yield opened


@pytest.fixture(scope="module")
def shared_pool():
    gpu = [None]
    graph = prepare_embedding(SETTINGS, print)
    with closing(Pool(SETTINGS, graph, None, lambda pixels: gpu[0](pixels))) as pool:
        yield pool, gpu


@pytest.fixture
def pool_on(shared_pool):
    """One analysis process for all the tests, each with its own way to embed."""
    pool, gpu = shared_pool

    def connect(embed):
        gpu[0] = embed
        return pool

    return connect


def test_pictures_that_wait_go_as_one_batch_and_each_gets_its_own_vector(
    batcher, exact, monkeypatch
):
    sizes, run, busy = [], batcher._run, threading.Event()
    monkeypatch.setattr(batcher, "_run", lambda batch: sizes.append(len(batch)) or run(batch))
    overflowing = np.full(224 * 224 * 3, np.inf, np.float16).tobytes()
    pictures = [overflowing, *(half_pixels(sample(name)) for name in NAMES)]

    batcher._thread.submit(busy.wait)
    with ThreadPoolExecutor(len(pictures)) as callers:
        answers = callers.map(batcher.embed, pictures)
        while len(batcher._waiting) < len(pictures):
            time.sleep(0.01)
        busy.set()
        lost, *vectors = answers

    assert sizes == [4]
    assert lost is None
    for name, vector in zip(NAMES, vectors, strict=True):
        assert np.frombuffer(vector, np.float32) @ exact[name] == pytest.approx(1, abs=1e-4)


def test_photos_and_keyframes_are_embedded_by_the_shared_process(batcher, pool_on, exact, tmp_path):
    given = []
    pool = pool_on(lambda pixels: given.append(batcher.embed(pixels)) or given[-1])
    photo = pool.extract(PhotoRequest(encode(sample("coffee"), "PNG")))
    write_clip(tmp_path / "clip.mp4", [*shot(1, 1), *shot(2, 1)])
    with (tmp_path / "clip.mp4").open("rb") as file:
        keyframes = pool.extract(ClipRequest([file.fileno()], None)).keyframes

    assert vector_of(photo) @ exact["coffee"] > 0.999
    assert len(keyframes) == 2
    for analysed, vector in zip([photo, *keyframes], given, strict=True):
        assert vector_of(analysed) == pytest.approx(np.frombuffer(vector, np.float32), abs=1e-3)


def test_a_photo_that_hangs_after_its_embedding_fails_alone(batcher, pool_on, monkeypatch):
    def embed_and_freeze(pixels):
        process_of(pool).send_signal(signal.SIGSTOP)
        return batcher.embed(pixels)

    pool, request = pool_on(embed_and_freeze), PhotoRequest(encode(sample()))
    pool.warm_up()
    with monkeypatch.context() as patch, pytest.raises(ItemError) as failure:
        patch.setattr(PhotoRequest, "timeout", lambda *_: (1, "item_timeout"))
        pool.extract(request)

    assert failure.value.code == FailureCode.TIMED_OUT
    assert pool_on(batcher.embed).extract(request).embedding


def test_a_shared_process_that_dies_is_started_again(batcher):
    process_of(batcher._pool).kill()
    assert batcher.embed(half_pixels(sample()))


def test_when_the_gpu_hangs_the_photo_is_embedded_on_the_cpu(pool_on, exact, monkeypatch, tmp_path):
    os.mkfifo(never_loads := tmp_path / "graph.onnx")
    monkeypatch.setattr(requests, "BATCH_TIMEOUT_S", 0.2)
    notices = []

    with closing(Batcher(SETTINGS, never_loads, "CPUExecutionProvider", notices.append)) as hung:
        for name in NAMES[:2]:
            photo = pool_on(hung.embed).extract(PhotoRequest(encode(sample(name), "PNG")))
            assert vector_of(photo) @ exact[name] > 0.9
    assert "took over 0.2 s" in notices[0]
    assert [notice.startswith(FALLING_BACK) for notice in notices] == [True]


def test_a_provider_that_cannot_be_had_is_named_and_never_replaced_silently():
    notices = []
    with closing(open_batcher("AbsentExecutionProvider", notices.append)) as batcher:
        assert batcher.embed(half_pixels(sample())) is None
    assert notices == [f"{FALLING_BACK} This build of ONNX Runtime has no AbsentExecutionProvider."]


def test_the_gpu_is_chosen_only_with_its_wheel_and_its_driver(monkeypatch):
    monkeypatch.setattr(cuda, "is_installed", lambda _: False)
    assert gpu_if_any(SETTINGS, pytest.fail) is None

    notices = []
    monkeypatch.setattr(cuda, "is_installed", lambda _: True)
    monkeypatch.setattr(cuda, "gpu_problem", lambda: "No driver.")
    assert gpu_if_any(SETTINGS, notices.append) is None
    assert notices == [f"{FALLING_BACK} No driver."]

    monkeypatch.setattr(cuda, "gpu_problem", lambda: None)
    assert gpu_if_any(SETTINGS, print).working
