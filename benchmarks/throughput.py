"""Photos a second and peak memory of the whole `condense` command, beside the usual libraries."""

import argparse
import os
import random
import subprocess
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from PIL import Image

from benchmarks.harness import KEEPWELL

WIDTH, HEIGHT, ACROSS = 4032, 3024, 3


def write_mosaics(pictures, folder, count):
    """Camera-size JPEGs that share no picture. Grain makes them as slow to decode as real ones."""
    unused = iter(random.Random(0).sample(pictures, count * ACROSS**2))
    grain = Image.effect_noise((WIDTH, HEIGHT), 64).convert("RGB")
    tile = WIDTH // ACROSS, HEIGHT // ACROSS
    for number in range(count):
        mosaic = Image.new("RGB", (WIDTH, HEIGHT))
        for place, picture in enumerate(islice(unused, ACROSS**2)):
            row, column = divmod(place, ACROSS)
            mosaic.paste(Image.open(picture).resize(tile), (column * tile[0], row * tile[1]))
        Image.blend(mosaic, grain, 0.06).save(folder / f"mosaic{number}.jpg", quality=90)


def watch(command, environment):
    """Seconds, and the peak resident bytes of the largest process and of all together."""
    start, largest, together = time.perf_counter(), 0, 0
    process = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            sizes = [each.memory_info().rss for each in (process, *process.children(True))]
            largest, together = max(largest, *sizes), max(together, sum(sizes))
        time.sleep(0.1)
    assert process.returncode == 0, command
    return time.perf_counter() - start, largest, together


def report(label, command, photos):
    with TemporaryDirectory() as home:
        seconds, largest, together = watch(command, os.environ | {"KEEPWELL_HOME": home})
    print(
        f"  {label}: {seconds:.1f} s, {photos / seconds:.2f} photos a second, "
        f"peak {largest / 1e6:.0f} MB a process and {together / 1e6:.0f} MB in all"
    )
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds fullsize/ and coco/")
    parser.add_argument("--photos", type=int, default=120, help="in the larger set")
    parser.add_argument("--usual", type=Path, help="a Python that can run usual_stack.py")
    arguments = parser.parse_args()
    real = arguments.data / "fullsize" / "files"
    with TemporaryDirectory() as temporary:
        larger = Path(temporary)
        for photo in real.iterdir():
            (larger / photo.name).write_bytes(photo.read_bytes())
        pictures = sorted((arguments.data / "coco" / "files").iterdir())
        write_mosaics(pictures, larger, arguments.photos - len(list(real.iterdir())))

        for name, folder in {"fullsize": real, "with mosaics": larger}.items():
            photos = len(list(folder.iterdir()))
            print(f"{name}, {photos} photos")
            condense = [KEEPWELL, "condense", folder]
            report("Keepwell, defaults", condense, photos)
            ours = report("Keepwell, no faces", [*condense, "--no-faces"], photos)
            if arguments.usual:
                usual = [arguments.usual, Path(__file__).with_name("usual_stack.py"), folder]
                print(f"  ratio {report('usual stack, no faces', usual, photos) / ours:.1f}")


if __name__ == "__main__":
    main()
