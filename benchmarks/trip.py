"""A simulated trip: real photos of real scenes, with invented cameras, clocks and times."""

import io
import random
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

from PIL import ExifTags, Image

from benchmarks.harness import truth_of

START = datetime(2024, 7, 3, 9)
HOUR, DAY = 3600, 86400
REVISITED_SHARE = 0.12
# What each clock is ahead by, before and after the middle of the trip.
ERRORS = {
    "Phone A": (0, 0),
    "Phone B": (0, 0),
    "Compact": (437, 437),
    "Old phone": (-HOUR - 14, -HOUR - 14),
    "Reflex": (DAY + 2 * HOUR + 655, DAY + 2 * HOUR + 655),
    "Action": (-3 * 365 * DAY - 5000, -3 * 365 * DAY - 5000),
    "Changed": (-2 * HOUR - 200, 95),
}


@dataclass
class Shot:
    file: str
    camera: str
    scene: str
    moment: int
    time: datetime
    error: int = 0

    @property
    def reading(self):
        return self.time + timedelta(seconds=self.error)


def read_scenes(folder):
    scenes = defaultdict(list)
    for row in truth_of(folder):
        scenes[row["group"]].append(row["file"])
    return scenes


def simulate(scenes, seed):
    rng = random.Random(seed)
    moments = _programme(scenes, rng)
    shots, time = [], START
    for number, stops in enumerate(moments):
        present = rng.sample(sorted(ERRORS), rng.randint(3, 5))
        pace = rng.choice([40, 90, 180])
        for scene, files in stops:
            for file in files:
                shots.append(Shot(file, rng.choice(present), scene, number, time))
                time += timedelta(seconds=rng.randint(2, 35))
            time += timedelta(seconds=round(rng.uniform(0.3, 1.7) * pace))
        time += timedelta(seconds=round(rng.uniform(0.5, 3) * HOUR))
        if time.hour >= 21 or time.hour < 8:
            time += timedelta(hours=11)
    for shot in shots:
        shot.error = ERRORS[shot.camera][shot.moment >= len(moments) // 2]
    return shots


def _programme(scenes, rng):
    """Each moment's scenes. Some come again: alone, and one moment's in the same order."""
    stops = [(scene, rng.sample(files, len(files))) for scene, files in sorted(scenes.items())]
    rng.shuffle(stops)
    moments = []
    while stops:
        size = rng.randint(3, 9)
        moments.append(stops[:size])
        stops = stops[size:]

    def second_visit(stop):
        scene, files = stop
        return scene, [files.pop() for _ in range(len(files) // 2)]

    again = [second_visit(stop) for stop in moments[1]]
    for stop in [stop for moment in moments for stop in moment if len(stop[1]) > 1]:
        if rng.random() < REVISITED_SHARE:
            rng.choice(moments).append(second_visit(stop))
    moments.insert(-1, again)
    return moments


def with_exif(original, shot):
    exif = Image.Exif()
    exif[ExifTags.Base.Model] = shot.camera
    times = exif.get_ifd(ExifTags.IFD.Exif)
    times[ExifTags.Base.DateTimeOriginal] = f"{shot.reading:%Y:%m:%d %H:%M:%S}"
    saved = io.BytesIO()
    Image.open(original).save(saved, "JPEG", exif=exif, quality="keep")
    return saved.getvalue()
