"""A collection of any size for searches to be timed on. It is stored and indexed, but not grouped.

A fifth are documents with real abstracts, a fifth photos with real captions, and half the photos
have a face. The first 5,000 items are repeated with new, made-up vectors. Past 100,000, the
contents repeat too: that spares the disk, and a search holds and scores each item all the same.
"""

import hashlib
import sqlite3
import zlib
from contextlib import closing

import numpy as np
from PIL import Image

from benchmarks.harness import lines, truth_of
from processors.faces.sightings import sightings_of
from processors.matching.local_features import describe
from processors.models.catalog import DOCUMENT_MODEL, DOCUMENT_SIZE
from processors.photos.thumbnail import make_thumbnail
from schemas.features import Embedding
from schemas.names import Metadata
from streams.condensator.admission import Admission
from streams.condensator.indexing import index_words
from streams.store.store import Store
from tests.support.records import document, photo

NAME, FIRST, DISTINCT, PEOPLE, REAL_PHOTOS = "c", 5000, 100_000, 500, 100


def holiday_photos(data):
    return sorted((data / "holidays/files").iterdir())[:REAL_PHOTOS]


def fill(home, data, size):
    with Store(home / "collections.db") as store, store.writing():
        collection, records = store.ensure(NAME), list(_first(data, min(size, FIRST)))
        index_words(collection, Admission(collection, store.outbox).admit(records))
        for record in (one for one in records if one.subject.startswith("p")):
            faces = sightings_of(record.features.faces, record.sha256, record.sha256, None)
            collection.sightings.save(faces)
        collection.changes.note("collection")
    with closing(sqlite3.connect(home / "collections.db")) as db:
        db.execute("PRAGMA cache_size = -500000")
        db.execute("PRAGMA journal_mode = OFF")
        with db:
            _repeat(db, size // FIRST)
        db.execute("PRAGMA journal_mode = WAL")


def _first(data, size):
    """These photos are each other's nearest, and have real keypoints."""
    captions = [row["captions"][-1] for row in truth_of(data / "flickr8k")]
    texts = [row["text"] for row in lines(data / "cranfield/docs.jsonl") if row["text"].strip()]
    images = (Image.open(file).convert("RGB") for file in holiday_photos(data))
    real = [{"local": describe(each), "thumbnail": make_thumbnail(each)} for each in images]
    for n in range(size):
        if n % 5:
            faces = [] if n % 2 else [f"person{n % PEOPLE}"]
            said = {"en": captions[n // 5 % len(captions)]} if n % 5 == 1 else {}
            record, own = photo(f"p{n}", minute=n, subject="near", faces=faces), real[n % len(real)]
            record = record.model_copy(update={"metadata": Metadata(captions=said)})
        else:
            record = document(f"d{n}", texts[n // 5])
            vector = record.features.embedding.vector[: 2 * DOCUMENT_SIZE]
            own = {"embedding": Embedding(model=DOCUMENT_MODEL, vector=vector), "thumbnail": b""}
        yield record.model_copy(update={"features": record.features.model_copy(update=own)})


def _repeat(db, turns):
    rng = np.random.default_rng(0)

    def new_vector(old):
        values = rng.standard_normal(len(old) // 2, np.float32)
        return (values / np.linalg.norm(values)).astype("<f2").tobytes()

    def new_checksum(old, turn):
        content = turn % (DISTINCT // FIRST - 1)
        return hashlib.sha256(f"{old}{content}".encode()).hexdigest()

    db.create_function("new_vector", 1, new_vector)
    db.create_function("new_checksum", 2, new_checksum)
    db.create_function("inflated", 1, lambda terms: zlib.decompress(terms).decode())
    [last_text] = db.execute("SELECT max(number) FROM texts").fetchone()
    checksum, numbered = "new_checksum(sha256, :turn)", {"number": "NULL"}
    content = numbered | {"sha256": checksum, "vector": "new_vector(vector)"}
    picture = "new_checksum(picture, :turn)"
    face = numbered | {"key": f"{picture} || ':0'", "picture": picture, "photo": picture}
    contents = {"pictures": content, "documents": content, "faces": face}
    text = {"number": f"number + :turn * {last_text}", "item": "item || '-' || :turn"}
    items = {
        "items": {"id": "id || '-' || :turn", "sha256": checksum},
        "ledger": {"subject": "subject || '-' || :turn"},
        "texts": text | {"terms": "x''"},
    }
    for table in contents | items:
        # A search reads the records of documents only.
        only = "WHERE subject LIKE 'd%'" if table == "ledger" else ""
        db.execute(f"CREATE TEMP TABLE first_{table} AS SELECT * FROM {table} {only}")
    words = f"SELECT {text['number']}, inflated(terms) FROM first_texts"
    for turn in range(1, turns):
        for table, new in (contents | items if turn * FIRST < DISTINCT else items).items():
            names = [column[1] for column in db.execute(f"PRAGMA table_info({table})")]
            columns = ", ".join(new.get(name, f'"{name}"') for name in names)
            db.execute(f"INSERT INTO {table} SELECT {columns} FROM first_{table}", {"turn": turn})
        db.execute(f"INSERT INTO words (rowid, terms) {words}", {"turn": turn})
