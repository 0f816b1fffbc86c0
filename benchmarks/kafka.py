"""A folder through Kafka beside `keepwell condense`: cost, latency, scaling and agreement."""

import argparse
import os
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from PIL import Image, ImageOps

from benchmarks.harness import children_cpu
from deploy.broker import Broker
from schemas.settings.combined import Settings
from tests.support.commands import Keepwell, wait_until
from tests.support.kafka import Subscriber, event, produce
from tests.support.parity import batch_of, both_sides

PATIENCE_S = 6 * 3600
QUIET_S = 0.2
WARM_UP_PHOTOS = 6


def clocks(*workers):
    """Wall time, and the CPU time of each worker with its analysis processes."""
    trees = [[root, *root.children(True)] for root in (psutil.Process(w.pid) for w in workers)]
    used = [sum(sum(each.cpu_times()[:2]) for each in tree) for tree in trees]
    return np.array([time.monotonic(), *used])


def stop(*workers):
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.wait()


def write_mirrored(photos, folder):
    """Pictures that no worker has in its cache."""
    folder.mkdir()
    for number, photo in enumerate(photos):
        ImageOps.mirror(Image.open(photo).convert("RGB")).save(folder / f"{number}.jpg", quality=90)
    return folder


def embedded(service, folder, collection):
    before = np.array([time.monotonic(), children_cpu()])
    result = service.json("condense", folder, "--collection", collection)
    return result, [time.monotonic(), children_cpu()] - before


def send_batch(service, seen, local, folder):
    produce(service, batch_of(local, folder, "all"))
    key = f"{local['collection']}/batch/all"
    wait_until(lambda: key in seen.first_seen, key, PATIENCE_S)


def latencies(service, seen, folder):
    """One photo at a time, into the full collection, until its event is read."""
    for photo in sorted(folder.iterdir()):
        time.sleep(QUIET_S)
        item = f"late-{photo.stem}"
        sent = event("item.published", collection="photos", item=item, uri=photo.as_uri())
        start, key = time.monotonic(), f"photos/item/{item}"
        produce(service, [sent])
        yield wait_until(lambda key=key: seen.first_seen.get(key), key) - start


def compare(service, folder, few, late):
    # Builds the graphs, so that no timing includes that.
    service("doctor", broker=None)
    few_local, start_up = embedded(service, few, "few")
    local, whole = embedded(service, folder, "photos")

    launched = np.array([time.monotonic(), 0])
    worker = service.start("worker").wait_for("Ready")
    with Subscriber(service) as seen:
        send_batch(service, seen, few_local, few)
        warm = clocks(worker)
        send_batch(service, seen, local, folder)
        done = clocks(worker)
        state = {key: data for key, data in seen.state.items() if key.startswith("photos/")}
        waits = list(latencies(service, seen, late))
    stop(worker)

    photos, extra = len(local["items"]), len(few_local["items"])
    rows = {
        "Running": ((whole - start_up) / (photos - extra), (done - warm) / photos),
        "With start-up": (whole / photos, (done - launched) / (photos + extra)),
    }
    print(f"{photos:,} photos. In ms a photo; the broker's CPU time is not counted.")
    print(
        f"{'':15}{'condense: wall, CPU':>22}{'Kafka: wall, CPU':>22}{'throughput: wall, CPU':>24}"
    )
    for name, (plain, brokered) in rows.items():
        times = "".join(f"{1e3 * wall:15.1f}{1e3 * cpu:7.1f}" for wall, cpu in (plain, brokered))
        print(f"{name:15}{times}{plain[0] / brokered[0]:17.0%}{plain[1] / brokered[1]:7.0%}")
    median, tail = np.percentile(waits, [50, 95])
    print(f"Publish to event: median {median:.2f} s, p95 {tail:.2f} s, of {len(waits)}")
    parts = both_sides(local, state).items()
    differences = [difference(name, *sides) for name, sides in parts if sides[0] != sides[1]]
    print(*differences or ["The results are identical."], sep="\n")


def difference(name, printed, held):
    pairs = [(a, b) for a, b in zip(printed, held, strict=False) if isinstance(a, dict)]
    fields = {key for a, b in pairs if a.get("id") == b.get("id") for key in a if a[key] != b[key]}
    same = sum(each in held for each in printed)
    return f"{name}: {same} of {len(printed)} agree; the rest differ in {sorted(fields) or 'id'}"


def scaled(service, folder, few, cores):
    """Each extractor has a core to itself, apart from the broker and the condensator."""
    # Its reader takes a second to load, once, in whichever extractor meets a sign.
    service.settings["text_in_pictures"] = False
    workers = [service.start("worker", "--role", "condense").wait_for("Ready")]
    workers += [
        service.start("worker", "--role", "extract", launcher=("taskset", "-c", str(core)))
        for core in cores
    ]
    for worker in workers:
        worker.wait_for("Ready")
    service("publish", few, "--collection", "few", "--wait")
    with Subscriber(service) as seen:
        publisher = service.start("publish", folder, "--collection", "photos")
        before = clocks(*workers)
        wait_until(lambda: any(k.startswith("photos/batch/") for k in seen.state), "", PATIENCE_S)
        wall, condensator, *extractors = clocks(*workers) - before
    assert publisher.wait() == 0, publisher.output
    stop(*workers)
    each = " and ".join(f"{cpu:.1f}" for cpu in extractors)
    print(
        f"{len(cores)} extracting: wall {wall:.1f} s; CPU {each} s, condensing {condensator:.1f} s"
    )
    return np.array([wall, max(extractors)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder of photos")
    parser.add_argument("--samples", type=int, default=40, help="for the latency")
    arguments = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        (root := scratch / "root").mkdir()
        folder = shutil.copytree(arguments.data, root / "photos")
        photos = sorted(folder.rglob("*.jpg"))
        few = write_mirrored(photos[-WARM_UP_PHOTOS:], root / "few")
        late = write_mirrored(photos[: arguments.samples], root / "late")
        given = {"cache": Settings().cache, "allow_root": root}
        given["models"] = os.environ.get("KEEPWELL_MODELS")
        with Broker(scratch / "kafka") as broker, Keepwell(scratch / "home", **given) as service:

            def with_new_topics():
                service.use_broker(broker.address)
                service.settings["partitions"] = Settings().partitions
                return service

            compare(with_new_topics(), folder, few, late)
            one, two = (scaled(with_new_topics(), folder, few, cores[:n]) for n in (1, 2))
    wall, cpu = one / two
    print(f"Two extractors against one: {cpu:.2f} by the busier one's CPU time, {wall:.2f} by wall")


if __name__ == "__main__":
    main()
