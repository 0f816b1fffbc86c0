"""What the int8 embedding gives up against fp32."""

import argparse
import json
from pathlib import Path

import numpy as np

from processors.decoding.pictures import decode
from processors.extractor import DECODED_SIZE
from processors.models.catalog import prepare_embedding, prepare_tower
from processors.models.siglip import ImageEncoder, TextEncoder
from schemas.settings.extraction import ExtractionSettings

SETTINGS = ExtractionSettings()


def read_set(folder):
    """Each row of a set's truth, with the bytes of its file."""
    lines = (folder / "truth.jsonl").read_text(encoding="utf-8").splitlines()
    return [(row, (folder / row["file"]).read_bytes()) for row in map(json.loads, lines)]


def pixels(data):
    return decode(data, DECODED_SIZE, SETTINGS.max_pixels).image


def report_fidelity(folder, fast, exact):
    photos, text = read_set(folder), TextEncoder(SETTINGS, print)
    captions = np.stack([text.embed(row["captions"][0]) for row, _ in photos])
    print(f"{folder.name}: finding each of {len(photos)} photos by its first caption")
    vectors = {}
    for name, encoder in {"fp32": exact, "int8": fast}.items():
        vectors[name] = np.stack([encoder.embed(pixels(data)) for _, data in photos])
        found = (captions @ vectors[name].T).argmax(axis=1) == np.arange(len(photos))
        print(f"  {name} R@1 {found.mean():.3f}")
    cosines = (vectors["fp32"] * vectors["int8"]).sum(axis=1)
    print(f"  cosine of int8 to fp32: mean {cosines.mean():.4f}, least {cosines.min():.4f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds flickr8k/")
    data = parser.parse_args().data

    graph = prepare_embedding(SETTINGS, print)
    fast, exact = ImageEncoder(graph), ImageEncoder(prepare_tower("image-fp32", SETTINGS, print))
    report_fidelity(data / "flickr8k", fast, exact)


if __name__ == "__main__":
    main()
