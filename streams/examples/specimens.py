"""From an example, be it a file or an item, to what it is compared by."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from io import BytesIO
from typing import TypeVar

from PIL import Image

from processors.decoding.sniffing import is_clip, is_picture
from processors.examples.likeness import Specimen
from processors.examples.regions import clipped, scaled
from processors.grouping.posters import as_picture
from processors.matching.picture import Picture
from processors.models.catalog import EMBEDDING_MODEL
from processors.vectors import unpacked
from schemas.documents import DocumentFeatures
from schemas.errors import FailureCode, ItemError, ModelUnavailableError, UsageError
from schemas.examples import Region, SearchExample
from schemas.features import PhotoFeatures
from schemas.records import Features
from streams.examples.analysing import analyse_clip, analyse_looks, analyse_text
from streams.search.context import Context
from streams.sources.opened import Opened
from streams.store import views

T = TypeVar("T")

NO_LOOKS = "A sound recording has no looks to compare."


def read_both(
    context: Context, read: Callable[[Context, SearchExample], T]
) -> tuple[list[T], list[T]]:
    """Like and unlike. One that cannot be used is left out with a notice, unless it is the last."""
    problems = []

    def usable(examples: Sequence[SearchExample]) -> Iterator[T]:
        for example in examples:
            try:
                yield read(context, example)
            except (ItemError, ModelUnavailableError) as error:
                problems.append(f"{example.label} cannot be used. {error}")

    if not (like := list(usable(context.request.like))):
        raise UsageError(problems[0])
    unlike = list(usable(context.request.unlike))
    context.notices += problems
    return like, unlike


def stored(context: Context, example: SearchExample) -> PhotoFeatures | DocumentFeatures | None:
    """A file that the collection holds needs no second analysis. A video counts as a picture."""
    if example.content is None:
        sha256 = views.member(context.collection, example.item or "").sha256
    else:
        sha256 = hashlib.sha256(example.content).hexdigest()
    collection = context.collection
    features = collection.pictures.features(sha256) or collection.documents.features(sha256)
    if not features and collection.clips.among([sha256]):
        raise unusable(NO_LOOKS)
    return features


def specimen(context: Context, example: SearchExample) -> Specimen | DocumentFeatures:
    features, data, region = stored(context, example), example.content, example.region
    if data is not None and is_picture(data):
        if region or not (features and _is_embedded(features)):
            features = analyse_looks(data, region, context.settings, context.announce)
    elif region:
        if not isinstance(features, PhotoFeatures):
            raise unusable("Only a photo has regions.")
        features = _part_of_thumbnail(context, features, region)
    elif data is not None and not features and is_clip(data):
        clip = analyse_clip(Opened.of(data), b"", context.settings, context.announce, speech=False)
        if not (poster := as_picture(clip)):
            raise unusable(NO_LOOKS)
        features = poster[0]
    elif data is not None and not features:
        features = _text(context, data, example.name)

    if isinstance(features, DocumentFeatures):
        return features
    if not (features and features.embedding and _is_embedded(features)):
        raise unusable("It was analysed without the SigLIP 2 model. Run `keepwell reanalyse`.")
    return Specimen(unpacked(features.embedding.vector), Picture(features))


def unusable(reason: str) -> ItemError:
    return ItemError(FailureCode.UNSUPPORTED, reason)


def _is_embedded(features: Features) -> bool:
    return bool(features.embedding and features.embedding.model == EMBEDDING_MODEL)


def _part_of_thumbnail(context: Context, features: PhotoFeatures, region: Region) -> PhotoFeatures:
    """The original may be out of reach, and the thumbnail never is."""
    size, thumbnail = (features.facts.width, features.facts.height), features.thumbnail
    region = scaled(clipped(region, size), size, Image.open(BytesIO(thumbnail)).size)
    return analyse_looks(thumbnail, region, context.settings, context.announce)


def _text(context: Context, data: bytes, name: str) -> DocumentFeatures:
    from processors.models.bert import fetch
    from processors.text.embedding import MODEL

    embed = bool(context.vectors.has_document_vector.any())
    try:
        if embed:
            fetch(MODEL, context.settings, context.announce)
    except ModelUnavailableError as error:
        context.notices.append(f"Documents were compared only by their key terms. {error}")
        embed = False
    return analyse_text(data, name, context.settings, context.announce, embed=embed)
