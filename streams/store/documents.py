"""The features of each distinct document."""

from collections.abc import Iterable

import msgpack
import numpy as np
import orjson
from numpy.typing import NDArray

from processors.vectors import unpacked
from schemas.documents import DocumentFacts, DocumentFeatures
from schemas.records import pack
from streams.store.database import ChecksumTable
from streams.store.keys import Keys


class Documents(ChecksumTable):
    _name = "documents"

    @property
    def keys(self) -> Keys:
        return Keys(self._db, self._collection, "document")

    def add(self, sha256: str, features: DocumentFeatures, keys: Iterable[int]) -> None:
        """`keys` are those under which look-alikes meet."""
        embedding = features.embedding
        number = self._run(
            "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            sha256,
            embedding.model if embedding else "",
            embedding.vector if embedding else None,
            features.facts.model_dump_json(),
            features.thumbnail,
            pack(features),
        ).lastrowid
        self.keys.add(number, keys)

    def remove(self, sha256: str) -> None:
        where = "WHERE collection = ? AND sha256 = ?"
        for number in self._column(f"DELETE FROM documents {where} RETURNING number", sha256):
            self.keys.remove(number)

    def model(self, sha256: str) -> str | None:
        """None for an unknown document, and empty for one with no embedding."""
        model: str | None = self._by_checksum("model", [sha256]).get(sha256)
        return model

    def thumbnail(self, sha256: str) -> bytes:
        return bytes(self._by_checksum("thumbnail", [sha256])[sha256])

    def features(self, sha256: str) -> DocumentFeatures | None:
        packed = self._by_checksum("features", [sha256]).get(sha256)
        return DocumentFeatures.model_validate(msgpack.unpackb(packed)) if packed else None

    def facts(self, checksums: Iterable[str]) -> dict[str, DocumentFacts]:
        rows = self._by_checksum("facts", checksums)
        return {sha256: DocumentFacts.model_validate_json(text) for sha256, text in rows.items()}

    def key_terms(self, checksums: Iterable[str]) -> dict[str, dict[str, float]]:
        """Weights by stem. Far quicker than their whole facts."""
        rows = self._by_checksum("facts", checksums)
        return {
            sha256: {term["stem"]: term["weight"] for term in orjson.loads(text)["key_terms"]}
            for sha256, text in rows.items()
        }

    def vectors(self, checksums: Iterable[str]) -> dict[str, NDArray[np.float32]]:
        """Of those that have one."""
        rows = self._by_checksum("vector", checksums)
        return {sha256: unpacked(row) for sha256, row in rows.items() if row}

    def lacking_embedding(self, limit: int = -1) -> list[str]:
        sql = "SELECT sha256 FROM documents WHERE collection = ? AND model = '' LIMIT ?"
        return self._column(sql, limit)
