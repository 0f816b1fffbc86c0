"""Every item of a collection in memory, with its vector. A cache, refreshed from the store."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from processors.models.catalog import DOCUMENT_SIZE, EMBEDDING_SIZE
from processors.search.evidence import Mask, Scores
from processors.search.keyframes import Keyframes
from processors.search.matrix import Matrix, Places
from processors.search.similarity import baselines
from processors.vectors import unpacked
from streams.store.store import Collection

# The least recently searched is dropped once both are passed.
OPEN_COLLECTIONS, OPEN_ROWS = 4, 300_000
# Rows are never reused, so all is loaded afresh once so many of them are dead.
MOST_DEAD = 0.3


class Lineage:
    """A key for whatever else is cached by row."""


def _empty(dtype: DTypeLike) -> Callable[[], NDArray[Any]]:
    return partial(np.zeros, 0, dtype)


@dataclass(frozen=True)
class Vectors:
    """A row for each item. It never changes, so threads share it.

    Rows of items that have gone stay, and are not `live`. Along one `lineage`, a row always has
    the same item and vector, and new rows come last.
    """

    sequence: int = -1
    lineage: Lineage = field(default_factory=Lineage)
    ids: list[str] = field(default_factory=list)
    rows: dict[str, int] = field(default_factory=dict)
    """By item id, of the live ones."""
    photos: Matrix = field(default_factory=partial(Matrix, (0, EMBEDDING_SIZE)))
    """SigLIP vectors. A video has the mean of its keyframes'."""
    documents: Matrix = field(default_factory=partial(Matrix, (0, DOCUMENT_SIZE)))
    keyframes: Keyframes = field(default_factory=Keyframes)
    live: Mask = field(default_factory=_empty(bool))
    is_photo: Mask = field(default_factory=_empty(bool))
    is_document: Mask = field(default_factory=_empty(bool))
    is_video: Mask = field(default_factory=_empty(bool))
    is_audio: Mask = field(default_factory=_empty(bool))
    has_photo_vector: Mask = field(default_factory=_empty(bool))
    has_document_vector: Mask = field(default_factory=_empty(bool))
    groups: NDArray[np.int64] = field(default_factory=_empty(np.int64))
    """Stands for the scene, or else the copies, that each belongs to. Negative, or 0 for none."""
    walls: NDArray[np.float64] = field(default_factory=_empty(float))
    """Local times in seconds; NaN where there is none."""
    worth: Scores = field(default_factory=_empty(np.float32))
    """Quality; less for a redundant copy, and least for what is missing or excluded."""
    baselines: Scores = field(default_factory=_empty(np.float32))
    digests: NDArray[np.bytes_] = field(default_factory=_empty("S32"))
    """The checksums, as bytes."""

    def __len__(self) -> int:
        return len(self.live)

    def checksum(self, row: int) -> str:
        return self.digests[row : row + 1].tobytes().hex()

    @property
    def lots(self) -> NDArray[np.uint64]:
        """The start of each checksum as a number."""
        return _lots(self.digests)

    def first_among(self, digests: NDArray[np.bytes_]) -> Places:
        """For each row, the first place of its checksum among these, or -1."""
        lots, firsts = np.unique(_lots(digests), return_index=True)
        places = np.append(firsts, -1)[np.searchsorted(lots, self.lots)]
        return np.where(np.append(digests, b"-")[places] == self.digests, places, -1)

    def mask(self, items: Iterable[str]) -> Mask:
        found = np.zeros(len(self), bool)
        found[[self.rows[item] for item in items if item in self.rows]] = True
        return found


def as_digests(checksums: Iterable[str]) -> NDArray[np.bytes_]:
    return np.frombuffer(bytes.fromhex("".join(checksums)), "S32")


def _lots(digests: NDArray[np.bytes_]) -> NDArray[np.uint64]:
    return digests.view(">u8")[::4].astype(np.uint64)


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
            changed = _changed(slot.vectors, collection)
            if changed is None:
                # Dropped first, so that the two are not in memory together.
                slot.vectors = Vectors()
            slot.vectors = _refreshed(slot.vectors, collection, changed)
        return slot.vectors


