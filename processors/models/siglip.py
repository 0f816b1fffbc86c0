"""Photos and texts as unit vectors in SigLIP 2's shared space."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from PIL import Image
from safetensors import safe_open
from sentencepiece import SentencePieceProcessor

from processors.models.catalog import IMAGE_SIZE, Announce, model_file, prepare_tower
from processors.vectors import unit
from schemas.settings.extraction import ExtractionSettings

TEXT_LENGTH = 64
_TOKEN_TABLE = "text_model.embeddings.token_embedding.weight"

Vector = NDArray[np.float32]


class ImageEncoder:
    def __init__(self, graph: Path, threads: int = 1) -> None:
        self._session = open_session(graph, threads)

    def embed(self, image: Image.Image) -> Vector:
        return unit(self._session.run(None, {"pixels": model_pixels(image)})[0].ravel())


class TextEncoder:
    def __init__(self, settings: ExtractionSettings, announce: Announce, threads: int = 1) -> None:
        self._session = open_session(prepare_tower("text", settings, announce), threads)
        # The same pieces as in tokenizer.json, which takes over a second to load.
        self._tokenizer = SentencePieceProcessor(str(model_file("tokenizer.model", settings)))
        # The table takes 786 MB. A slice is mapped, so only the rows in use are ever read.
        checkpoint = safe_open(model_file("model.safetensors", settings), "numpy")
        self._table = checkpoint.get_slice(_TOKEN_TABLE)  # type: ignore[no-untyped-call]

    def embed(self, text: str) -> Vector:
        tokens = [
            *self._tokenizer.encode(text.lower())[: TEXT_LENGTH - 1],
            self._tokenizer.eos_id(),
        ]
        tokens += [self._tokenizer.pad_id()] * (TEXT_LENGTH - len(tokens))
        rows = np.stack([self._table[token] for token in tokens])
        return unit(self._session.run(None, {"tokens": rows[None]})[0].ravel())


def model_pixels(image: Image.Image) -> NDArray[np.float32]:
    """Squeeze a picture to the square that the model was trained on, with values from -1 to 1."""
    square = image.convert("RGB").resize((IMAGE_SIZE, IMAGE_SIZE), Image.Resampling.BILINEAR)
    return np.asarray(square, np.float32) / np.float32(127.5) - np.float32(1)


def open_session(graph: Path | bytes, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Idle threads would otherwise spin while the next photo is decoded.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
