"""A concept's scores for every item. They are worked out from the stored vectors when asked for."""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from processors.events.fusion import Hunch
from processors.events.mentions import mentions
from processors.learning import fusion, zero_shot
from processors.learning.fitting import Fitted, fit
from processors.learning.linear import Prior, Samples, chances
from processors.learning.meaning import as_vector, document_meaning, meaning_of
from processors.models.catalog import Announce
from processors.search.evidence import Mask, Scores
from processors.search.matrix import Matrix
from schemas.errors import ModelUnavailableError
from schemas.lessons import Direction, Wording, concept_key
from schemas.settings.combined import Settings
from streams.concepts import events
from streams.concepts.clips import clips_of
from streams.concepts.training import MOST_LABELS, Outsider, Teaching, teaching
from streams.memory import Memory
from streams.search.encoders import document_encoder, picture_encoder
from streams.search.vectors import Vectors
from streams.store import concepts
from streams.store.store import Collection

BACKGROUND = 2000
REMEMBERED = 256
# What a sure tag or click adds to the log odds of its own item.
HINT_ODDS = 3

Rows = NDArray[np.intp]
_memory = Memory(REMEMBERED)


class Space(NamedTuple):
    """Items whose vectors can be compared. A concept has a model for each."""

    vectors: Matrix
    has_vector: Mask
    prior: Prior | None
    outsiders: list[Outsider]
    bases: fusion.Bases | None = None


class Trained(NamedTuple):
    name: str
    vectors: Vectors
    taught: Teaching
    models: list[tuple[Space, Fitted]]
    event: events.Event | None
    """For the clips, if there are any."""

    def scores(self, rows: Rows | None = None) -> Scores:
        """Probabilities, for these rows or for all. An item with a label has that."""
        chosen = slice(None) if rows is None else rows
        boost = np.zeros(len(self.vectors), np.float32)
        hinted, sureness = _rows_of(self.vectors, self.taught.hints)
        boost[hinted] = HINT_ODDS * sureness
        scores = np.zeros(len(self.vectors), np.float32)
        scores[hinted] = sureness
        for space, fitted in self.models:
            odds = fitted.odds(space.vectors if rows is None else space.vectors[rows])
            found = chances(odds + boost[chosen])
            scores[chosen] = np.where(space.has_vector[chosen], found, scores[chosen])
        if self.event:
            clips = self.event.rows
            scores[clips] = chances(self.event.verdict.odds + boost[clips])
        labelled, labels = _rows_of(self.vectors, self.taught.labels)
        scores[labelled] = labels
        return scores[chosen]


