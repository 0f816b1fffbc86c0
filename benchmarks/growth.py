"""What the condensator spends on an item as a collection grows, with simulated records.

Each batch is applied, and the summary that `collection.condensed` carries is read after it.
"""

import argparse
import gc
import json
import resource
import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import cv2
import faiss
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.harness import condense
from benchmarks.lifetime import POOL_SETS, Lifetime
from processors.grouping.neighbours import SEGMENT
from schemas.features import Capture
from schemas.keep import Keep
from schemas.results import Copies
from schemas.settings.combined import Settings
from schemas.states import MAX_MEMBERS
from streams.condensator.condensator import Condensator
from streams.embedded.runner import SAVE_AT_MOST
from streams.store import views
from streams.store.store import Store

NAME = "life"
SIZES, FILLING_BATCH = (10_000, 30_000, 100_000, 1_000_000), 2000
FILLING = Settings(neighbours=1, min_similarity=1)
FILLING_FACES = 8
QUERIES, NEAREST = 500, 16
# Each real photo's keypoints and thumbnail are stored once, under the fingerprint that ends them.
SHARE_FEATURES = """
DROP TABLE features;
CREATE TABLE shared (fingerprint BLOB PRIMARY KEY, local, thumbnail);
CREATE TABLE sharing (picture INTEGER PRIMARY KEY, fingerprint);
CREATE VIEW features AS
    SELECT picture, local, thumbnail FROM sharing JOIN shared USING (fingerprint);
CREATE TRIGGER share INSTEAD OF INSERT ON features BEGIN
    INSERT OR IGNORE INTO shared VALUES (substr(new.local, -8), new.local, new.thumbnail);
    INSERT INTO sharing VALUES (new.picture, substr(new.local, -8));
END;
CREATE TRIGGER unshare INSTEAD OF DELETE ON features BEGIN
    DELETE FROM sharing WHERE picture = old.picture;
END;
"""


@dataclass
class Cost:
    items: int = 0
    cpu: float = 0
    wall: float = 0
    longest: float = 0

    def __str__(self):
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        return (
            f"{1000 * self.cpu / self.items:.2f} ms of CPU an item, {self.items / self.wall:.0f} a "
            f"second, longest batch {self.longest:.1f} s, peak {peak:.2f} GB"
        )


def apply(condensator, records, at_a_time=SAVE_AT_MOST):
    cost, records = Cost(), iter(records)
    while batch := list(islice(records, at_a_time)):
        cpu, wall = time.process_time(), time.perf_counter()
        condensator.apply(batch)
        with condensator.store.reading():
            for name in {record.collection for record in batch}:
                views.overview(condensator.store.collection(name), Keep(count=MAX_MEMBERS))
        wall = time.perf_counter() - wall
        cost.items, cost.cpu = cost.items + len(batch), cost.cpu + time.process_time() - cpu
        cost.wall, cost.longest = cost.wall + wall, max(cost.longest, wall)
    return cost


def recall(index, pictures):
    """Of the nearest other pictures, for a sample of the stored ones, against exact search."""
    sample = np.random.default_rng(0).choice(pictures.embedded_numbers(), QUERIES, replace=False)
    queries = pictures.vectors(list(pictures.checksums(sample.tolist()).values()))
    exact = faiss.ResultHeap(QUERIES, NEAREST + 1, keep_max=True)
    for numbers, vectors in pictures.embedded_after(0):
        cosines, rows = faiss.knn(queries, vectors, NEAREST + 1, faiss.METRIC_INNER_PRODUCT)
        exact.add_result(cosines, np.array(numbers)[rows])
    exact.finalize()
    found = index.search(queries, NEAREST + 1)
    return np.mean([n in row for true, row in zip(exact.I, found, strict=True) for n in true[1:]])


def full(lifetime, pool, _):
    with TemporaryDirectory() as folder, Store(Path(folder, "store")) as store:
        records = islice(lifetime.records(NAME), 10_000)
        print(f"10,000 full records: {apply(Condensator(store, Settings()), records)}")
        print(f"  {store.collection(NAME).totals}")
    real = [
        record.model_copy(update={"features": pool.features(record.sha256)})
        for record in pool.ledger.in_slot("content")
    ]
    with TemporaryDirectory() as folder, Store(Path(folder, "store")) as store:
        print(f"The {len(real):,} real ones: {apply(Condensator(store, Settings()), real)}")