def _open_rows() -> int:
    return sum(len(slot.vectors) + len(slot.vectors.keyframes) + 1 for slot in _slots.values())


def _changed(old: Vectors, collection: Collection) -> list[str] | None:
    """None if all is to be loaded afresh."""
    if not len(old):
        return None
    changed = collection.rows.changed_after(old.sequence)
    is_stale = changed and len(old) - len(old.rows) + len(changed) > MOST_DEAD * len(old)
    return None if is_stale else changed


def _refreshed(old: Vectors, collection: Collection, changed: list[str] | None) -> Vectors:
    new = replace(old, sequence=collection.rows.sequence)
    if changed == []:
        return new
    totals = collection.totals
    most = len(old) + (totals.items + totals.missing if changed is None else len(changed))
    roomy: dict[str, Any] = {
        name: np.concatenate([column, np.zeros(most - len(old), column.dtype)])
        for name, column in _columns(old).items()
    }
    new = replace(new, ids=old.ids.copy(), rows=old.rows.copy(), **roomy)
    gone = [new.rows.pop(item) for item in changed or () if item in new.rows]
    for name in roomy.keys() - {"baselines", "digests"}:
        roomy[name][gone] = 0
    for page in collection.rows.pages(changed):
        new = _entered(page, old, new)
    videos = (len(old) + np.flatnonzero(new.is_video[len(old) :])).tolist()
    added = ((row, collection.clips.keyframe_vectors(new.checksum(row))) for row in videos)
    used: dict[str, Any] = {name: column[: len(new.ids)] for name, column in roomy.items()}
    return replace(new, keyframes=old.keyframes.extended(added), **used)


def _columns(vectors: Vectors) -> dict[str, NDArray[Any]]:
    return {name: one for name, one in vars(vectors).items() if isinstance(one, np.ndarray)}


def _entered(page: Sequence[Any], old: Vectors, new: Vectors) -> Vectors:
    """Fills the columns of `new` in place, as no one else has it yet."""
    items, checksums, kinds, walls, groups, worth, photos, documents = zip(*page, strict=True)
    digests, kind = as_digests(checksums), np.array(kinds)
    has_photo, has_document = (np.array(list(map(bool, each))) for each in (photos, documents))
    rows = np.array([old.rows.get(item, -1) for item in items])
    # An item keeps its row as long as it keeps its content and its vector.
    kept = rows >= 0
    had_vector = old.has_photo_vector[rows[kept]] | old.has_document_vector[rows[kept]]
    same_content = old.digests[rows[kept]] == digests[kept]
    kept[kept] = same_content & (had_vector == (has_photo | has_document)[kept])
    rows[~kept] = len(new.ids) + np.arange(np.count_nonzero(~kept))
    new.ids.extend(items[place] for place in np.flatnonzero(~kept).tolist())
    new.rows.update(zip(items, rows.tolist(), strict=True))

    new.live[rows], new.digests[rows], new.worth[rows] = True, digests, worth
    new.is_photo[rows], new.is_document[rows] = kind == "photo", kind == "document"
    new.is_video[rows], new.is_audio[rows] = kind == "video", kind == "audio"
    new.has_photo_vector[rows], new.has_document_vector[rows] = has_photo, has_document
    new.walls[rows] = np.array(walls, float)
    new.groups[rows] = [-abs(hash(group)) if group else 0 for group in groups]

    def added(packed: Sequence[bytes], has: Mask, size: int) -> tuple[Places, Scores]:
        places = np.flatnonzero(has & ~kept)
        numbers = unpacked(b"".join([packed[place] for place in places.tolist()]))
        return rows[places], numbers.reshape(-1, size)

    photo_rows, looks = added(photos, has_photo, EMBEDDING_SIZE)
    new.baselines[photo_rows] = baselines(looks)
    meanings = added(documents, has_document, DOCUMENT_SIZE)
    return replace(
        new,
        photos=new.photos.extended(len(new.ids), photo_rows, looks),
        documents=new.documents.extended(len(new.ids), *meanings),
    )
