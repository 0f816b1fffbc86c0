"""Time each kind of search on a warm server, with simulated collections of several sizes."""

import argparse
import shutil
import time
from base64 import b64encode
from pathlib import Path

import numpy as np
import psutil

from benchmarks.harness import cpu_of, truth_of
from benchmarks.searchable import NAME, fill, holiday_photos
from schemas.settings.extraction import ExtractionSettings
from tests.support.commands import Keepwell
from tests.support.serving import Server

QUERIES, REPEATS = 60, 5
BY = {"author": "benchmark"}


def searches(server, data):
    """By title: how often, and what to do with each number. No query is sent twice."""
    captions = [row["captions"][0] for row in truth_of(data / "flickr8k")]
    questions = [row["query"] for row in truth_of(data / "cranfield")]
    queries = [query for pair in zip(captions, questions, strict=False) for query in pair]
    files = [b64encode(file.read_bytes()).decode() for file in holiday_photos(data)]
    one, ten = [{"item": "p2"}], [{"item": f"p{5 * n + 2}"} for n in range(10)]

    def ask(**request):
        return server.post(f"{NAME}/search", json=request).raise_for_status().json()

    def label(number):
        item = f"p{5 * number + 1}"
        said = {"concept": "gondola", "item": item, "present": True, **BY}
        server.post(f"{NAME}/labels", json=said).raise_for_status()
        assert item in [hit["item"] for hit in ask(query="concept:gondola", limit=1000)["results"]]

    return {
        "words": (QUERIES, lambda n: ask(query=queries[n])),
        "no query": (REPEATS, lambda _: ask()),
        "by looks": (REPEATS, lambda _: ask(like=one)),
        "by looks of a new file": (REPEATS, lambda n: ask(like=[{"content": files[n]}])),
        "by object": (2, lambda _: ask(like=one, by="object")),
        "by face": (REPEATS, lambda _: ask(like=one, by="face")),
        "by kind, ten examples": (REPEATS, lambda _: ask(like=ten, by="kind")),
        "a label, and its search": (REPEATS, label),
    }


def measure(server, data):
    def milliseconds(search, number):
        began, used = time.perf_counter(), cpu_of(server)
        search(number)
        return 1000 * (time.perf_counter() - began), 1000 * (cpu_of(server) - used)

    server.timeout = None  # The first search loads the whole collection.
    server.put(f"{NAME}/concepts/gondola", json=BY).raise_for_status()
    for title, (repeats, search) in searches(server, data).items():
        first, *rest = (milliseconds(search, number) for number in range(repeats + 1))
        times = first, *np.percentile(rest, [50, 95], axis=0)
        cells = (f"{wall:,.0f} ({cpu:,.0f})" for wall, cpu in times)
        memory = psutil.Process(server.process.pid).memory_info()
        own = f"{(memory.rss - memory.shared) / 1e6:,.0f}"
        print(f"{title:<24}" + "".join(f"{cell:>18}" for cell in (*cells, own)), flush=True)
    server.delete(f"{NAME}/concepts/gondola").raise_for_status()
    peak = Path(f"/proc/{server.process.pid}/status").read_text().partition("VmHWM:")[2].split()[0]
    print(f"At most {int(peak) * 1024 / 1e6:,.0f} MB, with the mapped models and libraries.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--scratch", type=Path, required=True, help="keeps the collections")
    parser.add_argument("--items", type=int, nargs="+", default=[1000, 100_000, 1_000_000])
    options = parser.parse_args()
    for size in options.items:
        home, unfinished = options.scratch / str(size), options.scratch / "unfinished"
        if not home.exists():
            shutil.rmtree(unfinished, ignore_errors=True)
            fill(unfinished, options.data, size)
            unfinished.rename(home)
        headings = "first", "median", "95th percentile", "server's own MB"
        print(f"\n{f'{size:,} items: ms (CPU)':<24}" + "".join(f"{one:>18}" for one in headings))
        with Keepwell(home, cache=ExtractionSettings().cache) as keepwell:
            measure(Server(keepwell), options.data)


if __name__ == "__main__":
    main()
