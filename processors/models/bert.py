"""BERT-type text models, built as ONNX graphs from their safetensors on first use."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from processors.models.catalog import Announce, built_from, cached_graph, model_file
from processors.models.siglip import open_session
from processors.models.unigram import Unigram
from schemas.settings.extraction import ExtractionSettings

MAX_PIECES = 510
"""How many word pieces fit between the start and end tokens."""

# Raise this whenever the builder's output changes, so that cached graphs are built again.
_GRAPH_VERSION = 2


class BertModel(NamedTuple):
    """Any checkpoint with BERT's layout and 12 attention heads."""

    repository: str
    revision: str
    megabytes: int
    layers: int
    lowercase: bool
    prefix: str = ""
    """What the encoder's tensor names begin with, such as `bert.`."""
    head: str | None = None
    """A linear layer to apply to each token."""
    quantised: bool = True
    vocabulary: Literal["vocab.txt", "tokenizer.json"] = "vocab.txt"


class Bert:
    """Safe to share between threads."""

    def __init__(
        self, model: BertModel, settings: ExtractionSettings, announce: Announce, threads: int = 1
    ) -> None:
        graph, table, listing = fetch(model, settings, announce)
        self._session = open_session(graph, threads)
        # It is most of the model. Mapped, only the rows in use are ever read.
        self._table = np.load(table, mmap_mode="r")
        unigram = model.vocabulary == "tokenizer.json"
        self._splitter = Unigram(listing) if unigram else _WordPiece(listing, model.lowercase)
        markers = ("<s>", "</s>") if unigram else ("[CLS]", "[SEP]")
        self._start, self._end = (self._splitter.ids[marker] for marker in markers)

    def pieces(self, text: str) -> list[int]:
        return self._splitter.pieces(text)

    def run(self, pieces: Sequence[int]) -> NDArray[np.float32]:
        """A row for the start token, each of at most MAX_PIECES pieces, and the end token."""
        words = self._table[[self._start, *pieces, self._end]].astype(np.float32)
        inputs = {"words": words[None], "positions": np.arange(len(words), dtype=np.int64)}
        rows: NDArray[np.float32] = self._session.run(None, inputs)[0][0]
        return rows


class _WordPiece:
    def __init__(self, listing: Path, lowercase: bool) -> None:
        pieces = listing.read_text(encoding="utf-8").split("\n")
        self.ids = {piece: index for index, piece in enumerate(pieces) if piece}
        tokenizer = Tokenizer(models.WordPiece(self.ids))
        tokenizer.normalizer = normalizers.BertNormalizer(lowercase=lowercase)
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        self._tokenizer = tokenizer.compile()

    def pieces(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)


def fetch(
    model: BertModel, settings: ExtractionSettings, announce: Announce
) -> tuple[Path, Path, Path]:
    """The graph, the table of word pieces and the vocabulary. Raises ModelUnavailableError."""

    def file(name: str) -> Path:
        return model_file(name, settings, model.repository, model.revision)

    def build(part: Literal["graph", "table"]) -> bytes:
        from processors.models.bert_graph import build_bert, build_table

        builder = partial(build_bert if part == "graph" else build_table, model)
        return built_from(file("model.safetensors"), model.repository, builder)

    name, precision = Path(model.repository).name, "int8" if model.quantised else "fp32"
    graph = settings.cache / f"{name}-{precision}-v{_GRAPH_VERSION}.onnx"
    table = settings.cache / f"{name}-words-v{_GRAPH_VERSION}.npy"
    if not graph.exists():
        announce(
            f"Preparing {model.repository}. "
            f"This happens once, and may download {model.megabytes} MB."
        )
    cached_graph(table, lambda: build("table"))
    return cached_graph(graph, lambda: build("graph")), table, file(model.vocabulary)
