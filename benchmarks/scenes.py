"""How well scenes match a labelled set, and whether the order of arrival changes them."""

import argparse
import json
import random
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from scipy.cluster.hierarchy import DisjointSet

from benchmarks.harness import condense, pair_scores, truth_of

BATCHES = 4
IMAGEDEDUP = """
import json, sys
from imagededup.methods import PHash
print(json.dumps(PHash(verbose=False).find_duplicates(image_dir=sys.argv[1])))
"""


def true_scenes(folder):
    scenes = defaultdict(set)
    for row in truth_of(folder):
        if "group" in row:
            scenes[row["group"]].add(Path(row["file"]).name)
    return list(scenes.values())


def find_scenes(batches):
    """Condense the batches into one collection, each in the order given."""
    with TemporaryDirectory() as temporary:
        for number, batch in enumerate(batches):
            folder = Path(temporary, f"batch{number}")
            folder.mkdir()
            for position, photo in enumerate(batch):
                shutil.copyfile(photo, folder / f"{position:05}_{photo.name}")
            result = condense([folder], Path(temporary, "home"), "scenes")
    names = {item["id"]: Path(item["name"]).name.split("_", 1)[1] for item in result["items"]}
    return [{names[item] for item in scene["items"]} for scene in result["scenes"]]


def imagededup_scenes(python, folder):
    command = [python, "-c", IMAGEDEDUP, folder]
    duplicates = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    groups = DisjointSet(duplicates)
    for name, others in duplicates.items():
        for other in others:
            groups.merge(name, other)
    return groups.subsets()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds the set's folder")
    parser.add_argument("--set", default="holidays", help="a folder with files/ and truth.jsonl")
    parser.add_argument("--imagededup", type=Path, help="a Python that has imagededup installed")
    arguments = parser.parse_args()
    folder = arguments.data / arguments.set
    photos, truth = sorted((folder / "files").iterdir()), true_scenes(folder)

    scenes = find_scenes([photos])
    print(f"{len(photos)} photos, {len(scenes)} scenes found")
    if truth:
        print(f"  Keepwell: {pair_scores(scenes, truth)}")
    if truth and arguments.imagededup:
        found = imagededup_scenes(arguments.imagededup, folder / "files")
        print(f"  imagededup PHash: {pair_scores(found, truth)}")

    random.Random(0).shuffle(photos)
    again = find_scenes([photos[start::BATCHES] for start in range(BATCHES)])
    print(f"  shuffled and in {BATCHES} batches: agree at F {pair_scores(again, scenes).f:.3f}")


if __name__ == "__main__":
    main()
