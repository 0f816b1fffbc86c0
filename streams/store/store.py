"""A store of collections: all of a user's, or those of one journal partition."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Literal, Self

from schemas.clips import ClipLink
from schemas.decisions import FACES
from schemas.documents import DocumentLink
from schemas.errors import NotFoundError
from schemas.matching import Link
from schemas.records import Facts, Features
from schemas.results import Totals
from streams.store.appearances import Appearances
from streams.store.captions import Captions
from streams.store.clips import Clips
from streams.store.database import BUSY_TIMEOUT_S, CACHE_KIB, Table, connect, transaction
from streams.store.documents import Documents
from streams.store.faces import Sightings
from streams.store.groups import Groups
from streams.store.items import Items
from streams.store.layouts import Layouts
from streams.store.ledger import Ledger
from streams.store.lessons import Lessons
from streams.store.links import Links
from streams.store.outbox import Changes, Outbox
from streams.store.outlines import Outlines
from streams.store.pictures import Pictures
from streams.store.rows import Rows
from streams.store.tags import Tags
from streams.store.texts import Texts, purge_words
from streams.store.visits import Visits

StateName = Literal["applied", "published", "topic_offset", "cluster", "anchor"]


class Collection(Table):
    def __init__(self, db: sqlite3.Connection, number: int, name: str) -> None:
        super().__init__(db, number)
        self.name = name
        self.ledger = Ledger(db, number)
        self.pictures = Pictures(db, number)
        self.layouts = Layouts(db, number)
        self.links = Links(db, number, "links", Link)
        self.documents = Documents(db, number)
        self.document_links = Links(db, number, "document_links", DocumentLink)
        self.clips = Clips(db, number)
        self.clip_links = Links(db, number, "clip_links", ClipLink)
        self.changes = Changes(db, number)
        self.items = Items(db, number, self.changes)
        self.lessons = Lessons(db, number, self.ledger, self.changes)
        self.tags = Tags(db, number)
        self.groups = Groups(db, number, self.changes)
        self.outlines = Outlines(db, number)
        self.visits = Visits(db, number)
        self.sightings = Sightings(db, number)
        self.appearances = Appearances(db, number)
        self.captions = Captions(db, number)
        self.texts = Texts(db, number)
        self.rows = Rows(db, number)

    @property
    def version(self) -> int:
        return int(self._value("SELECT version FROM collections WHERE id = ?"))

    @property
    def latest_revision(self) -> str:
        return str(self._value("SELECT latest_revision FROM collections WHERE id = ?"))

    @property
    def totals(self) -> Totals:
        names = list(Totals.model_fields)
        row = self._run(f"SELECT {', '.join(names)} FROM collections WHERE id = ?").fetchone()
        return Totals(**dict(zip(names, row, strict=True)))

    @property
    def exists(self) -> bool:
        """A deleted collection keeps only the mark that voids late records."""
        return self.ledger.holds_more_than_a_mark()

    @property
    def ignores_faces(self) -> bool:
        decided = self.ledger.decisions_on([FACES])
        return any(record.decision.action == "ignore-faces" for record in decided)

    def facts(self, checksums: Iterable[str]) -> dict[str, Facts]:
        wanted = set(checksums)
        pictures = self.pictures.facts(wanted)
        documents = self.documents.facts(wanted - pictures.keys())
        return {**pictures, **documents, **self.clips.facts(wanted)}

    def features(self, sha256: str) -> Features | None:
        clip = self.clips.features(sha256)
        return clip or self.pictures.features(sha256) or self.documents.features(sha256)

    def advance(self, version: int, revision: str = "") -> None:
        self._run(
            "UPDATE collections SET version = ?2, latest_revision = max(latest_revision, ?3) "
            "WHERE id = ?1",
            version,
            revision,
        )


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._db = connect(path)
        self.outbox = Outbox(self._db)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    def reading(self) -> AbstractContextManager[None]:
        return transaction(self._db, write=False)

    def writing(self) -> AbstractContextManager[None]:
        return transaction(self._db, write=True)

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Within a transaction, undoes the block if it raises."""
        self._db.execute("SAVEPOINT attempt")
        try:
            yield
        except Exception:
            # SQLite ends the whole transaction itself on some errors, such as a full disk.
            if self._db.in_transaction:
                self._db.execute("ROLLBACK TO attempt")
            raise
        self._db.execute("RELEASE attempt")

    def cache(self, size: int) -> None:
        """Keeps so many bytes of pages in memory, if that is more than usual."""
        self._db.execute(f"PRAGMA cache_size = -{max(CACHE_KIB, size // 1024)}")

    def state(self, name: StateName, default: Any) -> Any:
        row = self._db.execute("SELECT value FROM state WHERE name = ?", (name,)).fetchone()
        return row[0] if row else default

    def set_state(self, name: StateName, value: object) -> None:
        self._db.execute("REPLACE INTO state VALUES (?, ?)", (name, value))

    def find(self, name: str) -> Collection | None:
        row = self._db.execute("SELECT id FROM collections WHERE name = ?", (name,)).fetchone()
        return Collection(self._db, row[0], name) if row else None

    def collection(self, name: str) -> Collection:
        found = self.find(name)
        if not (found and found.exists):
            raise NotFoundError(f"There is no collection named “{name}”.")
        return found

    def ensure(self, name: str) -> Collection:
        if found := self.find(name):
            return found
        added = self._db.execute("INSERT INTO collections (name) VALUES (?)", (name,))
        return Collection(self._db, added.lastrowid or 0, name)

    def collections(self) -> list[Collection]:
        rows = self._db.execute("SELECT id, name FROM collections ORDER BY name").fetchall()
        return [found for row in rows if (found := Collection(self._db, *row)).exists]

    def named_after(self, origin: str) -> str | None:
        row = self._db.execute(
            "SELECT name FROM collections WHERE origin = ?", (origin,)
        ).fetchone()
        return row[0] if row else None

    def is_free(self, name: str) -> bool:
        found = self.find(name)
        sql = "SELECT 1 FROM collections WHERE name = ? AND origin IS NOT NULL"
        return not (found and (found.exists or self._db.execute(sql, (name,)).fetchone()))

    def set_origin(self, name: str, origin: str | None) -> None:
        self._db.execute("UPDATE collections SET origin = ? WHERE name = ?", (origin, name))

    def scrub(self) -> bool:
        """Empties the write-ahead log, where deleted rows linger. False if it is in use."""
        purge_words(self._db)
        self._db.execute("PRAGMA busy_timeout = 2000")
        try:
            busy, _, _ = self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            self._db.execute(f"PRAGMA busy_timeout = {BUSY_TIMEOUT_S * 1000}")
        return not busy

    def is_sound(self) -> bool:
        return bool(self._db.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")