def small(lifetime, *_):
    """Five photos for each collection in turn, and then five more, when its index has gone."""
    records = lifetime.records(NAME)
    with TemporaryDirectory() as folder, Store(Path(folder, "store")) as store:
        condensator = Condensator(store, Settings())
        for visit in "First", "Second":
            for first in range(0, 10_000, 2500):
                dealt = (
                    record.model_copy(update={"collection": f"c{number}"})
                    for number in range(first, first + 2500)
                    for record in islice(records, 5)
                )
                print(
                    f"{visit} visit, to {first + 2500:,}: {apply(condensator, dealt)}", flush=True
                )


def copies(lifetime, *_):
    """One picture in 5,000 files that differ in their bytes, so that each has to be compared."""
    records = lifetime.records(NAME)
    features = next(records).features
    same = (record.model_copy(update={"features": features}) for record in records)
    with TemporaryDirectory() as folder, Store(Path(folder, "store")) as store:
        condensator = Condensator(store, Settings())
        for count in range(1000, 5001, 1000):
            print(f"To {count:,}: {apply(condensator, islice(same, 1000))}", flush=True)
        print([group.count for group in store.collection(NAME).groups.page(Copies)], "in a group")


def undated(lifetime, *_):
    """With no times, moments and occasions go by looks alone."""
    records = (each.model_copy(update={"capture": Capture()}) for each in lifetime.records(NAME))
    with TemporaryDirectory() as folder, Store(Path(folder, "store")) as store:
        condensator = Condensator(store, Settings())
        for count in range(5000, 30_001, 5000):
            print(f"To {count:,}: {apply(condensator, islice(records, 5000))}", flush=True)
        print(f"  {store.collection(NAME).totals}")


def million(lifetime, _, folder):
    """Goes on where an earlier run stopped.

    What leads up to each size is measured. The rest is filled in large batches, with no geometry
    and with few faces to speak for a person.
    """
    path, figures = folder / "million" / "collections.db", folder / "cost.json"
    if not path.exists():
        Store(path).close()
        with closing(sqlite3.connect(path)) as db:
            db.executescript(SHARE_FEATURES)
    costs = json.loads(figures.read_text()) if figures.exists() else {}
    with Store(path) as store:
        collection, settings = store.ensure(NAME), Settings()
        condensator, filler = Condensator(store, settings), Condensator(store, FILLING)
        filler.indexes = condensator.indexes
        records = lifetime.records(NAME, collection.latest_revision)
        print(f"Starting: {apply(condensator, islice(records, 1))}", flush=True)
        lookalikes = condensator.indexes.of(NAME).lookalikes
        for size in [size for size in SIZES if size > collection.totals.items] or SIZES[-1:]:
            # Long enough for the index to seal a segment.
            measured, lookalikes.count = min(size // 2, SEGMENT), FILLING.neighbours
            while (missing := size - measured - collection.totals.items) > 0:
                with patch("processors.faces.neighbourhood.SAMPLE", FILLING_FACES):
                    cost = apply(filler, islice(records, min(missing, 20_000)), FILLING_BATCH)
                print(f"  filled to {collection.totals.items:,}: {cost}", flush=True)
            lookalikes.count = settings.neighbours
            cost = apply(condensator, islice(records, measured))
            found = recall(lookalikes.index, collection.pictures)
            print(f"At {size:,}: {cost}, recall {found:.3f}", flush=True)
            costs[str(size)] = 1000 * cost.cpu / cost.items
            figures.write_text(json.dumps(costs))
        print(collection.totals)
    plot(costs, folder / "growth.png")


def plot(costs, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.2), layout="constrained")
    axes, sizes, first = figure.subplots(), list(map(int, costs)), next(iter(costs.values()))
    axes.semilogx(sizes, list(costs.values()), marker="o", label="Measured")
    axes.axhline(2 * first, linestyle="--", color="grey", label="Twice the cost at 10,000")
    axes.set(xlabel="Items in the collection", ylabel="CPU ms an item", ylim=(0, 2.6 * first))
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=110)


def main():
    runs = {run.__name__: run for run in (full, million, small, copies, undated)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", choices=runs)
    parser.add_argument("--data", type=Path, required=True, help=f"holds {', '.join(POOL_SETS)}")
    parser.add_argument("--folder", type=Path, required=True, help="keeps the pool and the million")
    arguments = parser.parse_args()
    # As the command does.
    gc.set_threshold(50_000, 20)
    threadpool_limits(1)
    cv2.setNumThreads(1)
    home = arguments.folder / "pool"
    if not home.exists():
        condense([arguments.data / name / "files" for name in POOL_SETS], home, "pool")
    with Store(home / "collections.db") as store:
        pool = store.collection("pool")
        runs[arguments.run](Lifetime(pool), pool, arguments.folder)


if __name__ == "__main__":
    main()
