"""Which people appear in which items."""

from collections.abc import Iterable
from typing import NamedTuple

from streams.store.database import LIST, Table, listed

JOINED = (
    "FROM faces INDEXED BY faces_by_person CROSS JOIN items INDEXED BY items_by_sha256 "
    "ON items.collection = faces.collection AND sha256 = picture "
    "WHERE faces.collection = ? AND person = ?"
)


class Appearance(NamedTuple):
    face: str
    item: str
    sha256: str
    moment: str
    quality: float


class Appearances(Table):
    def of(self, person: str, limit: int = -1) -> list[Appearance]:
        """Poor faces last, and otherwise in an order that makes the first a fair sample."""
        columns, order = "key, id, sha256, moment, faces.quality", "poor, key, id"
        rows = self._run(f"SELECT {columns} {JOINED} ORDER BY {order} LIMIT ?", person, limit)
        return [Appearance(*row) for row in rows]

    def count(self, person: str) -> tuple[int, int]:
        """Faces in all items, and photos with copies counted once."""
        sql = "SELECT faces, photos FROM person_totals WHERE collection = ? AND person = ?"
        faces, photos = self._run(sql, person).fetchone() or (0, 0)
        return faces, photos

    def within_tier(self, person: str, tier: int) -> bool:
        """Whether the summary shows them in this tier or a better one."""
        return bool(self._value(f"SELECT 1 {JOINED} AND tier <= ? LIMIT 1", person, tier))

    def people_in(self, checksums: Iterable[str]) -> dict[str, str]:
        """By face."""
        sql = (
            "SELECT key, person FROM faces INDEXED BY faces_by_picture "
            f"WHERE collection = ? AND picture IN {LIST}"
        )
        return dict(self._run(sql, listed(checksums)))
