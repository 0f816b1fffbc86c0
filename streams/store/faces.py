"""The faces that are grouped into people. This is the clustering's FaceStore."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from processors.faces.sightings import POOR_QUALITY, Identity, Sighting
from streams.store.database import LIST, Table, listed

COLUMNS = ", ".join(Sighting._fields)
_SAVE = (
    f"INSERT INTO faces (collection, poor, {COLUMNS}) VALUES (?, ?{', ?' * len(Sighting._fields)}) "
    "ON CONFLICT (collection, key) DO UPDATE SET "
    "photo = excluded.photo, time = excluded.time, cluster = excluded.cluster, "
    "settled = settled AND cluster = excluded.cluster"
)


class Sightings(Table):
    def save(self, faces: Sequence[Sighting]) -> None:
        rows = [(self._collection, face.quality < POOR_QUALITY, *face) for face in faces]
        self._db.executemany(_SAVE, rows)

    def delete(self, keys: Collection[str]) -> list[int]:
        sql = f"DELETE FROM faces WHERE collection = ? AND key IN {LIST} RETURNING number"
        return self._column(sql, listed(keys))

    def with_keys(self, keys: Collection[str]) -> list[Sighting]:
        return self._select("by_key", f"key IN {LIST}", listed(keys))

    def clusters_of(self, numbers: Collection[int]) -> dict[int, str]:
        sql = f"SELECT number, cluster FROM faces WHERE +collection = ? AND number IN {LIST}"
        return dict(self._run(sql, listed(numbers)))

    def in_photos(self, photos: Collection[str]) -> list[Sighting]:
        return self._select("by_photo", f"photo IN {LIST}", listed(photos))

    def keys_in(self, photos: Collection[str], clusters: Collection[str]) -> list[str]:
        sql = "SELECT key FROM faces INDEXED BY faces_by_photo WHERE collection = ?"
        sql += f" AND photo IN {LIST} AND cluster IN {LIST}"
        return self._column(sql, listed(photos), listed(clusters))

    def in_pictures(self, checksums: Iterable[str]) -> list[Sighting]:
        return self._select("by_picture", f"picture IN {LIST}", listed(checksums))

    def members(self, cluster: str, limit: int) -> list[Sighting]:
        return self._select("by_cluster", "cluster = ? ORDER BY poor, key LIMIT ?", cluster, limit)

    def size(self, cluster: str) -> int:
        sql = "SELECT count(*) FROM faces WHERE collection = ? AND cluster = ?"
        return int(self._value(sql, cluster))

    def around(self, time: float, limit: int) -> list[Sighting]:
        return [
            *self._select("in_time", "time >= ? ORDER BY time, key LIMIT ?", time, limit),
            *self._select("in_time", "time < ? ORDER BY time DESC, key DESC LIMIT ?", time, limit),
        ]

    def after(self, number: int, limit: int) -> dict[int, Sighting]:
        sql = (
            f"SELECT number, {COLUMNS} FROM faces INDEXED BY faces_by_number "
            "WHERE collection = ? AND number > ? ORDER BY number LIMIT ?"
        )
        return {row[0]: Sighting(*row[1:]) for row in self._run(sql, number, limit)}

    def identities(self) -> dict[str, Identity]:
        rows = self._run("SELECT cluster, person, name FROM identities WHERE collection = ?")
        return {cluster: Identity(person, name) for cluster, person, name in rows}

    def names(self) -> dict[str, str]:
        """By person."""
        sql = "SELECT person, name FROM identities WHERE collection = ? AND name IS NOT NULL"
        return dict(self._run(sql))

    def save_identities(self, identities: Mapping[str, Identity]) -> None:
        changed = {cluster for cluster, _ in self.identities().items() ^ identities.items()}
        sql = f"UPDATE faces SET settled = 0 WHERE collection = ? AND cluster IN {LIST}"
        self._run(sql, listed(changed))
        self._run("DELETE FROM identities WHERE collection = ?")
        for cluster, identity in identities.items():
            self._run("INSERT INTO identities VALUES (?, ?, ?, ?)", cluster, *identity)

    def settle(self) -> set[str]:
        """Gives each moved face its person, and returns the pictures in which one changed."""
        person = (
            "coalesce((SELECT person FROM identities "
            "WHERE collection = ?1 AND cluster = faces.cluster), cluster)"
        )
        update = "UPDATE faces INDEXED BY faces_unsettled SET"
        unsettled = "WHERE collection = ?1 AND NOT settled"
        changed = self._column(
            f"{update} person = {person} {unsettled} AND person IS NOT {person} RETURNING picture"
        )
        self._run(f"{update} settled = 1 {unsettled}")
        return set(changed)

    def erase(self) -> None:
        self._run("DELETE FROM faces WHERE collection = ?")
        self._run("DELETE FROM identities WHERE collection = ?")

    def _select(self, index: str, condition: str, *parameters: object) -> list[Sighting]:
        rows = self._run(
            f"SELECT {COLUMNS} FROM faces INDEXED BY faces_{index} "
            f"WHERE collection = ? AND {condition}",
            *parameters,
        )
        return [Sighting(*row) for row in rows]
