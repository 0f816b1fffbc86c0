"""Photos of the person whom some examples show."""

from collections.abc import Sequence

import numpy as np

from processors.examples.faces import common_faces, same_face
from processors.examples.regions import holds_centre
from processors.faces.catalog import EMBEDDING_SIZE
from processors.faces.sightings import (
    THRESHOLDS,
    Sighting,
    sightings_of,
    trusted_length,
    vectors_of,
)
from processors.search.evidence import Evidence, Scores
from processors.search.matrix import Matrix
from processors.vectors import unpacked
from schemas.errors import UsageError
from schemas.examples import SearchExample
from schemas.faces import Faces
from schemas.features import PhotoFeatures
from streams.examples.analysing import analyse_faces
from streams.examples.specimens import read_both, stored, unusable
from streams.search.context import Context
from streams.search.vectors import as_digests

OTHER_MODEL = "Faces from another model were left out. Run `keepwell reanalyse`."


def like_faces(context: Context) -> Evidence:
    """Faces are read afresh for each search, so that no cache outlives `ignore-faces`."""
    collection, vectors = context.collection, context.vectors
    if collection.ignores_faces:
        raise UsageError(f"Faces are switched off in “{collection.name}”.")
    like, unlike = read_both(context, _faces)
    model = like[0].model
    if len(like) == 1 and len(like[0].faces) > 1:
        context.notices.append(
            f"The example has {len(like[0].faces)} faces. The largest was taken, at "
            f"{_box(like[0], 0)}; give a region for another."
        )

    def embeddings(examples: Sequence[Faces]) -> list[Scores]:
        return [vectors_of(_sightings(each)) for each in examples if each.model == model]

    keys, faces, lengths = _known_faces(context, model)
    # A photo that is marked wrong shows the person nowhere, so all its faces count.
    wrong = np.vstack([vectors_of([]), *embeddings(unlike)])
    right = common_faces(embeddings(like), THRESHOLDS[model])
    scores, relevant = same_face(faces, lengths, right, wrong, THRESHOLDS[model])

    # Sorted so that the first face of each picture is its best.
    order = np.lexsort((scores, relevant))[::-1]
    pictures = as_digests(keys[n].partition(":")[0] for n in order.tolist())
    chosen = np.append(order, -1)[vectors.first_among(pictures)]

    def where(row: int) -> list[str]:
        picture, _, place = keys[chosen[row]].partition(":")
        return [_box(collection.pictures.faces([picture])[picture], int(place))]

    def when(row: int) -> float | None:
        picture, _, place = keys[chosen[row]].partition(":")
        cast = collection.clips.casts([picture]).get(picture)
        return cast[int(place)].time if cast else None

    return Evidence(
        "face",
        np.append(scores.clip(0), 0).astype(np.float32)[chosen],
        np.append(relevant, False)[chosen],
        where,
        when,
    )


def _known_faces(context: Context, model: str) -> tuple[list[str], Matrix, Scores]:
    """Their keys, their vectors, and the lengths that those were shortened to."""
    keys, lengths, faces = list[str](), list[float](), Matrix((0, EMBEDDING_SIZE))
    for page in context.collection.rows.faces():
        own = [face for face in page if face[1] == model]
        if len(own) < len(page):
            context.notices.append(OTHER_MODEL)
        keys += [face[0] for face in own]
        lengths += [trusted_length(model, face[2]) for face in own]
        whole = unpacked(b"".join(face[3] for face in own)).reshape(-1, faces.shape[1])
        shortened = whole * np.array(lengths[len(faces) :], np.float32)[:, None]
        faces = faces.extended(len(keys), np.arange(len(faces), len(keys)), shortened)
    if not keys and OTHER_MODEL not in context.notices:
        context.notices.append(f"No face is known in “{context.collection.name}”.")
    return keys, faces, np.array(lengths, np.float32)


def _faces(context: Context, example: SearchExample) -> Faces:
    """Those in the region, or in the picture, largest first."""
    features, region = stored(context, example), example.region
    found = features.faces if isinstance(features, PhotoFeatures) else None
    if example.content is not None and not (found and found.model):
        if not context.settings.knows_people:
            raise unusable("The setting `faces` or `people` is off.")
        found = analyse_faces(example.content, context.settings, context.announce).faces
    if not (found and found.model in THRESHOLDS):
        raise unusable("It has no analysed faces. `keepwell doctor` checks the models.")
    meant = [
        face
        for face in found.faces
        if face.embedding and (not region or holds_centre(region, face.box))
    ]
    if not meant:
        raise unusable(f"No face was found in {'that region' if region else 'it'}.")
    return Faces(model=found.model, faces=meant)


def _sightings(faces: Faces) -> list[Sighting]:
    return sightings_of(faces, "", "", None)


def _box(faces: Faces, place: int) -> str:
    """As a region is typed."""
    return ",".join(map(str, faces.faces[place].box))
