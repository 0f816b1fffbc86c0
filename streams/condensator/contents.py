"""Storing the features of each distinct file, and dropping them with its last item."""

from processors.grouping.posters import as_picture, without_faces
from processors.models.catalog import EMBEDDING_MODEL
from processors.ranking.storyboard import storyboard
from processors.text.redundancy.sketches import candidate_keys
from schemas.documents import DocumentFeatures
from schemas.features import PhotoFeatures
from schemas.records import Facts, Features, embedder_of, is_unheard
from schemas.video import VideoFeatures
from streams.condensator.pending import Pending
from streams.store.store import Collection


class Contents:
    def __init__(self, collection: Collection, pending: Pending) -> None:
        self._collection = collection
        self._pictures, self._documents = collection.pictures, collection.documents
        self._pending = pending
        self._offered: dict[str, Features] = {}

    def offer(self, sha256: str, features: Features) -> None:
        held = self._offered.get(sha256)
        if held is None or _fullness(features) >= _fullness(held):
            self._offered[sha256] = features

    def refuse_faces(self) -> None:
        for sha256, features in self._offered.items():
            if isinstance(features, PhotoFeatures):
                self._offered[sha256] = features.model_copy(update={"faces": None})
            elif isinstance(features, VideoFeatures):
                self._offered[sha256] = without_faces(features)

    def upgrade(self) -> list[str]:
        """Replaces the analyses that were made without one of today's models, and names them."""
        better = [sha for sha, features in self._offered.items() if self._betters(sha, features)]
        for sha256 in better:
            self.remove(sha256)
            self._add(sha256)
        return better

    def facts(self, sha256: str) -> Facts:
        """Stores what was offered, if nothing is stored yet."""
        if not (stored := self._collection.facts([sha256])):
            self._add(sha256)
        return stored.get(sha256) or self._offered[sha256].facts

    def remove(self, sha256: str) -> None:
        if self._documents.model(sha256) is None:
            self._pending.pictures |= self._collection.clip_links.remove(sha256)
            self._collection.clips.remove(sha256)
            links = self._collection.links
            self._pending.lost_copies += links.copies([sha256])
            self._pending.pictures |= links.remove(sha256)
            if (number := self._pictures.number(sha256)) is not None:
                self._collection.layouts.remove(number)
                self._pictures.remove(sha256)
                self._pending.removed_pictures.append(number)
        else:
            self._pending.pictures |= self._collection.document_links.remove(sha256)
            self._documents.remove(sha256)

    def _add(self, sha256: str) -> None:
        features = self._offered[sha256]
        if isinstance(features, DocumentFeatures):
            self._documents.add(sha256, features, candidate_keys(features.sketch))
            self._pending.new_documents.append(sha256)
        elif isinstance(features, VideoFeatures):
            from processors.video import copies

            picture, cast = as_picture(features) or (None, [])
            keys = copies.candidate_keys(features.fingerprint)
            self._collection.clips.add(sha256, features, storyboard(features), cast, keys)
            self._pending.new_clips.append(sha256)
            if picture:
                self._add_picture(sha256, picture)
        else:
            self._add_picture(sha256, features)

    def _add_picture(self, sha256: str, features: PhotoFeatures) -> None:
        number = self._pictures.add(sha256, features)
        if features.local.sketch:
            self._collection.layouts.add(number, features.local.sketch)
        self._pending.new_pictures.append(sha256)

    def _betters(self, sha256: str, features: Features) -> bool:
        if isinstance(features, DocumentFeatures):
            return features.embedding is not None and self._documents.model(sha256) == ""
        clips = self._collection.clips
        model, face_model = self._pictures.model(sha256), self._pictures.face_model(sha256)
        stored = model == EMBEDDING_MODEL, not clips.is_unheard(sha256), bool(face_model)
        new, is_stored = _fullness(features), model is not None or bool(clips.among([sha256]))
        other_faces = embedder_of(features) not in (None, "", face_model)
        return is_stored and (new > stored or (new == stored and other_faces))


def _fullness(features: Features) -> tuple[bool, bool, bool]:
    if isinstance(features, DocumentFeatures):
        return features.embedding is not None, True, False
    embedded = features.embedding is not None and features.embedding.model == EMBEDDING_MODEL
    return embedded, not is_unheard(features), bool(embedder_of(features))