class Trainer:
    """For one read transaction."""

    def __init__(
        self,
        collection: Collection,
        vectors: Vectors,
        settings: Settings,
        announce: Announce,
        warn: Announce,
    ) -> None:
        self._collection = collection
        self._vectors = vectors
        self._settings = settings
        self._announce = announce
        self._warn = warn

    def trained(self, name: str) -> Trained | None:
        """None for a name that is neither the collection's nor in the default vocabulary."""
        key, vectors = concept_key(name), self._vectors
        own, default = concepts.wording(self._collection, key), concepts.default_keys().get(key)
        if not (own or default or self._collection.lessons.count("grade", key)):
            return None
        wording, meaning = own or (Wording(name=default or name), None)
        sample = [vectors.ids[row] for row in self._background(vectors.live, "all")]
        taught = teaching(self._collection, wording, sample)
        spaces = dict(self._spaces(wording, meaning, default, taught, with_documents=bool(own)))
        models = [(s, fitted) for k, s in spaces.items() if (fitted := self._fit(k, s, taught))]
        event = self._event(wording, spaces.get("photos"), taught)
        return Trained(wording.name, vectors, taught, models, event)

    def _event(
        self, wording: Wording, photos: Space | None, taught: Teaching
    ) -> events.Event | None:
        """The photos' model judges the clips' looks without their labels, which then judge it."""
        vectors = self._vectors
        if not (clips := clips_of(self._collection, vectors)):
            return None
        of_clips, rest = events.divided(taught, vectors, clips)
        looks, belief = np.full(len(clips.rows), np.nan, np.float32), 0.0
        if photos and (
            fitted := self._fit("photos", photos._replace(outsiders=rest.outsiders), rest)
        ):
            shown, seen = clips.traits["appearance"]
            # A long clip may show it in one shot only.
            best = np.full(len(vectors), -np.inf, np.float32)
            np.maximum.at(best, vectors.keyframes.rows, fitted.odds(vectors.keyframes.vectors))
            looks[seen] = np.maximum(fitted.odds(shown), best[clips.rows])[seen]
            by_words_alone = photos.prior and not (rest.labels or rest.outsiders)
            belief = photos.prior.belief if photos.prior and by_words_alone else np.inf
        hunch = Hunch(looks, belief, mentions(wording, clips.scripts))
        digest = hashlib.blake2b(pickle.dumps((clips.stamps, of_clips, hunch))).digest()
        verdict = _memory.recall(
            (*self._state, digest), lambda: events.detect(clips, vectors, of_clips, hunch)
        )
        return events.Event(clips.rows, verdict)

    def _spaces(
        self,
        wording: Wording,
        meaning: Direction | None,
        default: str | None,
        taught: Teaching,
        with_documents: bool,
    ) -> Iterator[tuple[str, Space]]:
        vectors, models = self._vectors, (self._settings, self._announce)
        if vectors.has_photo_vector.any():
            vector = as_vector(meaning)
            if vector is None and default and not wording.description:
                prior: Prior | None = zero_shot.default_prior(default)
            else:
                if vector is None:
                    vector = self._read(
                        wording, lambda: meaning_of(wording, picture_encoder(*models))
                    )
                prior = None if vector is None else zero_shot.photo_prior(wording, vector)
            bases = zero_shot.base_concepts() if self._settings.concept_fusion else None
            photos = vectors.photos, vectors.has_photo_vector
            yield "photos", Space(*photos, prior, taught.outsiders, bases)
        if with_documents and vectors.has_document_vector.any():
            vector = self._read(
                wording, lambda: document_meaning(wording, document_encoder(*models))
            )
            prior = None if vector is None else zero_shot.document_prior(vector)
            yield "documents", Space(vectors.documents, vectors.has_document_vector, prior, [])

    def _read(self, wording: Wording, read: Callable[[], Scores]) -> Scores | None:
        try:
            return read()
        except ModelUnavailableError as error:
            self._warn(f"The words of “{wording.name}” could not be read. {error}")
            return None

    def _background(self, among: Mask, kind: str) -> Rows:
        """Chosen by checksum, so the order in which items came does not matter."""
        vectors = self._vectors

        def choose() -> Rows:
            rows, lots = np.flatnonzero(among), vectors.lots[among]
            if len(rows) > BACKGROUND:
                rows = rows[lots <= np.partition(lots, BACKGROUND)[BACKGROUND]]
            keyed = sorted((vectors.checksum(row), vectors.ids[row], row) for row in rows.tolist())
            return np.array([row for *_, row in keyed[:BACKGROUND]], np.intp)

        return _memory.recall((*self._state, kind), choose)

    @property
    def _state(self) -> tuple[object, int, int]:
        """Changes when an item comes or goes."""
        return self._vectors.lineage, len(self._vectors), len(self._vectors.rows)

    def _fit(self, kind: str, space: Space, taught: Teaching) -> Fitted | None:
        samples = _samples(self._vectors, space, taught)
        parts = (*samples, *([space.prior.model.weights] if space.prior else []))
        digest = hashlib.blake2b(b"".join(part.tobytes() for part in parts)).digest()
        rows = self._background(space.has_vector, kind)
        key = *self._state, kind, digest, space.bases is None
        return _memory.recall(
            key, lambda: fit(space.prior, samples, space.vectors[rows], space.bases)
        )


def _samples(vectors: Vectors, space: Space, taught: Teaching) -> Samples:
    labels = list(taught.labels.items())[-MOST_LABELS:]
    said = [
        *((item, present, 1.0) for item, present in sorted(labels)),
        *((item, 1.0, weight) for item, weight in taught.hints.items()),
        *((item, 0.0, weight) for item, weight in taught.otherwise_tagged.items()),
    ]
    known = [
        (row, present, weight)
        for item, present, weight in said
        if (row := vectors.rows.get(item)) is not None and space.has_vector[row]
    ]
    looks = space.vectors[[row for row, *_ in known]]
    found = [(own, present, weight) for own, (_, present, weight) in zip(looks, known, strict=True)]
    found += [(o.vector, o.present, o.weight) for o in space.outsiders if o.vector is not None]
    return Samples.of(found, space.vectors.shape[1])


def _rows_of(vectors: Vectors, values: dict[str, float]) -> tuple[Rows, Scores]:
    live = {vectors.rows[item]: value for item, value in values.items() if item in vectors.rows}
    return np.array(list(live), np.intp), np.array(list(live.values()), np.float32)
