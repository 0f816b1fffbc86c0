"""SigLIP 2's image and text towers as ONNX graphs."""

from pathlib import Path

import numpy as np

from processors.models.catalog import EMBEDDING_SIZE, IMAGE_SIZE, Tower
from processors.models.encoder import Encoder
from processors.models.graph import Floats, Graph
from processors.models.quantisation import QuantisedEncoder
from processors.models.siglip import TEXT_LENGTH

PATCH_SIZE = 16


class _MappedEncoder(Encoder):
    """ONNX Runtime copies the right side of a product, and reads the left side from the file."""

    def project(self, tokens: str, weight: Floats, bias: Floats) -> str:
        add = self.graph.add
        product = add("MatMul", weight, add("Transpose", tokens, perm=[0, 2, 1]))
        return add("Add", add("Transpose", product, perm=[0, 2, 1]), bias)


def build_tower(tower: Tower, checkpoint: Path) -> bytes:
    graph = Graph(np.float16 if tower == "image-fp16" else np.float32)
    if tower == "text":
        return graph.serialise(_text_tower(_MappedEncoder(graph, checkpoint, "text_model")))
    exact = Encoder(graph, checkpoint, "vision_model")
    body = QuantisedEncoder(graph, checkpoint, "vision_model") if tower == "image-int8" else exact
    tokens = _patch_tokens(exact, batched=tower == "image-fp16")
    return graph.serialise(_attention_pool(exact, body, body.layers(tokens)))


def _patch_tokens(encoder: Encoder, batched: bool) -> str:
    graph = encoder.graph
    side = IMAGE_SIZE // PATCH_SIZE
    shape = [IMAGE_SIZE, IMAGE_SIZE, 3]
    pixels = graph.input("pixels", graph.floats, [None, *shape] if batched else shape)
    rows = graph.reshape(pixels, -1, PATCH_SIZE, side, PATCH_SIZE * 3)
    squares = graph.add("Transpose", rows, perm=[0, 2, 1, 3])
    patches = graph.reshape(squares, -1, side * side, PATCH_SIZE * PATCH_SIZE * 3)

    kernel, bias = encoder.parameters("embeddings.patch_embedding")
    weight = kernel.transpose(0, 2, 3, 1).reshape(EMBEDDING_SIZE, -1)
    positions = encoder.tensor("embeddings.position_embedding.weight")
    return graph.add("Add", encoder.project(patches, weight, bias), positions)


def _text_tower(encoder: Encoder) -> str:
    """From rows of the token table, which is too large to put in a graph, to a vector."""
    graph = encoder.graph
    tokens = graph.input("tokens", np.float32, [1, TEXT_LENGTH, EMBEDDING_SIZE])
    positions = encoder.tensor("embeddings.position_embedding.weight")
    tokens = encoder.layers(graph.add("Add", tokens, positions))
    last = graph.add("Gather", tokens, np.array([TEXT_LENGTH - 1]), axis=1)
    return encoder.linear(encoder.norm(last, "final_layer_norm"), "head")


def _attention_pool(encoder: Encoder, body: Encoder, tokens: str) -> str:
    tokens = encoder.norm(tokens, "post_layernorm")
    weights = np.split(encoder.tensor("head.attention.in_proj_weight"), 3)
    biases = np.split(encoder.tensor("head.attention.in_proj_bias"), 3)
    probe = encoder.tensor("head.probe") @ weights[0].T + biases[0]
    add = encoder.graph.add
    # One for each picture of the batch.
    query = add("Expand", probe, add("Shape", add("Gather", tokens, np.array([0]), axis=1)))
    key = body.project(tokens, weights[1], biases[1])
    value = body.project(tokens, weights[2], biases[2])
    pooled = encoder.linear(encoder.attend(query, key, value), "head.attention.out_proj")
    mixed = encoder.mlp(encoder.norm(pooled, "head.layernorm"), "head.mlp")
    return add("Add", pooled, mixed)
