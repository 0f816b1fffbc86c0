"""One process holds the GPU, and embeds pictures for all the analysis processes.

It is given only decoded pixels of a fixed size, so a bad file cannot reach it. A batch is whatever
arrived during the last one: a lone photo never waits, and batches grow when the GPU falls behind.
"""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from processors.models import cuda
from processors.models.catalog import IMAGE_SIZE, Announce, prepare_tower
from schemas.errors import KeepwellError, ModelUnavailableError
from schemas.settings.combined import Settings
from streams.extraction.pool import Pool
from streams.extraction.requests import BatchRequest
from streams.sources.spooling import StoppedError

MAX_BATCH = 64
FALLING_BACK = "Embedding on the CPU, since the GPU cannot be used."


class Batcher:
    """`embed` blocks, and may be called from many threads. The process starts when first needed."""

    def __init__(self, settings: Settings, graph: Path, provider: str, announce: Announce) -> None:
        self._pool = Pool(settings.model_copy(update={"processes": 1}), None, None, stage="embed")
        self._graph, self._provider, self._announce = graph, provider, announce
        self._waiting: deque[tuple[bytes, Future[bytes | None]]] = deque()
        self._thread = ThreadPoolExecutor(1, "batcher")
        self.working = True

    def embed(self, pixels: bytes) -> bytes | None:
        """None means that the caller has to embed the picture itself."""
        vector: Future[bytes | None] = Future()
        self._waiting.append((pixels, vector))
        self._thread.submit(self._embed_waiting)
        return vector.result()

    def warm_up(self) -> None:
        """With a grey picture, since CUDA loads each kernel when it is first used."""
        self.embed(b"\0\0" * 3 * IMAGE_SIZE**2)

    def close(self) -> None:
        self._pool.close()

    def _embed_waiting(self) -> None:
        if not (count := min(len(self._waiting), MAX_BATCH)):
            return
        pictures, promises = zip(*(self._waiting.popleft() for _ in range(count)), strict=True)
        vectors: list[bytes | None] = [None] * count
        try:
            vectors = self._run(list(pictures)) or vectors
        finally:
            for promise, vector in zip(promises, vectors, strict=True):
                promise.set_result(vector)

    def _run(self, pictures: list[bytes]) -> list[bytes | None] | None:
        """The pool starts a process that died again. Any other failure would only repeat."""
        if self.working:
            try:
                return self._pool.extract(BatchRequest(self._graph, self._provider, pictures))
            except StoppedError:
                pass
            except (KeepwellError, OSError) as error:
                self.working = False
                self.close()
                self._announce(f"{FALLING_BACK} {error}")
        return None


def gpu_if_any(settings: Settings, announce: Announce) -> Batcher | None:
    """None with the CPU wheels, or if the GPU cannot be had. The latter is announced."""
    if not cuda.is_installed("onnxruntime-gpu"):
        return None
    try:
        if problem := cuda.gpu_problem():
            raise ModelUnavailableError(problem)
        graph = prepare_tower("image-fp16", settings, announce)
    except ModelUnavailableError as error:
        announce(f"{FALLING_BACK} {error}")
        return None
    return Batcher(settings, graph, cuda.PROVIDER, announce)
