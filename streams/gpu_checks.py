"""The doctor's checks of the GPU: which wheels are installed, and whether they answer rightly."""

from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Literal

from processors.models import cuda
from processors.models.catalog import EMBEDDING_SIZE, Announce, prepare_embedding
from schemas.settings.combined import Settings
from streams.extraction.gpu import gpu_if_any

Verdict = Literal["ok", "warning", "failed"]
Remarks = Iterator[tuple[Verdict, str]]

INSTALL = "Install afresh, as docs/gpu.md shows."
# The CPU's 8-bit weights account for a little difference. A fault leaves next to no likeness.
LEAST_COSINE = 0.9


def check_gpu(settings: Settings, announce: Announce) -> Remarks:
    wheels = cuda.GPU_WHEELS
    on_gpu = [gpu for gpu in wheels.values() if cuda.is_installed(gpu)]
    mixed = [(cpu, gpu) for cpu, gpu in wheels.items() if gpu in on_gpu and cuda.is_installed(cpu)]
    for cpu, gpu in mixed:
        yield "failed", f"{cpu} and {gpu} are both installed, and overwrite each other. {INSTALL}"
    if mixed:
        return
    problem = cuda.gpu_problem()
    if not on_gpu and problem:
        yield "ok", "Not used, since the CPU wheels are installed."
    elif not on_gpu:
        yield "warning", f"There is one, but the CPU wheels are installed. {INSTALL}"
    elif problem:
        yield "warning", f"The GPU wheels are installed, but all runs on the CPU. {problem}"
    else:
        trials = {"onnxruntime-gpu": _embedding(settings, announce), "faiss-gpu": _search()}
        for cpu, gpu in wheels.items():
            if gpu in on_gpu:
                yield from trials[gpu]
            else:
                yield "warning", f"{cpu} is installed in place of {gpu}. {INSTALL}"


def _embedding(settings: Settings, announce: Announce) -> Remarks:
    import numpy as np
    from PIL import Image
    from skimage.data import astronaut

    from processors.models.batches import half_pixels
    from processors.models.siglip import ImageEncoder

    picture = Image.fromarray(astronaut())  # type: ignore[no-untyped-call]
    causes, vector = list[str](), None
    expected = ImageEncoder(prepare_embedding(settings, announce)).embed(picture)
    if batcher := gpu_if_any(settings, causes.append):
        with closing(batcher):
            vector = batcher.embed(half_pixels(picture))
    if not vector:
        yield "failed", " ".join(["A sample picture could not be embedded on it.", *causes[-1:]])
        return
    cosine = float(np.frombuffer(vector, np.float32) @ expected)
    verdict: Verdict = "ok" if cosine >= LEAST_COSINE else "failed"
    yield verdict, f"A sample picture was embedded on it, at a cosine of {cosine:.3f} to the CPU's."


def _search() -> Remarks:
    import numpy as np

    from processors.grouping.devices import gpu_segment

    vectors = np.eye(EMBEDDING_SIZE, dtype=np.float32)
    numbers = np.arange(len(vectors))
    if not (segment := gpu_segment(numbers, vectors)):
        yield "failed", "FAISS could not put an index on it."
        return
    with suppress(RuntimeError, IndexError):
        if (segment.search(vectors, 1)[1].ravel() == numbers).all():
            yield "ok", "A sample index was searched on it."
            return
    yield "failed", "A search on it did not find the right neighbours."
