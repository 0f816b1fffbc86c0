"""Grouping faces into people, on Labeled Faces in the Wild, at once and in shuffled batches."""

import argparse
import random
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import condense, pair_scores, truth_of
from processors.grouping.partitions import group_by


def faces_by_name(result):
    """For each file, its (box, person) pairs. A face that is nobody's yet has no entry."""
    for lack in result["unavailable"]:
        if lack["analysis"] == "people":
            raise SystemExit(lack["reason"])
    names = {item["id"]: Path(item["name"]).name for item in result["items"]}
    found = {name: [] for name in names.values()}
    for person in result["people"]:
        for face in person["faces"]:
            found[names[face["item"]]].append((face["box"], person["id"]))
    return found


def subjects(result):
    """The files of each person. The set names only the face that covers a photo's centre."""
    person_in = {
        name: person
        for name, faces in faces_by_name(result).items()
        for (x, y, width, height), person in faces
        if x <= 125 <= x + width and y <= 125 <= y + height
    }
    return list(group_by(person_in, person_in.get).values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds lfw")
    parser.add_argument("--batches", type=int, default=5, help="0 for the single run only")
    options = parser.parse_args()
    folder = options.data.absolute() / "lfw"
    person_in = {folder / row["file"]: row["person"] for row in truth_of(folder)}
    true = [[file.name for file in files] for files in group_by(person_in, person_in.get).values()]
    files = sorted(person_in)

    with TemporaryDirectory() as home:
        at_once = subjects(condense(files, home, "at-once"))
        print(f"{len(files)} photos of {len(true)} people")
        print(f"At once: {pair_scores(at_once, true)}", flush=True)
        if options.batches:
            random.Random(0).shuffle(files)
            for batch in range(options.batches):
                result = condense(files[batch :: options.batches], home, "piecemeal")
            print(f"In {options.batches} shuffled batches: {pair_scores(subjects(result), true)}")
            print(f"Agreement of the two: {pair_scores(subjects(result), at_once)}")


if __name__ == "__main__":
    main()
