"""Clocks, moments and the summary on simulated trips, and occasions on undated albums."""

import argparse
import random
from collections import Counter, defaultdict
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.harness import condense, pair_scores, truth_of
from benchmarks.summaries import judge, rival_picks
from benchmarks.trip import read_scenes, simulate, with_exif
from processors.grouping.partitions import group_by
from schemas.features import Capture
from schemas.keep import Keep
from schemas.names import revision
from schemas.records import Deleted
from schemas.settings.combined import Settings
from streams.condensator.condensator import Condensator
from streams.embedded.home import open_home
from streams.store import views

CLOSE_S = 60
ADDITIONS, TOP = 20, 20


class Trips:
    """One condensed trip, whose photos are given other times so that each is analysed once."""

    def __init__(self, store, settings):
        self._collection = store.collection("trip")
        self._condensator = Condensator(store, settings)
        self._records = {r.source.name: r for r in self._collection.ledger.in_slot("content")}

    def record(self, shot):
        record = self._records[Path(shot.file).name]
        capture = Capture(taken_at=shot.reading, device=shot.camera)
        features = self._collection.pictures.features(record.sha256)
        return record.model_copy(update={"capture": capture, "features": features})

    def send(self, records):
        now = revision(datetime.now(UTC), "trip")
        self._condensator.apply([r.model_copy(update={"revision": now}) for r in records])

    def result(self):
        return views.condensation(self._collection, Keep())

    def vectors(self, items):
        return self._collection.pictures.vectors([item.sha256 for item in items])

    def turnover(self, shot):
        """How many of the top picks change when this photo is added."""
        record = self.record(shot)
        self.send([Deleted(collection="trip", subject=record.subject, revision="")])
        before = self._top()
        self.send([record])
        return len(self._top() - before)

    def _top(self):
        return {pick.item for pick in views.overview(self._collection, Keep(count=TOP)).summary}


def measure(trips, shots, totals):
    result = trips.result()
    by_name = {item.name: item for item in result.items}
    items = [by_name[Path(shot.file).name] for shot in shots]
    rows = {item.id: row for row, item in enumerate(items)}
    for camera, own in group_by(range(len(shots)), lambda row: shots[row].camera).items():
        errors = np.abs([(items[row].taken_at - shots[row].time).total_seconds() for row in own])
        before = np.abs([shots[row].error for row in own])
        totals["cameras"].append((camera, np.median(errors), errors.max() <= CLOSE_S))
        totals["photos close"] += list(errors <= CLOSE_S)
        totals["photos worse"] += list(errors > before + CLOSE_S)
        totals["cameras worse"].append(errors.mean() > before.mean())

    true_moments = group_by(rows, lambda item: shots[rows[item]].moment).values()
    totals["moment F"].append(pair_scores([m.items for m in result.moments], true_moments).f)
    order = [rows[pick.item] for pick in result.summary]
    for name, count in {
        "1 a moment": len(true_moments),
        "3 a moment": 3 * len(true_moments),
    }.items():
        ways = {"Keepwell": [order[:count]]} | rival_picks(shots, trips.vectors(items), count)
        for way, draws in ways.items():
            totals["summary", name, way].append(judge(shots, draws))


def report(totals):
    cameras = totals["cameras"]
    print(f"{len(totals['moment F'])} trips, {len(cameras)} cameras")
    print(f"  median error within {CLOSE_S} s: {sum(e <= CLOSE_S for _, e, _ in cameras)} cameras")
    print(f"  every photo within {CLOSE_S} s: {sum(close for *_, close in cameras)} cameras")
    print("  the others:", dict(Counter(camera for camera, _, close in cameras if not close)))
    print(f"  made worse: {sum(totals['cameras worse'])} cameras")
    close, worse = fmean(totals["photos close"]), fmean(totals["photos worse"])
    print(f"  photos within {CLOSE_S} s: {close:.2%}; made worse: {worse:.2%}")
    print(f"  moments: pair F {fmean(totals['moment F']):.3f}, worst {min(totals['moment F']):.3f}")
    for key, scores in totals.items():
        if key[0] == "summary":
            coverage, repeats = np.mean(scores, axis=0)
            print(f"  {key[1]}, {key[2]}: moments {coverage:.1%}, repeated scenes {repeats:.1%}")
    changes = totals["turnover"]
    print(f"  one more photo changes {fmean(changes):.2f} of the top {TOP}, at most {max(changes)}")


def run_trips(folder, home, seeds):
    scenes, totals = read_scenes(folder), defaultdict(list)
    photos = home / "photos"
    photos.mkdir()
    for shot in simulate(scenes, seeds[0]):
        (photos / Path(shot.file).name).write_bytes(with_exif(folder / shot.file, shot))
    condense([photos], home, "trip")
    settings = Settings(home=home)
    with open_home(settings) as store:
        trips = Trips(store, settings)
        for seed in seeds:
            shots = simulate(scenes, seed)
            if seed != seeds[0]:
                trips.send(map(trips.record, shots))
            measure(trips, shots, totals)
        totals["turnover"] = [trips.turnover(s) for s in random.Random(0).sample(shots, ADDITIONS)]
    report(totals)


def run_albums(folder, home):
    truth = truth_of(folder)
    albums = {Path(row["file"]).name: row["album"] for row in truth}
    result = condense([folder / "files"], home, "albums")
    occasions = {moment["id"]: moment["occasion"] for moment in result["moments"]}
    found = [occasions[item["moment"]] for item in result["items"]]
    score = normalized_mutual_info_score([albums[item["name"]] for item in result["items"]], found)
    print(f"{len(set(albums.values()))} albums, {len(set(found))} occasions: NMI {score:.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds holidays/ and albums/")
    parser.add_argument("--trips", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1000)
    arguments = parser.parse_args()
    with TemporaryDirectory() as home:
        seeds = range(arguments.seed, arguments.seed + arguments.trips)
        run_trips(arguments.data / "holidays", Path(home), seeds)
        run_albums(arguments.data / "albums", Path(home))


if __name__ == "__main__":
    main()
