"""From one file's bytes to its features. Knows nothing of any other file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
from PIL import Image
from threadpoolctl import threadpool_limits

from processors.concepts.alterations import AlterationScorer
from processors.concepts.clutter import ClutterScorer
from processors.concepts.scoring import ConceptScorer
from processors.decoding.pictures import Picture, decode, limit_decoder_threads
from processors.examples.regions import decode_region
from processors.faces import analysis
from processors.faces.catalog import FaceModels
from processors.matching import local_features
from processors.models.batches import SharedEncoder
from processors.models.catalog import EMBEDDING_MODEL
from processors.models.siglip import ImageEncoder, Vector
from processors.photos.capture import read_capture, read_software
from processors.photos.clutter import find_clutter
from processors.photos.colors import main_colors
from processors.photos.compression import jpeg_quality, low_compression
from processors.photos.lettering import PAGE_SIZE, PAGES, LetteringGate, read_lettering
from processors.photos.quality import QUALITY_SIZE, assess
from processors.photos.thumbnail import make_thumbnail
from processors.vectors import unpacked
from schemas.examples import Region
from schemas.faces import Faces
from schemas.features import Embedding, PhotoFacts, PhotoFeatures
from schemas.settings.extraction import ExtractionSettings
from schemas.video import Keyframe

DECODED_SIZE = max(local_features.WORKING_SIZE, analysis.WORKING_SIZE, QUALITY_SIZE)


class Extractor:
    """One to a process: the thread limits that it sets hold for the whole process."""

    def __init__(
        self,
        settings: ExtractionSettings,
        graph: Path | None,
        threads: int,
        face_models: FaceModels | None = None,
        ask_gpu: Callable[[bytes], bytes | None] | None = None,
    ) -> None:
        cv2.setNumThreads(threads)
        threadpool_limits(threads)
        limit_decoder_threads(threads)
        self._max_pixels = settings.max_pixels
        encoder = partial(SharedEncoder, ask_gpu) if ask_gpu else ImageEncoder
        self._encoder = encoder(graph, threads) if graph else None
        self._concepts = ConceptScorer()
        self._clutter = ClutterScorer()
        self._alterations = AlterationScorer()
        self._lettering = LetteringGate() if settings.text_in_pictures else None
        self.faces = analysis.FaceAnalyser(face_models, threads) if face_models else None

    def extract(self, data: bytes, faces: bool = True) -> PhotoFeatures:
        """Raises ItemError if the bytes are not a picture that can be read."""
        picture = decode(data, DECODED_SIZE, self._max_pixels)
        features = self._analyse(picture, faces)
        facts = features.facts.model_copy(update={"text": self.read_text(data, picture, features)})
        return features.model_copy(update={"facts": facts})

    def read_text(self, data: bytes, picture: Picture, features: PhotoFeatures) -> str:
        """Only where there is likely to be some, since it costs more than all the rest."""
        if not self._lettering:
            return ""
        if features.facts.clutter in PAGES:
            return read_lettering(decode(data, PAGE_SIZE, self._max_pixels).image)
        if embedding := features.embedding:
            vector = unpacked(embedding.vector)
            if self._lettering.passes(vector):
                return read_lettering(picture.image)
        return ""

    def extract_example(self, data: bytes, region: Region | None) -> PhotoFeatures:
        """Of the region alone, if there is one."""
        limits = DECODED_SIZE, self._max_pixels
        picture = decode_region(data, region, *limits) if region else decode(data, *limits)
        return self._analyse(picture, faces=True)

    def extract_keyframe(
        self, image: Image.Image, size: tuple[int, int], time: float, faces: bool
    ) -> tuple[Keyframe, Faces | None]:
        """The part of a photo's analysis that suits a frame, which is displayed at `size`."""
        vector = self._encoder.embed(image) if self._encoder else None
        found = self.faces.analyse(image, size) if self.faces and faces else None
        keyframe = Keyframe(
            time=round(time, 3),
            quality=assess(image, 1.0, found),
            concepts={} if vector is None else self._concepts.best(vector),
            colors=main_colors(image),
            embedding=None if vector is None else _embedding(vector),
            thumbnail=make_thumbnail(image),
        )
        return keyframe, found

    def _analyse(self, picture: Picture, faces: bool) -> PhotoFeatures:
        embedding, alterations, concepts, leads = None, None, {}, {}
        if self._encoder:
            vector = self._encoder.embed(picture.image)
            embedding = _embedding(vector)
            concepts, leads = self._concepts.best(vector), self._clutter.leads(vector)
            alterations = self._alterations.hints(vector)
        found = self.faces.analyse(picture.image, picture.size) if self.faces and faces else None

        saved_at = jpeg_quality(picture.quantisation) if picture.quantisation else None
        intact = low_compression(saved_at, picture.centre, picture.block_size)
        quality = assess(picture.image, intact, found)
        facts = PhotoFacts(
            format=picture.format,
            width=picture.size[0],
            height=picture.size[1],
            damaged=picture.damaged,
            jpeg_quality=saved_at,
            software=read_software(picture.tags),
            capture=read_capture(picture.tags),
            quality=quality,
            clutter=find_clutter(picture, leads, quality.sharpness),
            alterations=alterations,
            concepts=concepts,
            colors=main_colors(picture.image),
        )
        return PhotoFeatures(
            facts=facts,
            embedding=embedding,
            local=local_features.describe(picture.image),
            thumbnail=make_thumbnail(picture.image),
            faces=found,
        )


def _embedding(vector: Vector) -> Embedding:
    return Embedding(model=EMBEDDING_MODEL, vector=vector.astype("<f2").tobytes())
