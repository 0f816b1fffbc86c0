"""Texts as unit vectors, in one space for some fifty languages."""

import numpy as np
from numpy.typing import NDArray

from processors.models.bert import Bert, BertModel
from processors.models.catalog import DOCUMENT_MODEL, Announce
from processors.text.sentences import on_one_line
from processors.vectors import unit
from schemas.settings.extraction import ExtractionSettings

MODEL = BertModel(
    repository=f"sentence-transformers/{DOCUMENT_MODEL}",
    revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    megabytes=480,
    layers=12,
    lowercase=False,
    vocabulary="tokenizer.json",
)

# The model was trained on 128 pieces, which is about this many characters.
_PASSAGE, _PIECES = 500, 126
_PASSAGES = 6


class DocumentEncoder:
    """Raises ModelUnavailableError. Safe to share between threads."""

    model = DOCUMENT_MODEL

    def __init__(self, settings: ExtractionSettings, announce: Announce, threads: int = 1) -> None:
        self._bert = Bert(MODEL, settings, announce, threads)

    def embed(self, text: str) -> NDArray[np.float32]:
        """The mean over passages spread through the text, so any length costs the same."""
        text = on_one_line(text)
        step = max(_PASSAGE, -(-len(text) // _PASSAGES))
        passages = (text[start : start + _PASSAGE] for start in range(0, len(text) or 1, step))
        rows = [self._bert.run(self._bert.pieces(passage)[:_PIECES]) for passage in passages]
        vector: NDArray[np.float32] = np.concatenate(rows).mean(axis=0)
        return unit(vector)
