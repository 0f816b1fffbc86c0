"""BERT as an ONNX graph. Unlike SigLIP, it normalises after each block and not before."""

from io import BytesIO
from pathlib import Path

import numpy as np

from processors.models.bert import BertModel
from processors.models.encoder import Encoder
from processors.models.graph import Graph
from processors.models.quantisation import QuantisedEncoder


def build_bert(model: BertModel, checkpoint: Path) -> bytes:
    graph = Graph()
    body = QuantisedEncoder if model.quantised else Encoder
    tokens = _embeddings(Encoder(graph, checkpoint, f"{model.prefix}embeddings"))
    for index in range(model.layers):
        tokens = _layer(body(graph, checkpoint, f"{model.prefix}encoder.layer.{index}"), tokens)
    if model.head:
        head = Encoder(graph, checkpoint, model.head)
        tokens = head.project(tokens, head.tensor("weight"), head.tensor("bias"))
    return graph.serialise(tokens)


def build_table(model: BertModel, checkpoint: Path) -> bytes:
    """Half precision halves the largest tensor, and costs far less than quantising the layers."""
    table = Encoder(Graph(), checkpoint, f"{model.prefix}embeddings.word_embeddings")
    np.save(saved := BytesIO(), table.tensor("weight").astype(np.float16))
    return saved.getvalue()


def _embeddings(encoder: Encoder) -> str:
    graph = encoder.graph
    first_segment = encoder.tensor("token_type_embeddings.weight")[0]
    places = encoder.tensor("position_embeddings.weight") + first_segment
    positions = graph.add("Gather", places, graph.input("positions", np.int64, [None]))
    words = graph.input("words", np.float32, [1, None, len(first_segment)])
    return _add_and_norm(encoder, words, positions, "LayerNorm")


def _layer(encoder: Encoder, tokens: str) -> str:
    parts = (encoder.linear(tokens, f"attention.self.{part}") for part in ("query", "key", "value"))
    attended = encoder.linear(encoder.attend(*parts), "attention.output.dense")
    tokens = _add_and_norm(encoder, tokens, attended, "attention.output.LayerNorm")
    hidden = encoder.graph.add("Gelu", encoder.linear(tokens, "intermediate.dense"))
    mixed = encoder.project_activations(hidden, *encoder.parameters("output.dense"))
    return _add_and_norm(encoder, tokens, mixed, "output.LayerNorm")


def _add_and_norm(encoder: Encoder, first: str, second: str, name: str) -> str:
    total = encoder.graph.add("Add", first, second)
    return encoder.graph.add("LayerNormalization", total, *encoder.parameters(name), epsilon=1e-12)
