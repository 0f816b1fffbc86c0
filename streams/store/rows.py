"""Reading a whole collection for search, and then only what has changed."""

from collections.abc import Iterable, Iterator
from typing import Any

from processors.models.catalog import DOCUMENT_MODEL, EMBEDDING_MODEL
from streams.store.appearances import JOINED
from streams.store.database import LIST, Table, listed


class Rows(Table):
    @property
    def identity(self) -> tuple[str, int]:
        """Differs between collections, and between a store and the one rebuilt in its place."""
        sql = "SELECT value, ? FROM state WHERE name = 'identity'"
        store, collection = self._run(sql).fetchone()
        return store, collection

    @property
    def sequence(self) -> int:
        """Of the collection's latest change."""
        sql = "SELECT sequence FROM changes WHERE collection = ? AND kind = 'collection'"
        return int(self._value(sql) or 0)

    def changed_after(self, sequence: int) -> list[str]:
        return self._column(
            "SELECT id FROM changes NOT INDEXED "
            "WHERE collection = ? AND kind = 'item' AND sequence > ?",
            sequence,
        )

    def named_people(self) -> dict[str, str]:
        sql = "SELECT person, name FROM identities WHERE collection = ? AND name IS NOT NULL"
        return dict(self._run(sql))

    def showing(self, people: Iterable[str]) -> list[str]:
        """The items that any of them is in."""
        return [item for person in people for item in self._column(f"SELECT id {JOINED}", person)]

    def faces(self) -> Iterator[list[tuple[str, str, float, bytes]]]:
        """In pages: the key, model, quality and embedding of each."""
        return self._pages(
            "SELECT key, model, quality, embedding FROM faces INDEXED BY faces_by_number "
            "WHERE collection = ?"
        )

    def pages(self, items: list[str] | None) -> Iterator[list[Any]]:
        """Of these items, or all: id, checksum, kind, time, group, worth and the two vectors."""
        return self._pages(
            "SELECT id, items.sha256, kind, coalesce(wall, day), coalesce(scene, copies), "
            "quality - redundant - 2 * (missing OR excluded), "
            f"iif(pictures.model = '{EMBEDDING_MODEL}', pictures.vector, NULL), "
            f"iif(documents.model = '{DOCUMENT_MODEL}', documents.vector, NULL) "
            "FROM items LEFT JOIN pictures USING (collection, sha256) "
            "LEFT JOIN documents USING (collection, sha256) WHERE collection = ?"
            + ("" if items is None else f" AND id IN {LIST}"),
            *([] if items is None else [listed(items)]),
        )
