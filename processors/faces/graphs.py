"""From each face model's file to a graph that is known to run."""

import numpy as np
import onnx

from processors.faces.catalog import DLIB, EMBEDDING_SIZE, SFACE
from processors.faces.detection import Detector
from processors.faces.embedding import LAYOUTS, Embedder
from processors.faces.resnet import build_resnet


def build_yunet(content: bytes) -> bytes:
    """The published file declares an input of 640 by 640, but its layers take any size."""
    model = _load(content)
    _, _, height, width = model.graph.input[0].type.tensor_type.shape.dim
    height.dim_param, width.dim_param = "height", "width"
    del model.graph.value_info[:]
    for output in model.graph.output:
        output.type.tensor_type.ClearField("shape")
    graph: bytes = model.SerializeToString()
    Detector(graph, 1).detect(np.zeros((64, 96, 3), np.uint8))
    return graph


def build_sface(content: bytes) -> bytes:
    return _tried(SFACE, _load(content).SerializeToString())


def build_dlib(content: bytes) -> bytes:
    return _tried(DLIB, build_resnet(content))


def _load(content: bytes) -> onnx.ModelProto:
    model = onnx.load_from_string(content)
    # Old exporters list the weights as inputs, which stops ONNX Runtime from folding them.
    weights = {tensor.name for tensor in model.graph.initializer}
    for value in [value for value in model.graph.input if value.name in weights]:
        model.graph.input.remove(value)
    model.ir_version = max(model.ir_version, 4)
    return model


def _tried(name: str, graph: bytes) -> bytes:
    side = LAYOUTS[name].side
    vector = Embedder(name, graph, 1).embed_aligned(np.full((side, side, 3), 128, np.uint8))
    if vector.shape != (EMBEDDING_SIZE,) or not np.isfinite(vector).all():
        raise ValueError("not a face embedder")
    return graph
