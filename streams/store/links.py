"""The verified links between pictures, between documents, or between clips."""

import sqlite3
from collections.abc import Iterable
from typing import Generic, Literal, TypeVar

from schemas.clips import ClipLink
from schemas.documents import DocumentLink
from schemas.matching import Link
from streams.store.database import Table, listed

L = TypeVar("L", Link, DocumentLink, ClipLink)


class Links(Table, Generic[L]):
    def __init__(
        self,
        db: sqlite3.Connection,
        collection: int,
        table: Literal["links", "document_links", "clip_links"],
        shape: type[L],
    ) -> None:
        super().__init__(db, collection)
        self._table = table
        self._shape: type[L] = shape

    def add(self, first: str, second: str, link: L) -> None:
        sql = f"REPLACE INTO {self._table} VALUES (?, ?, ?, ?)"
        self._run(sql, first, second, link.model_dump_json())

    def touching(self, checksums: Iterable[str]) -> dict[tuple[str, str], L]:
        rows = self._touching("first, second, link", checksums)
        return {(a, b): self._shape.model_validate_json(link) for a, b, link in rows}

    def linked(self, checksums: Iterable[str]) -> set[str]:
        """Both ends of all their links."""
        return {end for pair in self._touching("first, second", checksums) for end in pair}

    def copies(self: "Links[Link]", checksums: Iterable[str]) -> list[set[str]]:
        """The pairs that are linked as copies, with one of them at either end."""
        return [set(pair) for pair, link in self.touching(checksums).items() if link.kind == "copy"]

    def remove(self, sha256: str) -> set[str]:
        """Returns the checksums that it was linked to."""
        pairs = self._touching("first, second", [sha256]).fetchall()
        sql = f"DELETE FROM {self._table} WHERE collection = ? AND first = ? AND second = ?"
        for pair in pairs:
            self._run(sql, *pair)
        return {other for pair in pairs for other in pair} - {sha256}

    def _touching(self, columns: str, checksums: Iterable[str]) -> sqlite3.Cursor:
        select = f"SELECT {columns} FROM {self._table}"
        wanted = "IN (SELECT value FROM json_each(?2)) AND collection = ?1"
        backwards = f"{select} INDEXED BY {self._table}_backwards WHERE second {wanted}"
        return self._run(f"{select} WHERE first {wanted} UNION {backwards}", listed(checksums))
