"""A collection's clips as event detection sees them. A cache, refreshed from the store."""

import threading
from collections.abc import Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from processors.events.channels import Traits
from processors.events.mentions import script_of
from processors.events.signatures import SIZES, signature_vectors, signatures_of, words_of
from processors.search.evidence import Scores
from schemas.lessons import Channel
from streams.search.vectors import Lineage, Vectors
from streams.store.store import Collection


class Clips(NamedTuple):
    """In order of checksum, so the order in which they came does not matter."""

    rows: NDArray[np.intp]
    """Among the collection's vectors."""
    traits: dict[Channel, Traits]
    scripts: list[str]
    stamps: list[tuple[str, int]]
    """They change with a clip's analysis."""


class _Clip(NamedTuple):
    vectors: Mapping[Channel, Scores]
    script: str


_cache: WeakKeyDictionary[Lineage, Clips] = WeakKeyDictionary()
_cache_lock = threading.Lock()


def clips_of(collection: Collection, vectors: Vectors) -> Clips | None:
    """Call it in a read transaction. Only what has changed is read."""
    if not (sizes := collection.clips.sizes()):
        return None
    found = sorted(
        (sha256, vectors.ids[row], row)
        for row in np.flatnonzero(vectors.is_video | vectors.is_audio).tolist()
        if (sha256 := vectors.checksum(row)) in sizes
    )
    rows = np.array([row for *_, row in found], np.intp)
    stamps = [(sha256, sizes[sha256]) for sha256, *_ in found]
    with _cache_lock:
        old = _cache.get(vectors.lineage)
    if old and old.stamps == stamps and np.array_equal(old.rows, rows):
        return old
    known = _taken_apart(old) if old else {}
    clips = [known.get(stamp) or _read(collection, stamp[0]) for stamp in stamps]
    traits: dict[Channel, Traits] = {
        "appearance": Traits(vectors.photos[rows], vectors.has_photo_vector[rows])
    }
    for channel, size in SIZES.items():
        matrix = np.array([clip.vectors.get(channel, np.zeros(size)) for clip in clips], "f4")
        matrix = matrix.reshape(-1, size)
        traits[channel] = Traits(matrix, np.asarray(matrix.any(axis=1)))
    new = Clips(rows, traits, [clip.script for clip in clips], stamps)
    with _cache_lock:
        _cache[vectors.lineage] = new
    return new


def _taken_apart(clips: Clips) -> dict[tuple[str, int], _Clip]:
    return {
        stamp: _Clip({c: traits.vectors[place] for c, traits in clips.traits.items()}, script)
        for place, (stamp, script) in enumerate(zip(clips.stamps, clips.scripts, strict=True))
    }


def _read(collection: Collection, sha256: str) -> _Clip:
    analysis = collection.clips.analysis(sha256)
    assert analysis
    return _Clip(signature_vectors(signatures_of(analysis)), script_of(words_of(analysis)))
