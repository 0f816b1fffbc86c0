"""Time text queries on a warm server with a small and a large simulated collection.

The vectors are made up. Captions, abstracts and queries are real, and no query is sent twice.
"""

import argparse
import hashlib
import time
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.harness import lines, truth_of
from benchmarks.http_api import cpu_of
from processors.models.catalog import DOCUMENT_MODEL, DOCUMENT_SIZE
from schemas.features import Embedding
from schemas.names import Metadata
from schemas.settings.extraction import ExtractionSettings
from streams.condensator.admission import Admission
from streams.condensator.indexing import index_words
from streams.store.store import Store
from tests.support.commands import Keepwell
from tests.support.records import document, photo
from tests.support.serving import Server

SMALL, BATCH = 1000, 2000
QUERIES = 30


def simulated(data, size):
    """One item in five is a document, and one in five a photo with a caption."""
    captions = [row["captions"][-1] for row in truth_of(data / "flickr8k")]
    texts = [row["text"] for row in lines(data / "cranfield/docs.jsonl") if row["text"].strip()]
    abstracts, rng = [document("", text) for text in texts[: size // 5]], np.random.default_rng(0)
    for n in range(size):
        if n % 5:
            said = {"en": captions[n // 5 % len(captions)]} if n % 5 == 1 else {}
            yield photo(f"p{n}", minute=n).model_copy(update={"metadata": Metadata(captions=said)})
            continue
        record, vector = abstracts[n // 5 % len(abstracts)], rng.normal(size=DOCUMENT_SIZE)
        unit = (vector / np.linalg.norm(vector)).astype("<f2").tobytes()
        embedding = Embedding(model=DOCUMENT_MODEL, vector=unit)
        yield record.model_copy(
            update={
                "subject": f"d{n}",
                "sha256": hashlib.sha256(unit).hexdigest(),
                "features": record.features.model_copy(update={"embedding": embedding}),
            }
        )


def fill(home, name, records):
    """Stores and indexes them, and leaves out the grouping, which search only reads."""
    with Store(home / "collections.db") as store, store.writing():
        if store.find(name):
            return
        collection = store.ensure(name)
        while batch := list(islice(records, BATCH)):
            index_words(collection, Admission(collection, store.outbox).admit(batch))
        collection.changes.note("collection")


def measure(server, name, queries):
    """CPU time is of all threads. On a busy machine it is the figure to go by."""

    def seconds(query):
        began, used = time.perf_counter(), cpu_of(server)
        server.read(f"{name}/search", query=query)
        return time.perf_counter() - began, cpu_of(server) - used

    first = seconds(f"a first search of {name}")
    median, slow = np.percentile([seconds(query) for query in queries], [50, 95], axis=0)
    for label, (wall, cpu) in {"first": first, "median": median, "95th percentile": slow}.items():
        print(f"{name} items, {label}: {1000 * wall:.0f} ms, {1000 * cpu:.0f} ms of CPU")
    return slow[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--home", type=Path, required=True, help="keeps the simulated collections")
    parser.add_argument("--items", type=int, default=100_000)
    options = parser.parse_args()
    for size in SMALL, options.items:
        fill(options.home, str(size), simulated(options.data, size))
    captions = [row["captions"][0] for row in truth_of(options.data / "flickr8k")]
    questions = [row["query"] for row in truth_of(options.data / "cranfield")]
    queries = [query for pair in zip(captions, questions, strict=False) for query in pair]
    with Keepwell(options.home, cache=ExtractionSettings().cache) as keepwell:
        server = Server(keepwell)
        few = measure(server, str(SMALL), queries[: 2 * QUERIES])
        many = measure(server, str(options.items), queries[2 * QUERIES : 4 * QUERIES])
    print(f"The larger takes {many / few:.2f}x as long at the 95th percentile.")


if __name__ == "__main__":
    main()
