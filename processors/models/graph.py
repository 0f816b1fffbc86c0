"""A small builder of ONNX graphs, in which every value is known by its name."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import external_data_helper, helper, load_from_string, numpy_helper

Array = NDArray[Any]
Floats = NDArray[np.float32]

RUNTIME_DOMAIN = "com.microsoft"
"""ONNX Runtime's own fused operators."""


class Graph:
    def __init__(self, floats: type[np.floating] = np.float32) -> None:
        """Constants in float32 are stored as `floats`."""
        self.floats = floats
        self._model = helper.make_model(
            helper.make_graph([], "keepwell", [], []),
            opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid(RUNTIME_DOMAIN, 1)],
            ir_version=10,
        )
        self._graph = self._model.graph

    def input(self, name: str, dtype: type[np.generic], shape: Sequence[int | None]) -> str:
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._graph.input.append(helper.make_tensor_value_info(name, element, shape))
        return name

    def add(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        """Append an operator and name its result. Arrays become constants."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        result = f"{operator}_{len(self._graph.node)}"
        self._graph.node.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def reshape(self, value: str, *shape: int) -> str:
        return self.add("Reshape", value, np.array(shape, np.int64))

    def serialise(self, *outputs: str) -> bytes:
        self._graph.output.extend(helper.make_empty_tensor_value_info(name) for name in outputs)
        content: bytes = self._model.SerializeToString()
        return content

    def _constant(self, array: Array) -> str:
        name = f"constant_{len(self._graph.initializer)}"
        stored = array.astype(self.floats, copy=False) if array.dtype == np.float32 else array
        self._graph.initializer.append(numpy_helper.from_array(stored, name))
        return name


def with_weights_in(file: Path, graph: bytes) -> bytes:
    """Saves them there, to be mapped and not loaded. The graph must be saved in the same folder."""
    model = load_from_string(graph)
    file.unlink(missing_ok=True)
    external_data_helper.convert_model_to_external_data(model, location=file.name)
    file.touch()  # ONNX would make it private, and a cache may be shared.
    external_data_helper.write_external_data_tensors(model, str(file.parent))
    content: bytes = model.SerializeToString()
    return content
