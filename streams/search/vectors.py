"""Every item of a collection in memory, with its vector. A cache, refreshed from the store."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from processors.models.catalog import DOCUMENT_SIZE, EMBEDDING_SIZE
from processors.search.evidence import Mask, Scores
from processors.search.keyframes import Keyframes
from processors.search.similarity import baselines
from streams.store.store import Collection

# The least recently searched is dropped once both are passed.
OPEN_COLLECTIONS, OPEN_ROWS = 4, 300_000
# Rows are never reused, so all is loaded afresh once so many of them are dead.
MOST_DEAD = 0.3

_KINDS = "photo", "document", "video", "audio"
_COLUMN = np.dtype(
    [
        ("live", bool),
        ("is_photo", bool),
        ("is_document", bool),
        ("is_video", bool),
        ("is_audio", bool),
        ("has_photo_vector", bool),
        ("has_document_vector", bool),
        ("wall", float),
        ("worth", np.float32),
        ("baseline", np.float32),
    ],
    align=True,
)


class Lineage:
    """A key for whatever else is cached by row."""


@dataclass(frozen=True)
class Vectors:
    """A row for each item. It never changes, so threads share it.

    Rows of items that have gone stay, and are not `live`. Along one `lineage`, a row always has
    the same item and vector, and new rows come last.
    """

    sequence: int = -1
    lineage: Lineage = field(default_factory=Lineage)
    ids: list[str] = field(default_factory=list)
    checksums: list[str] = field(default_factory=list)
    groups: list[str | None] = field(default_factory=list)
    """The scene, or else the copies, that each belongs to."""
    rows: dict[str, int] = field(default_factory=dict)
    """By item id, of the live ones."""
    keyframes: Keyframes = field(default_factory=Keyframes)
    _columns: NDArray[Any] = field(default_factory=lambda: np.zeros(0, _COLUMN))
    _photos: Scores = field(default_factory=lambda: np.zeros((0, EMBEDDING_SIZE), np.float32))
    _documents: Scores = field(default_factory=lambda: np.zeros((0, DOCUMENT_SIZE), np.float32))

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def photos(self) -> Scores:
        """SigLIP vectors; zeros where there is none. A video has the mean of its keyframes'."""
        return self._photos[: len(self)]

    @property
    def documents(self) -> Scores:
        return self._documents[: len(self)]

    @property
    def live(self) -> Mask:
        return self._columns["live"]

    @property
    def is_photo(self) -> Mask:
        return self._columns["is_photo"]

    @property
    def is_document(self) -> Mask:
        return self._columns["is_document"]

    @property
    def is_video(self) -> Mask:
        return self._columns["is_video"]

    @property
    def is_audio(self) -> Mask:
        return self._columns["is_audio"]

    @property
    def has_photo_vector(self) -> Mask:
        return self._columns["has_photo_vector"]

    @property
    def has_document_vector(self) -> Mask:
        return self._columns["has_document_vector"]

    @property
    def walls(self) -> NDArray[np.float64]:
        """Local times in seconds; NaN where there is none."""
        return self._columns["wall"]

    @property
    def worth(self) -> Scores:
        """Quality; less for a redundant copy, and least for what is missing or excluded."""
        return self._columns["worth"]

    @property
    def baselines(self) -> Scores:
        return self._columns["baseline"]

    def mask(self, items: Iterable[str]) -> Mask:
        found = np.zeros(len(self), bool)
        found[[self.rows[item] for item in items if item in self.rows]] = True
        return found


@dataclass
class _Slot:
    lock: threading.Lock = field(default_factory=threading.Lock)
    vectors: Vectors = field(default_factory=Vectors)


_slots: OrderedDict[tuple[str, int], _Slot] = OrderedDict()
_slots_lock = threading.Lock()


def vectors_of(collection: Collection) -> Vectors:
    """Call it in a read transaction. It is as new as that, or newer if another has moved it on."""
    identity = collection.rows.identity
    with _slots_lock:
        slot = _slots.setdefault(identity, _Slot())
        _slots.move_to_end(identity)
        while len(_slots) > OPEN_COLLECTIONS and _open_rows() > OPEN_ROWS:
            _slots.popitem(last=False)
    with slot.lock:
        if slot.vectors.sequence < collection.rows.sequence:
            slot.vectors = _refreshed(slot.vectors, collection)
        return slot.vectors


def _open_rows() -> int:
    return sum(len(slot.vectors) + len(slot.vectors.keyframes) + 1 for slot in _slots.values())


def _refreshed(old: Vectors, collection: Collection) -> Vectors:
    sequence = collection.rows.sequence
    changed = collection.rows.changed_after(old.sequence) if len(old) else None
    if changed == []:
        return replace(old, sequence=sequence)
    if changed is None or len(old) - len(old.rows) + len(changed) > MOST_DEAD * len(old):
        old, changed = Vectors(), None
    most = len(old) + (collection.totals.known if changed is None else len(changed))
    new = replace(
        old,
        sequence=sequence,
        ids=old.ids.copy(),
        checksums=old.checksums.copy(),
        groups=old.groups.copy(),
        rows=old.rows.copy(),
        _columns=np.concatenate([old._columns, np.zeros(most - len(old), _COLUMN)]),
        _photos=_with_room(old._photos, old.has_photo_vector, most),
        _documents=_with_room(old._documents, old.has_document_vector, most),
    )
    for item in changed or ():
        if (row := new.rows.pop(item, None)) is not None:
            new._columns[row] = np.zeros((), _COLUMN)
    for page in collection.rows.pages(changed):
        _enter(page, old, new)
    videos = (len(old) + np.flatnonzero(new.is_video[len(old) :])).tolist()
    added = {row: list(collection.clips.keyframe_vectors(new.checksums[row])) for row in videos}
    keyframes = old.keyframes.extended(added)
    return replace(new, keyframes=keyframes, _columns=new._columns[: len(new)])


def _enter(page: Sequence[Any], old: Vectors, new: Vectors) -> None:
    photos, documents = {}, {}
    for item, sha256, kind, wall, group, worth, photo, document in page:
        row = old.rows.get(item)
        had = row is not None and (old.has_photo_vector[row] or old.has_document_vector[row])
        if row is None or old.checksums[row] != sha256 or had != bool(photo or document):
            row = len(new)
            new.ids.append(item)
            new.checksums.append(sha256)
            new.groups.append(None)
            if photo:
                photos[row] = photo
            if document:
                documents[row] = document
        new.rows[item], new.groups[row] = row, group
        kinds = *(kind == each for each in _KINDS), bool(photo), bool(document)
        new._columns[row] = True, *kinds, np.nan if wall is None else wall, worth, 0
    for matrix, added in (new._photos, photos), (new._documents, documents):
        packed = np.frombuffer(b"".join(added.values()), "<f2")
        matrix[list(added)] = packed.reshape(-1, matrix.shape[1])
    rows = [new.rows[item] for item, *_ in page]
    new.baselines[rows] = baselines(new._photos[rows])


def _with_room(matrix: Scores, used: Mask, rows: int) -> Scores:
    """Earlier snapshots see only their own rows, so they can share it. Zeros take no memory."""
    if rows <= len(matrix):
        return matrix
    grown = np.zeros((rows + rows // 2, matrix.shape[1]), np.float32)
    np.copyto(grown[: len(used)], matrix[: len(used)], where=used[:, None])
    return grown
