"""Throughput and parity of embedding and search on the GPU, against the CPU.

With no GPU it measures only what half precision costs, by rounding on the CPU.
"""

import argparse
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from benchmarks.embedding import pixels
from benchmarks.harness import condense, pair_scores, truth_of
from benchmarks.lifetime import Cloud
from processors.grouping import devices
from processors.grouping.neighbours import SEGMENT, NeighbourIndex
from processors.models import cuda
from processors.models.batches import BatchEncoder, half_pixels
from processors.models.catalog import EMBEDDING_SIZE, prepare_embedding, prepare_tower
from processors.models.siglip import ImageEncoder, TextEncoder, model_pixels, open_session
from processors.vectors import unit_rows, unpacked
from schemas.settings.combined import Settings
from streams.extraction.gpu import MAX_BATCH, gpu_if_any

SETTINGS = Settings()
NEIGHBOURS, QUERIES, SEGMENTS = 16, 512, 8


def timed(function, *arguments):
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def embed_rounded(graph, images):
    """The CPU provider computes a float16 graph in float32, which would hide an overflow."""
    model, nodes, peaks = onnx.load(graph), [], []
    for constant in model.graph.initializer:
        if constant.data_type == TensorProto.FLOAT:
            rounded = numpy_helper.to_array(constant).astype(np.float16).astype(np.float32)
            constant.CopyFrom(numpy_helper.from_array(rounded, constant.name))
    for node in list(model.graph.node):
        nodes.append(node)
        if node.op_type != "Shape":
            name, node.output[0] = node.output[0], f"{node.output[0]}_full"
            nodes += [
                helper.make_node("Cast", node.output, [f"{name}_half"], to=TensorProto.FLOAT16),
                helper.make_node("Cast", [f"{name}_half"], [name], to=TensorProto.FLOAT),
                helper.make_node("Abs", [name], [f"{name}_size"]),
                helper.make_node("ReduceMax", [f"{name}_size"], [f"{name}_peak"], keepdims=0),
            ]
            peaks.append(helper.make_empty_tensor_value_info(f"{name}_peak"))
    outputs, constants = [*model.graph.output, *peaks], model.graph.initializer
    model.graph.CopyFrom(helper.make_graph(nodes, "rounded", model.graph.input, outputs, constants))
    session = open_session(model.SerializeToString(), 1)
    results = [session.run(None, {"pixels": model_pixels(image)}) for image in images]
    print(f"  largest activation {max(max(each[1:]) for each in results):.0f}, of 65504")
    return unit_rows(np.stack([each[0].ravel() for each in results]))


def report_parity(images, captions, provider):
    print(f"Finding each of {len(images)} photos by its first caption")
    text, exact = TextEncoder(SETTINGS, print), prepare_tower("image-fp32", SETTINGS, print)
    queries, vectors = np.stack([text.embed(caption) for caption in captions]), {}
    for name, graph in {"fp32": exact, "int8": prepare_embedding(SETTINGS, print)}.items():
        vectors[name] = np.stack(list(map(ImageEncoder(graph).embed, images)))
    encoder = BatchEncoder(prepare_tower("image-fp16", SETTINGS, print), provider)
    batches = (images[start : start + 8] for start in range(0, len(images), 8))
    halves = [each for batch in batches for each in encoder.embed(list(map(half_pixels, batch)))]
    vectors[f"fp16, {provider}"] = np.stack([np.frombuffer(each, np.float32) for each in halves])
    if provider != cuda.PROVIDER:
        vectors["fp16, every value rounded"] = embed_rounded(exact, images)
    for name, found in vectors.items():
        recall = np.mean((queries @ found.T).argmax(axis=1) == np.arange(len(images)))
        cosines = (found * vectors["fp32"]).sum(axis=1)
        likeness = f"cosine to fp32: mean {cosines.mean():.6f}, least {cosines.min():.6f}"
        print(f"  {name:28} R@1 {recall:.3f}, {likeness}")
    return vectors["fp32"]


def report_batches(images):
    print("Pictures a second through the shared process")
    pictures = list(map(half_pixels, images))
    with closing(gpu_if_any(SETTINGS, print)) as batcher:
        print(f"  starting it takes {timed(batcher.warm_up)[1]:.1f} s")
        for callers in 1, 4, 16, MAX_BATCH:
            work = [pictures[index % len(pictures)] for index in range(64 * callers)]
            with ThreadPoolExecutor(callers) as threads:
                answers, seconds = timed(lambda w: list(threads.map(batcher.embed, w)), work)
            assert all(answers)
            print(f"  {callers:2} at once: {len(work) / seconds:.0f}")


def report_search(real):
    cloud = Cloud(real)
    drawn = b"".join(cloud.packed(cloud.subject(1)) for _ in range(QUERIES + SEGMENTS * SEGMENT))
    vectors = unpacked(drawn).reshape(-1, EMBEDDING_SIZE)
    queries, held = vectors[:QUERIES], vectors[QUERIES:]
    products = queries @ held.T
    nearest = np.argpartition(-products, NEIGHBOURS)[:, :NEIGHBOURS].tolist()
    print(f"The {NEIGHBOURS} nearest of {len(held):,} generated vectors")
    for name, on_gpu in {"GPU": True, "CPU": False}.items():
        index = NeighbourIndex(EMBEDDING_SIZE)
        with patch.object(devices, "_has_gpu", return_value=on_gpu):
            index.add(range(len(held)), held)
        index.search(queries, NEIGHBOURS)
        found, seconds = timed(index.search, queries, NEIGHBOURS)
        hits = sum(len(row.keys() & true) for row, true in zip(found, nearest, strict=True))
        error = max(abs(products[q, n] - p) for q, row in enumerate(found) for n, p in row.items())
        print(
            f"  {name}: {QUERIES / seconds:.0f} queries a second, "
            f"recall {hits / QUERIES / NEIGHBOURS:.4f}, cosines within {error:.4f}"
        )


def report_condense(folder):
    print(f"The whole of `keepwell condense` on {folder.parent.name}")
    scenes = {}
    for name, hidden in {"GPU": {}, "CPU": {"CUDA_VISIBLE_DEVICES": ""}}.items():
        with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, hidden):
            result, seconds = timed(condense, [folder], home, "trial")
        scenes[name] = [scene["items"] for scene in result["scenes"]]
        print(f"  {name}: {len(result['items']) / seconds:.1f} photos a second")
    print(f"  its scenes against the CPU's: {pair_scores(scenes['GPU'], scenes['CPU'])}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds flickr8k/ and holidays/")
    parser.add_argument("--photos", type=int, default=100)
    options = parser.parse_args()

    folder = options.data / "flickr8k"
    rows = truth_of(folder)[: options.photos]
    images = [pixels((folder / row["file"]).read_bytes()) for row in rows]
    captions = [row["captions"][0] for row in rows]
    problem = cuda.gpu_problem()
    if problem or not all(map(cuda.is_installed, cuda.GPU_WHEELS.values())):
        print(f"No throughput is measured. {problem or 'The GPU wheels are not installed.'}")
        report_parity(images, captions, "CPUExecutionProvider")
        return
    real = report_parity(images, captions, cuda.PROVIDER)
    report_batches(images)
    report_search(real)
    report_condense(options.data / "holidays" / "files")


if __name__ == "__main__":
    main()
