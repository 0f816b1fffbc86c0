"""The transformer encoder that both of SigLIP's towers are made of."""

from pathlib import Path

import numpy as np
from safetensors import safe_open

from processors.models.graph import RUNTIME_DOMAIN, Floats, Graph

LAYERS = 12
HEADS = 12


class Encoder:
    """Adds a checkpoint's layers to a graph. Values have the shape (batch, tokens, channels)."""

    def __init__(self, graph: Graph, checkpoint: Path, prefix: str, heads: int = HEADS) -> None:
        self.graph = graph
        self.heads = heads
        self._checkpoint = checkpoint
        self._prefix = prefix

    def tensor(self, name: str) -> Floats:
        # Opened for each tensor, so that the pages already read do not stay resident.
        with safe_open(self._checkpoint, "numpy") as tensors:
            return np.asarray(tensors.get_tensor(f"{self._prefix}.{name}"), np.float32)

    def parameters(self, name: str) -> tuple[Floats, Floats]:
        return self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")

    def layers(self, tokens: str) -> str:
        for index in range(LAYERS):
            layer = f"encoder.layers.{index}"
            attended = self._self_attention(self.norm(tokens, f"{layer}.layer_norm1"), layer)
            tokens = self.graph.add("Add", tokens, attended)
            mixed = self.mlp(self.norm(tokens, f"{layer}.layer_norm2"), f"{layer}.mlp")
            tokens = self.graph.add("Add", tokens, mixed)
        return tokens

    def norm(self, tokens: str, name: str) -> str:
        return self.graph.add("LayerNormalization", tokens, *self.parameters(name), epsilon=1e-6)

    def mlp(self, tokens: str, name: str) -> str:
        hidden = self.graph.add("Gelu", self.linear(tokens, f"{name}.fc1"), approximate="tanh")
        return self.project_activations(hidden, *self.parameters(f"{name}.fc2"))

    def linear(self, tokens: str, name: str) -> str:
        return self.project(tokens, *self.parameters(name))

    def project(self, tokens: str, weight: Floats, bias: Floats) -> str:
        return self.graph.add("Add", self.graph.add("MatMul", tokens, weight.T), bias)

    def project_activations(self, hidden: str, weight: Floats, bias: Floats) -> str:
        """The projection that follows GELU, whose outliers need care when it is quantised."""
        return self.project(hidden, weight, bias)

    def attend(self, query: str | Floats, key: str, value: str) -> str:
        return self.graph.add(
            "MultiHeadAttention", query, key, value, num_heads=self.heads, domain=RUNTIME_DOMAIN
        )

    def _self_attention(self, tokens: str, layer: str) -> str:
        query, key, value = (self.linear(tokens, f"{layer}.self_attn.{x}_proj") for x in "qkv")
        return self.linear(self.attend(query, key, value), f"{layer}.self_attn.out_proj")
