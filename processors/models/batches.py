"""Embedding in half precision, in one process for many. Pixels and vectors pass as bytes."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import onnxruntime
from PIL import Image

from processors.models import cuda
from processors.models.catalog import IMAGE_SIZE
from processors.models.siglip import ImageEncoder, Vector, model_pixels
from processors.vectors import unit
from schemas.errors import ModelUnavailableError

# Flash, memory-efficient and plain attention. cuDNN's would be planned anew for each size of batch.
_ATTENTION_KERNELS = 1 | 2 | 16


class BatchEncoder:
    def __init__(self, graph: Path, provider: str) -> None:
        if provider not in onnxruntime.get_available_providers():
            raise ModelUnavailableError(f"This build of ONNX Runtime has no {provider}.")
        choices = {}
        if provider == cuda.PROVIDER:
            # NVIDIA's wheels put their libraries where the linker does not look.
            onnxruntime.preload_dlls()
            choices["sdpa_kernel"] = str(_ATTENTION_KERNELS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4  # Errors are raised, so it need not log them too.
        self._session = onnxruntime.InferenceSession(
            graph, options, providers=[(provider, choices)], enable_fallback=False
        )
        # Where a library is missing, it only logs that and runs on the CPU.
        if provider not in self._session.get_providers():
            raise ModelUnavailableError(f"ONNX Runtime could not load its {provider}.")

    def embed(self, pictures: Sequence[bytes]) -> list[bytes | None]:
        """None for a picture that overflowed, which does not touch the others."""
        pixels = np.frombuffer(b"".join(pictures), np.float16)
        batch = {"pixels": pixels.reshape(len(pictures), IMAGE_SIZE, IMAGE_SIZE, 3)}
        outputs = self._session.run(None, batch)[0].astype(np.float32)[:, 0]
        return [unit(each).tobytes() if 0 < abs(each).max() < np.inf else None for each in outputs]


class SharedEncoder:
    """Asks for each vector. Only if it gets none does it load a model of its own."""

    def __init__(self, ask: Callable[[bytes], bytes | None], graph: Path, threads: int) -> None:
        self._ask, self._graph, self._threads = ask, graph, threads

    def embed(self, image: Image.Image) -> Vector:
        vector = self._ask(half_pixels(image))
        return np.frombuffer(vector, np.float32) if vector else self._own.embed(image)

    @cached_property
    def _own(self) -> ImageEncoder:
        return ImageEncoder(self._graph, self._threads)


def half_pixels(image: Image.Image) -> bytes:
    return model_pixels(image).astype(np.float16).tobytes()
