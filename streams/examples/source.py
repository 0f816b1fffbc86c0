"""Examples, as a source of scores for a search."""

from collections.abc import Iterator, Sequence

import numpy as np

from processors.examples.classifier import same_kind
from processors.examples.likeness import Photos, Specimen, find_alike
from processors.matching.picture import Picture
from processors.models.catalog import EMBEDDING_SIZE
from processors.search.evidence import Evidence, Scores
from processors.search.matrix import best_cosines
from schemas.documents import DocumentFeatures
from streams.examples.documents import like_documents
from streams.examples.faces import like_faces
from streams.examples.specimens import read_both, specimen
from streams.search.context import Context


def by_example(context: Context) -> Iterator[Evidence]:
    """Photos and videos find each other, and documents find documents."""
    if context.request.by == "face":
        yield like_faces(context)
        return
    given = read_both(context, specimen)
    photos = [[one for one in side if isinstance(one, Specimen)] for side in given]
    documents = [[one for one in side if isinstance(one, DocumentFeatures)] for side in given]
    if photos[0]:
        yield from _like_photos(context, *photos)
    if documents[0]:
        yield from like_documents(context, *documents)


def _like_photos(
    context: Context, like: Sequence[Specimen], unlike: Sequence[Specimen]
) -> Iterator[Evidence]:
    vectors, embedded = context.vectors, context.vectors.has_photo_vector
    if (vectors.is_photo & ~embedded).any():
        context.notices.append(
            "Photos that were analysed without the SigLIP 2 model were left out. "
            "Run `keepwell reanalyse`."
        )

    def picture(row: int) -> Picture | None:
        features = context.collection.pictures.features(vectors.checksum(row))
        return Picture(features) if features else None

    keyframes = vectors.keyframes
    best = keyframes.best(best_cosines(keyframes.vectors, _matrix(like)))
    looks = vectors.photos.replaced(keyframes.rows[best], keyframes.vectors[best])
    if context.request.by == "kind":
        found = [same_kind(looks, embedded, _matrix(like), _matrix(unlike))]
    else:
        photos = Photos(looks, embedded & context.scope, vectors.groups, picture)
        found = find_alike(photos, like, unlike, same_object=context.request.by == "object")
    time_codes = keyframes.time_codes(best)
    yield from (one._replace(time=time_codes) for one in found)


def _matrix(specimens: Sequence[Specimen]) -> Scores:
    return np.array([each.vector for each in specimens], np.float32).reshape(-1, EMBEDDING_SIZE)
