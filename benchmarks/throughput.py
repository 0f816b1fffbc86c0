"""Photos a second and peak memory of the whole `condense` command, beside the usual libraries."""

import argparse
import os
import random
import shutil
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
from PIL import Image

from benchmarks.harness import KEEPWELL, children_cpu
from processors.faces.catalog import YUNET_FILE, YUNET_REEXPORT
from schemas.settings.service import usable_cores

WIDTH, HEIGHT, ACROSS = 4032, 3024, 3
TILE_SETS = "coco", "flickr8k", "caltech101"
DATA_HELP = f"holds fullsize/, {'/, '.join(TILE_SETS)}/"
SAME_ANALYSES = "--no-people", "--no-text-in-pictures"


class Cost(NamedTuple):
    wall: float
    cpu: float
    main_cpu: float
    largest: int
    """The peak resident bytes of one process."""
    together: int


def write_mosaics(data, folder, count):
    """Camera-size JPEGs that share no picture. Grain makes them as slow to decode as real ones."""
    pictures = sorted(path for name in TILE_SETS for path in (data / name / "files").iterdir())
    unused = iter(random.Random(0).sample(pictures, count * ACROSS**2))
    grain = Image.effect_noise((WIDTH, HEIGHT), 64).convert("RGB")
    tile = WIDTH // ACROSS, HEIGHT // ACROSS
    for number in range(count):
        mosaic = Image.new("RGB", (WIDTH, HEIGHT))
        for place, picture in enumerate(islice(unused, ACROSS**2)):
            row, column = divmod(place, ACROSS)
            mosaic.paste(Image.open(picture).resize(tile), (column * tile[0], row * tile[1]))
        Image.blend(mosaic, grain, 0.06).save(folder / f"mosaic{number}.jpg", quality=90)


def watch(command, scratch):
    # Both sides keep their compiled modules, however they were installed.
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    environment["PYTHONPYCACHEPREFIX"] = str(scratch / "bytecode")
    with TemporaryDirectory() as home, (scratch / "log").open("w+") as log:
        environment["KEEPWELL_HOME"] = home
        start, cpu, main_cpu, largest, together = time.perf_counter(), children_cpu(), 0, 0, 0
        process = psutil.Popen(command, env=environment, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                main_cpu = sum(process.cpu_times()[:2])
                sizes = [each.memory_info().rss for each in (process, *process.children(True))]
                largest, together = max(largest, *sizes), max(together, sum(sizes))
                process.wait(0.2)
        cost = Cost(time.perf_counter() - start, children_cpu() - cpu, main_cpu, largest, together)
        log.seek(0)
        output = log.read()
    assert process.returncode == 0 and "Cannot download" not in output, output
    return cost


def report(costs, photos):
    ours = costs["Keepwell, same analyses"]
    print(f"{'':30}photos/s  wall s   CPU s  GB: process, all  Against the first: wall, CPU")
    for label, cost in costs.items():
        print(
            f"{label:30}{photos / cost.wall:8.2f}{cost.wall:8.1f}{cost.cpu:8.1f}"
            f"{cost.largest / 1e9:13.2f}{cost.together / 1e9:5.1f}"
            f"{cost.wall / ours.wall:25.2f}{cost.cpu / ours.cpu:5.2f}"
        )
    shares = {
        "analysis processes": ours.cpu - ours.main_cpu,
        "main process": ours.main_cpu,
        "not used by Keepwell": usable_cores() * ours.wall - ours.cpu,
    }
    print("Core time a photo, with the same analyses")
    for label, seconds in shares.items():
        print(f"  {label:28}{1000 * seconds / photos:6.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help=DATA_HELP)
    parser.add_argument("--photos", type=int, default=120, help="the rest are mosaics")
    parser.add_argument("--usual", type=Path, help="a Python that can run usual_stack.py")
    arguments = parser.parse_args()
    models = Path(os.environ.get("KEEPWELL_MODELS", ""))
    names = YUNET_FILE.name, YUNET_REEXPORT
    if not (yunet := next((models / name for name in names if (models / name).is_file()), None)):
        parser.error(f"Set KEEPWELL_MODELS to a folder that holds {YUNET_FILE.name}.")
    commands = {
        "Keepwell, same analyses": [KEEPWELL, "condense", *SAME_ANALYSES],
        "Keepwell, defaults": [KEEPWELL, "condense"],
    }
    if arguments.usual:
        usual = [arguments.usual, Path(__file__).with_name("usual_stack.py"), "--yunet", yunet]
        commands |= {"Usual stack": usual, "Usual stack, reduced decode": [*usual, "--draft"]}

    with TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        folder = shutil.copytree(arguments.data / "fullsize" / "files", scratch / "photos")
        real = len(list(folder.iterdir()))
        # Builds the graphs and compiles the modules, so that no timing includes that.
        (few := scratch / "few").mkdir()
        write_mosaics(arguments.data, few, 2)
        shutil.copy(min(folder.iterdir()), few)
        for label in commands.keys() & {"Keepwell, defaults", "Usual stack"}:
            watch([*commands[label], few], scratch)
        write_mosaics(arguments.data, folder, arguments.photos - real)
        costs = {label: watch([*command, folder], scratch) for label, command in commands.items()}
    print(f"{real} camera photos and {arguments.photos - real} mosaics, on {usable_cores()} cores")
    report(costs, arguments.photos)


if __name__ == "__main__":
    main()
