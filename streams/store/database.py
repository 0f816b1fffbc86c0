"""One SQLite file, shared between processes in WAL mode."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any, ClassVar

import orjson
from filelock import FileLock

from schemas.records import NewerFormatError

STORE_FORMAT = 1
BUSY_TIMEOUT_S = 120
CACHE_KIB = 32768
PAGE = 1024

# In a query, `column IN {LIST}` takes one parameter made by `listed`, however long the list.
LIST = "(SELECT value FROM json_each(?))"


def listed(values: Iterable[object]) -> str:
    return orjson.dumps(list(values)).decode()


def connect(path: Path) -> sqlite3.Connection:
    # Thumbnails and places are private, so the folder is.
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    db = sqlite3.connect(path, BUSY_TIMEOUT_S, isolation_level=None, check_same_thread=False)
    try:
        db.execute("PRAGMA secure_delete = ON")
        db.execute("PRAGMA temp_store = MEMORY")
        db.execute(f"PRAGMA cache_size = -{CACHE_KIB}")
        # The totals are kept by triggers, and REPLACE fires those for deletes only with this.
        db.execute("PRAGMA recursive_triggers = ON")
        if _format(db) == 0:
            _create(db, path)
        if _format(db) > STORE_FORMAT:
            raise NewerFormatError(f"{path} was written by a later release. Upgrade Keepwell.")
    except BaseException:
        db.close()
        raise
    return db


def _format(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _create(db: sqlite3.Connection, path: Path) -> None:
    # Switching to WAL does not wait for other connections, so first users must take turns.
    with FileLock(path.with_suffix(".lock")):
        if _format(db) == 0:
            scripts = (files("streams.store") / name for name in ("schema.sql", "totals.sql"))
            schema = "".join(script.read_text(encoding="utf-8") for script in scripts)
            db.execute("PRAGMA journal_mode = WAL")
            db.executescript(f"BEGIN; {schema} PRAGMA user_version = {STORE_FORMAT}; COMMIT;")


@contextmanager
def transaction(db: sqlite3.Connection, *, write: bool) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    try:
        yield
        db.commit()
    except BaseException:
        db.rollback()
        raise


class Table:
    """One collection's rows. In every statement, the first parameter is the collection."""

    def __init__(self, db: sqlite3.Connection, collection: int) -> None:
        self._db = db
        self._collection = collection

    def _run(self, sql: str, *parameters: object) -> sqlite3.Cursor:
        return self._db.execute(sql, (self._collection, *parameters))

    def _column(self, sql: str, *parameters: object) -> list[Any]:
        return [value for (value,) in self._run(sql, *parameters)]

    def _pages(self, sql: str, *parameters: object) -> Iterator[list[Any]]:
        return iter(partial(self._run(sql, *parameters).fetchmany, PAGE), [])

    def _value(self, sql: str, *parameters: object) -> Any:
        return next(iter(self._column(sql, *parameters)), None)


class ChecksumTable(Table):
    """A table with one row for all byte-identical files."""

    _name: ClassVar[str]

    def _by_checksum(self, expression: str, checksums: Iterable[str]) -> dict[str, Any]:
        where = f"collection = ? AND sha256 IN {LIST}"
        sql = f"SELECT sha256, {expression} FROM {self._name} WHERE {where}"
        return dict(self._run(sql, listed(checksums)))
