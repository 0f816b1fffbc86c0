"""A face as the clustering sees it, and what the clustering asks of its storage."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from processors.faces.catalog import DLIB, EMBEDDING_SIZE, SFACE
from processors.vectors import unpacked
from schemas.faces import Faces

POOR_QUALITY = 0.2


class Thresholds(NamedTuple):
    """Cosines, which mean different things for each embedder."""

    same: float
    """Groups of faces that are this alike on average are one person."""
    plausible: float
    """Enough when the clothes and hair match, or when the pictures are copies."""
    margin: float
    """What two large groups need on top of `same`: their mean is surer, and a mistake dearer."""
    doubt: float
    """The share of its cosines that a face of no quality loses."""


THRESHOLDS = {
    DLIB: Thresholds(same=0.925, plausible=0.905, margin=0.005, doubt=0.025),
    SFACE: Thresholds(same=0.38, plausible=0.29, margin=0.02, doubt=0.2),
}


class Sighting(NamedTuple):
    key: str
    """Names the face for good. Keys should sort at random, as hashes do."""
    picture: str
    photo: str
    """Shared by all copies of the picture."""
    time: float | None
    """In seconds on the collection's timeline."""
    model: str
    embedding: bytes
    attire: bytes
    quality: float
    cluster: str = ""
    """Faces that look alike. A cluster is a person, unless it has an Identity."""

    @property
    def poor(self) -> bool:
        return self.quality < POOR_QUALITY


class Identity(NamedTuple):
    """The person whom rulings have made of one or more clusters."""

    person: str
    name: str | None


class FaceStore(Protocol):
    """One table of sightings, each with a number that rises and is never used again."""

    def save(self, faces: Sequence[Sighting]) -> None:
        """Insert, or update by key and keep the number."""

    def delete(self, keys: Collection[str]) -> list[int]:
        """Return the numbers that they had."""

    def with_keys(self, keys: Collection[str]) -> list[Sighting]: ...

    def clusters_of(self, numbers: Collection[int]) -> dict[int, str]: ...

    def in_photos(self, photos: Collection[str]) -> list[Sighting]: ...

    def keys_in(self, photos: Collection[str], clusters: Collection[str]) -> list[str]:
        """Of the faces that are in one of the photos and in one of the clusters."""

    def members(self, cluster: str, limit: int) -> list[Sighting]:
        """The first in order of (poor, key)."""

    def size(self, cluster: str) -> int: ...

    def around(self, time: float, limit: int) -> list[Sighting]:
        """Up to `limit` from this time on and as many before it, nearest by (time, key)."""

    def after(self, number: int, limit: int) -> dict[int, Sighting]:
        """The next by number, in order."""

    def identities(self) -> dict[str, Identity]:
        """By cluster, as last saved."""

    def save_identities(self, identities: Mapping[str, Identity]) -> None:
        """Replace them all."""


def sightings_of(faces: Faces, picture: str, photo: str, time: float | None) -> list[Sighting]:
    """The faces that can be clustered. A key is the picture, a colon and the face's place."""
    return [
        Sighting(
            f"{picture}:{place}",
            picture,
            photo,
            time,
            faces.model,
            face.embedding,
            face.attire,
            face.quality,
        )
        for place, face in enumerate(faces.faces)
        if face.embedding and faces.model in THRESHOLDS
    ]


def vectors_of(faces: Iterable[Sighting]) -> NDArray[np.float32]:
    packed = b"".join(face.embedding for face in faces)
    return unpacked(packed).reshape(-1, EMBEDDING_SIZE)


def trusted_vectors(faces: Sequence[Sighting]) -> NDArray[np.float32]:
    lengths = [trusted_length(face.model, face.quality) for face in faces]
    return vectors_of(faces) * np.array(lengths, np.float32)[:, None]


def trusted_length(model: str, quality: float) -> float:
    """Short for want of quality, since unrecognisable faces all resemble one another."""
    return 1 - THRESHOLDS[model].doubt * (1 - quality)
