"""Transitions found, and the time taken, beside PySceneDetect.

It needs `uv pip install --no-deps scenedetect`.
Usage: python -m benchmarks.video_shots DATA [FILMS]
"""

import os
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from scenedetect import AdaptiveDetector, ContentDetector, detect
from threadpoolctl import threadpool_limits

from benchmarks.footage import Studio
from benchmarks.harness import truth_of
from processors.video.frames import Frame
from processors.video.reading import open_clip
from processors.video.shots import ShotFinder
from tests.support.clips import RATE, write_clip

# PySceneDetect decodes on every core.
CORES = len(os.sched_getaffinity(0))
TOLERANCE = 3
SHOTS_A_FILM = 50
# Thresholds were set on films of seed 1.
SEED = 2


def keepwell(path, threads=1):
    finder = ShotFinder()
    with open_clip(path, threads) as clip:
        for part in clip.read():
            if isinstance(part, Frame):
                finder.see(part)
        shots = finder.finish(clip.facts().duration)
    return [shot.start for shot in shots[1:]]


def rival(detector):
    return lambda path: [start.seconds for start, _ in detect(str(path), detector())[1:]]


METHODS = {
    "Keepwell, one thread": keepwell,
    "Keepwell, every core": lambda path: keepwell(path, CORES),
    "PySceneDetect, content": rival(ContentDetector),
    "PySceneDetect, adaptive": rival(AdaptiveDetector),
}


def measure(title, clips):
    kinds = Counter(kind for _, _, transitions in clips for *_, kind in transitions)
    print(title, dict(kinds))
    for name, method in METHODS.items():
        hits, reported = Counter(), 0
        cpu, wall = time.process_time(), time.perf_counter()
        for path, rate, transitions in clips:
            found = [round(start * rate) for start in method(path)]
            reported += len(found)
            for first, last, kind in transitions:
                if near := [n for n in found if first - TOLERANCE <= n <= last + TOLERANCE]:
                    found.remove(near[0])
                    hits[kind] += 1
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        score = 2 * hits.total() / (reported + kinds.total())
        print(
            f"  {name}: F {score:.3f}, found {dict(hits)}, false {reported - hits.total()}, "
            f"{wall:.2f} s, {cpu:.2f} s of CPU"
        )


def main(data, films=4):
    threadpool_limits(1)
    labelled = []
    for truth in truth_of(data / "video_shots"):
        transitions = [(a, b, "cut" if a == b else "dissolve") for a, b in truth["transitions"]]
        labelled.append((data / "video_shots" / truth["file"], truth["fps"], transitions))
    for method in METHODS.values():
        method(labelled[0][0])
    measure("video_shots", labelled)
    if films:
        with TemporaryDirectory() as folder:
            studio, assembled = Studio(data, SEED), []
            for number in range(films):
                frames, transitions = studio.film(SHOTS_A_FILM)
                assembled.append(
                    (write_clip(Path(folder, f"{number}.mp4"), frames), RATE, transitions)
                )
            measure("assembled", assembled)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
