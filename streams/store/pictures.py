"""The features of each distinct picture."""

from collections.abc import Iterable, Iterator, Sequence
from math import inf
from typing import Any

import msgpack
import numpy as np
import orjson
from numpy.typing import NDArray

from processors.models.catalog import EMBEDDING_MODEL, EMBEDDING_SIZE
from processors.vectors import unpacked
from schemas.faces import Faces
from schemas.features import Embedding, PhotoFacts, PhotoFeatures
from schemas.matching import LocalFeatures
from schemas.records import pack
from streams.store.database import LIST, ChecksumTable, listed

_BY_NUMBER = "pictures INDEXED BY pictures_by_number"
NO_VECTOR = bytes(2 * EMBEDDING_SIZE)


def _as_matrix(vectors: Iterable[bytes]) -> NDArray[np.float32]:
    return unpacked(b"".join(vectors)).reshape(-1, EMBEDDING_SIZE)


def _unpack_faces(packed: bytes) -> Faces:
    return Faces.model_validate(msgpack.unpackb(packed))


class Pictures(ChecksumTable):
    _name = "pictures"

    def add(self, sha256: str, features: PhotoFeatures) -> int:
        embedding, faces = features.embedding, features.faces
        number = self._run(
            "INSERT INTO pictures VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            sha256,
            embedding.model if embedding else "",
            faces.model if faces else "",
            features.facts.model_dump_json(),
            embedding.vector if embedding else None,
            pack(faces) if faces else None,
        ).lastrowid
        self._db.execute(
            "INSERT INTO features VALUES (?, ?, ?)",
            (number, pack(features.local), features.thumbnail),
        )
        assert number is not None
        return number

    def remove(self, sha256: str) -> None:
        self._db.execute("DELETE FROM features WHERE picture = ?", (self.number(sha256),))
        self._run("DELETE FROM pictures WHERE collection = ? AND sha256 = ?", sha256)
        self._run("UPDATE collections SET removals = removals + 1 WHERE id = ?")

    @property
    def removals(self) -> int:
        return int(self._value("SELECT removals FROM collections WHERE id = ?"))

    def number(self, sha256: str) -> int | None:
        number: int | None = self._field("number", sha256)
        return number

    def numbers(self, checksums: Iterable[str]) -> dict[str, int]:
        return self._by_checksum("number", checksums)

    def model(self, sha256: str) -> str | None:
        """None for an unknown picture, and empty for one with no embedding."""
        model: str | None = self._field("model", sha256)
        return model

    def face_model(self, sha256: str) -> str | None:
        model: str | None = self._field("face_model", sha256)
        return model

    def faces(self, checksums: Iterable[str]) -> dict[str, Faces]:
        """Of those whose faces were analysed."""
        rows = self._by_checksum("faces", checksums)
        return {sha256: _unpack_faces(faces) for sha256, faces in rows.items() if faces}

    def lacking_faces(self, limit: int = -1) -> list[str]:
        sql = "SELECT sha256 FROM pictures WHERE collection = ? AND face_model = '' LIMIT ?"
        return self._column(sql, limit)

    def lacking_faces_of(self, embedder: str) -> list[str]:
        sql = "SELECT sha256 FROM pictures WHERE collection = ? AND face_model <> ?"
        return self._column(sql, embedder)

    def erase_faces(self) -> list[str]:
        """Returns the pictures in which there were any."""
        checksums = self._column("SELECT sha256 FROM pictures WHERE collection = ?")
        erased = [sha256 for sha256, found in self.faces(checksums).items() if found.faces]
        self._run("UPDATE pictures SET faces = NULL, face_model = '' WHERE collection = ?")
        return erased

    def thumbnail(self, sha256: str) -> bytes:
        return bytes(self._field("(SELECT thumbnail FROM features WHERE picture = number)", sha256))

    def features(self, sha256: str) -> PhotoFeatures | None:
        row = self._run(
            "SELECT facts, model, vector, faces, local, thumbnail FROM pictures "
            "JOIN features ON picture = number WHERE collection = ? AND sha256 = ?",
            sha256,
        ).fetchone()
        if not row:
            return None
        facts, model, vector, faces, local, thumbnail = row
        return PhotoFeatures(
            facts=PhotoFacts.model_validate_json(facts),
            embedding=Embedding(model=model, vector=vector) if model else None,
            local=LocalFeatures.model_validate(msgpack.unpackb(local)),
            thumbnail=thumbnail,
            faces=_unpack_faces(faces) if faces else None,
        )

    def glance(self, number: int) -> tuple[str, bytes, bytes]:
        """Its checksum, descriptors and sketch, which are far quicker to read than all features."""
        sql = f"SELECT sha256, local FROM {_BY_NUMBER} JOIN features ON picture = number"
        sha256, packed = self._db.execute(f"{sql} WHERE number = ?", (number,)).fetchone()
        local = msgpack.unpackb(packed)
        return sha256, local["descriptors"], local["sketch"]

    def facts(self, checksums: Iterable[str]) -> dict[str, PhotoFacts]:
        rows = self._by_checksum("facts", checksums)
        return {sha256: PhotoFacts.model_validate_json(text) for sha256, text in rows.items()}

    def concepts(self, checksums: Iterable[str]) -> dict[str, dict[str, float]]:
        rows = self._by_checksum("facts", checksums)
        return {sha256: orjson.loads(text)["concepts"] for sha256, text in rows.items()}

    def vectors(self, checksums: Sequence[str]) -> NDArray[np.float32]:
        """A row for each; zeros where the current model made none."""
        rows = self._by_checksum(f"iif(model = '{EMBEDDING_MODEL}', vector, NULL)", checksums)
        return _as_matrix(rows.get(sha256) or NO_VECTOR for sha256 in checksums)

    def checksums(self, numbers: Iterable[int]) -> dict[int, str]:
        sql = f"SELECT number, sha256 FROM {_BY_NUMBER} WHERE collection = ? AND number IN {LIST}"
        return dict(self._run(sql, listed(numbers)))

    def embedded_numbers(self) -> list[int]:
        sql = "SELECT number FROM pictures WHERE collection = ? AND model = ?"
        return self._column(sql, EMBEDDING_MODEL)

    def embedded_after(
        self, number: int, page: int = 4096, before: int | None = None
    ) -> Iterator[tuple[list[int], NDArray[np.float32]]]:
        """In pages, so that loading an index takes little more memory than the index."""
        cursor = self._run(
            "SELECT number, vector FROM pictures WHERE collection = ? AND model = ? AND number > ? "
            "AND number < ? ORDER BY number",
            EMBEDDING_MODEL,
            number,
            before or inf,
        )
        while rows := cursor.fetchmany(page):
            yield [number for number, _ in rows], _as_matrix(vector for _, vector in rows)

    def lacking_embedding(self, limit: int = -1) -> list[str]:
        # Two ranges use the index, which `<>` cannot.
        return self._column(
            "SELECT sha256 FROM pictures WHERE collection = ?1 AND model < ?2 UNION ALL "
            "SELECT sha256 FROM pictures WHERE collection = ?1 AND model > ?2 LIMIT ?3",
            EMBEDDING_MODEL,
            limit,
        )

    def _field(self, expression: str, sha256: str) -> Any:
        sql = f"SELECT {expression} FROM pictures WHERE collection = ? AND sha256 = ?"
        return self._value(sql, sha256)
