"""Face detection, against boxes that people drew."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.optimize import linear_sum_assignment

from benchmarks.harness import condense, truth_of
from benchmarks.people import faces_by_name

MIN_OVERLAP = 0.5


def overlap(first, second):
    """Intersection over union, of boxes given as x, y, width and height."""
    boxes = np.array([first, second])
    corners, sizes = boxes[:, :2], boxes[:, 2:]
    shared = ((corners + sizes).min(axis=0) - corners.max(axis=0)).clip(0).prod()
    return shared / (sizes.prod(axis=1).sum() - shared)


def matched(found, true):
    """How many boxes pair off one to one."""
    if not (found and true):
        return 0
    hits = np.array([[overlap(a, b) >= MIN_OVERLAP for b in true] for a in found])
    return int(hits[linear_sum_assignment(hits, maximize=True)].sum())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds face_boxes")
    folder = parser.parse_args().data / "face_boxes"
    truth = {folder / row["file"]: row["boxes"] for row in truth_of(folder)}
    with TemporaryDirectory() as home:
        faces = faces_by_name(condense(truth, home, "boxes"))
    found = {file: [box for box, _ in faces[file.name]] for file in truth}
    hits = sum(matched(found[file], truth[file]) for file in truth)
    reported, drawn = (sum(map(len, boxes.values())) for boxes in (found, truth))
    print(f"{hits} of {drawn} faces found, and {reported - hits} other boxes")
    print(f"precision {hits / max(reported, 1):.3f}, recall {hits / drawn:.3f}")


if __name__ == "__main__":
    main()
