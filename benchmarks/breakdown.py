"""Where each millisecond of a photo's analysis goes, and how near the embedding is to its limit."""

import argparse
import json
import os
import time
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnxruntime

from benchmarks.throughput import DATA_HELP, write_mosaics
from processors import extractor
from processors.decoding import pictures
from processors.faces import analysis, detection, embedding
from processors.faces.catalog import prepare_faces
from processors.matching import local_features
from processors.models import siglip
from processors.models.catalog import EMBEDDING_SIZE, prepare_embedding, prepare_tower
from processors.models.encoder import LAYERS
from processors.models.graph import Graph
from processors.models.quantisation import quantise_weight
from processors.models.towers import PATCH_SIZE
from schemas.settings.extraction import ExtractionSettings

# A stage's time is without that of the stages that it calls.
STAGES = {
    "JPEG decoding": (pictures, "load_what_is_left"),
    "Tags, shrinking, colour": (extractor, "decode"),
    "Embedding": (siglip.ImageEncoder, "embed"),
    "Squeezing to 224 px": (siglip, "model_pixels"),
    "SIFT": (local_features, "detect"),
    "Other local features": (local_features, "describe"),
    "YuNet": (detection.Detector, "detect"),
    "Face quality and clothes": (analysis.FaceAnalyser, "analyse"),
    "Face embeddings": (embedding.Embedder, "embed"),
    "Text in pictures": (extractor.Extractor, "read_text"),
    "Quality": (extractor, "assess"),
    "Thumbnail": (extractor, "make_thumbnail"),
    "Concepts, clutter, the rest": (extractor.Extractor, "extract"),
}
TOKENS = (siglip.IMAGE_SIZE // PATCH_SIZE) ** 2
# Multiply-adds. A layer has four square projections, and an MLP of eight; pooling has two.
INT8_WORK = (12 * LAYERS + 2) * TOKENS * EMBEDDING_SIZE**2
FP32_WORK = 2 * LAYERS * TOKENS**2 * EMBEDDING_SIZE + (TOKENS + 9) * EMBEDDING_SIZE**2
OPERATORS = {
    "DynamicQuantizeMatMul": "int8 products",
    "MatMulIntegerToFloat": "int8 products",
    "MultiHeadAttention": "fp32 attention",
    "Gemm": "fp32 patches and head",
    "Gelu": "GELU",
}
# Rows, depth and columns of products. Which is quickest depends on the caches.
PEAK_SHAPES = (192, 768, 768), (192, 3072, 768), (192, 3072, 256), (768, 1536, 1536)


def time_stage(stage, seconds, callers):
    function = getattr(*STAGES[stage])

    def timed(*arguments, **options):
        callers.append(stage)
        start = time.process_time()
        result = function(*arguments, **options)
        spent = time.process_time() - start
        seconds[callers.pop()] += spent
        if callers:
            seconds[callers[-1]] -= spent
        return result

    setattr(*STAGES[stage], timed)


def report_stages(analyser, sets):
    seconds, callers, columns = Counter(), [], []
    for stage in STAGES:
        time_stage(stage, seconds, callers)
    for photos in sets.values():
        # The first pass loads what is loaded once.
        for _ in range(2):
            seconds.clear()
            for photo in photos:
                analyser.extract(photo)
        columns.append([1000 * seconds[stage] / len(photos) for stage in STAGES])
    print(f"{'CPU ms a photo':30}", *(f"{name:>10}" for name in sets))
    rows = np.array(columns).T
    for stage, row in zip([*STAGES, "All"], [*rows, rows.sum(axis=0)], strict=True):
        print(f"{stage:30}", *(f"{ms:10.1f}" for ms in row))


def least_seconds(session, inputs, runs):
    spent = []
    for _ in range(runs):
        start = time.process_time()
        session.run(None, inputs)
        spent.append(time.process_time() - start)
    return min(spent)


def peak_rate(quantised):
    """Multiply-adds a second in a bare product."""
    rng, rates = np.random.default_rng(0), []
    for rows, depth, columns in PEAK_SHAPES:
        weight = rng.standard_normal((columns, depth), np.float32)
        values = rng.integers(0, 255, (rows, depth)).astype(np.uint8 if quantised else np.float32)
        graph = Graph()
        product = graph.add(
            "MatMulInteger" if quantised else "MatMul",
            graph.input("values", values.dtype.type, values.shape),
            (quantise_weight(weight)[0] if quantised else weight).T,
        )
        session = siglip.open_session(graph.serialise(product), 1)
        rates.append(rows * depth * columns / least_seconds(session, {"values": values}, 20))
    return max(rates)


def operator_seconds(graph, inputs, folder):
    """Each node's quickest of ten runs, which leaves out interruptions."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.enable_profiling = 1, True
    options.profile_file_prefix = str(folder / "profile")
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    least_seconds(session, inputs, 10)
    nodes, seconds = defaultdict(list), Counter()
    for step in json.loads(Path(session.end_profiling()).read_text()):
        if step["cat"] == "Node":
            nodes[step["name"], step["args"]["op_name"]].append(step["dur"] / 1e6)
    for (_, operator), times in nodes.items():
        seconds[OPERATORS.get(operator, "norms, sums, scaling")] += min(times)
    return seconds


def report_limit(graph, exact_graph, photo, folder):
    inputs = {"pixels": siglip.model_pixels(pictures.decode(photo, 960, 10**9).image)}
    print("The embedding, at its quickest")
    for kind, seconds in operator_seconds(graph, inputs, folder).most_common():
        print(f"  {kind:28}{1000 * seconds:7.1f} ms")
    ours, exact = (
        least_seconds(siglip.open_session(g, 1), inputs, 10) for g in (graph, exact_graph)
    )
    print(f"  {'all':28}{1000 * ours:7.1f} ms, and {1000 * exact:.1f} ms in fp32")
    limit = 0
    for name, work in {"int8": INT8_WORK, "fp32": FP32_WORK}.items():
        rate = peak_rate(quantised=name == "int8")
        limit += work / rate
        print(f"  {name}: {work / 1e9:.2f} billion multiply-adds; peak {rate / 1e9:.0f} a second")
    print(f"  At those peaks: {1000 * limit:.1f} ms, so it runs at {limit / ours:.0%} of the limit")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help=DATA_HELP)
    data = parser.parse_args().data
    settings = ExtractionSettings(models=os.environ.get("KEEPWELL_MODELS"))
    graph = prepare_embedding(settings, print)
    with TemporaryDirectory() as temporary:
        write_mosaics(data, scratch := Path(temporary), 15)
        folders = {"camera": data / "fullsize" / "files", "mosaics": scratch}
        sets = {
            name: [photo.read_bytes() for photo in sorted(folder.iterdir())]
            for name, folder in folders.items()
        }
        report_stages(extractor.Extractor(settings, graph, 1, prepare_faces(settings, print)), sets)
        exact = prepare_tower("image-fp32", settings, print)
        report_limit(graph, exact, sets["camera"][0], scratch)


if __name__ == "__main__":
    main()
