"""Groups, people and clocks, stored as they are shown."""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import TypeVar

from schemas.browsing import Neighbours
from schemas.events import Kind
from schemas.names import wall_seconds
from schemas.results import Clock, Copies, Moment, Occasion, Person, Scene, Thing, Topic
from streams.store.database import LIST, Table, listed
from streams.store.outbox import Changes

KINDS: dict[type[Thing], Kind] = {
    Copies: "copies",
    Scene: "scene",
    Moment: "moment",
    Occasion: "occasion",
    Person: "person",
    Clock: "clock",
    Topic: "topic",
}
# Later than any date, so that undated moments come last, the largest first.
UNDATED = 1e13
NAMED = 1e12

G = TypeVar("G", bound=Thing)
Cursor = tuple[float, str]


class Groups(Table):
    def __init__(self, db: sqlite3.Connection, collection: int, changes: Changes) -> None:
        super().__init__(db, collection)
        self._changes = changes

    def get(self, shape: type[G], group: str) -> G | None:
        body = self._body(KINDS[shape], group)
        return shape.model_validate_json(body) if body else None

    def some(self, shape: type[G], ids: Iterable[str]) -> dict[str, G]:
        sql = f"SELECT id, body FROM groups WHERE collection = ? AND kind = ? AND id IN {LIST}"
        rows = self._run(sql, KINDS[shape], listed(ids))
        return {group: shape.model_validate_json(body) for group, body in rows}

    def page(self, shape: type[G], after: Cursor | None = None, limit: int = -1) -> list[G]:
        bodies = self._column(
            "SELECT body FROM groups WHERE collection = ? AND kind = ? AND (position, id) > (?, ?) "
            "ORDER BY position, id LIMIT ?",
            KINDS[shape],
            *(after or (-1e300, "")),
            limit,
        )
        return [shape.model_validate_json(body) for body in bodies]

    def neighbours(self, group: Thing) -> Neighbours:
        ours = "FROM groups WHERE collection = ? AND kind = ?"
        here = KINDS[type(group)], position(group), group.id
        before, after = (f"{ours} AND (position, id) {side} (?, ?)" for side in "<>")
        earlier, later = (self._value(f"SELECT count(*) {side}", *here) for side in (before, after))
        return Neighbours(
            number=earlier + 1,
            count=earlier + 1 + later,
            previous=self._value(
                f"SELECT id {before} ORDER BY position DESC, id DESC LIMIT 1", *here
            ),
            next=self._value(f"SELECT id {after} ORDER BY position, id LIMIT 1", *here),
        )

    def occasion_sizes(self) -> list[tuple[float, int]]:
        """The position and the number of items of each, in order."""
        return self._run(
            "SELECT position, json_extract(body, '$.photos') FROM groups "
            "WHERE collection = ? AND kind = 'occasion' ORDER BY position, id"
        ).fetchall()

    def replace(self, shape: type[G], old_ids: Iterable[str], groups: Sequence[G]) -> None:
        """Old groups that are not among the new ones dissolve."""
        kind = KINDS[shape]
        for dissolved in sorted(set(old_ids) - {group.id for group in groups}):
            sql = "DELETE FROM groups WHERE collection = ? AND kind = ? AND id = ?"
            if self._run(sql, kind, dissolved).rowcount:
                self._changes.note(kind, dissolved)
        for group in groups:
            body = group.model_dump_json()
            if body != self._body(kind, group.id):
                wasted = group.wasted_bytes if isinstance(group, Copies) else 0
                row = kind, group.id, position(group), _tally(group), wasted, body
                self._run("REPLACE INTO groups VALUES (?, ?, ?, ?, ?, ?, ?)", *row)
                self._changes.note(kind, group.id)

    def _body(self, kind: Kind, group: str) -> str | None:
        sql = "SELECT body FROM groups WHERE collection = ? AND kind = ? AND id = ?"
        body: str | None = self._value(sql, kind, group)
        return body


def position(group: Thing) -> float:
    """Copies list by the space they waste, scenes and people by size, and the rest by time."""
    match group:
        case Copies():
            return -group.wasted_bytes
        case Scene() | Topic():
            return -group.count
        case Moment() | Occasion() if group.start:
            return wall_seconds(group.start)
        case Moment():
            return UNDATED - group.count
        case Occasion():
            return UNDATED - group.photos
        case Person():
            return -group.photos - NAMED * (group.name is not None)
    return 0


def _tally(group: Thing) -> int:
    """A keeper is not a copy, and a passer-by is not one of a collection's people."""
    if isinstance(group, Scene):
        return group.kind == "shots"
    if isinstance(group, Person):
        return group.photos > 1 or group.name is not None
    return max(group.count - group.missing - 1, 0) if isinstance(group, Copies) else 1
