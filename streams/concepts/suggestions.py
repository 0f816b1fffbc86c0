"""What to label next."""

import numpy as np

from processors.grouping.partitions import group_by
from processors.learning.doubts import MOST_DOUBTFUL, most_doubtful
from processors.models.catalog import Announce
from schemas.concepts import Doubt
from schemas.settings.combined import Settings
from streams.concepts.models import Trainer
from streams.search.vectors import vectors_of
from streams.store import concepts
from streams.store.store import Collection


def doubts(
    collection: Collection, name: str, limit: int, settings: Settings, announce: Announce
) -> list[Doubt]:
    vectors = vectors_of(collection)
    if not (trained := Trainer(collection, vectors, settings, announce, announce).trained(name)):
        raise concepts.unknown(collection, name)
    scores = trained.scores()
    # A copy of a labelled item, or another shot of its scene, has little more to teach.
    labelled, groups = vectors.mask(trained.taught.labels), vectors.groups
    settled = labelled | np.isin(groups, groups[labelled & (groups != 0)])
    # Nor is anyone asked about a spare copy, or about what is excluded or missing.
    settled |= vectors.worth <= 0
    kinds = [(space.vectors, space.has_vector) for space, _ in trained.models]
    # Sound recordings have vectors of zeros, so none counts as like another.
    kinds.append((vectors.photos, vectors.is_audio))
    rows = [
        row
        for matrix, among in kinds
        for row in most_doubtful(scores, matrix, among & ~settled, limit)
    ]
    rows.sort(key=lambda row: abs(scores[row] - MOST_DOUBTFUL))
    scenes = group_by(rows, lambda row: vectors.groups[row] or vectors.ids[row]).values()
    chosen = {vectors.ids[row]: float(scores[row]) for row, *_ in [*scenes][:limit]}
    names = {member.id: member.name for member in collection.items.where("id", chosen)}
    return [Doubt(item=i, name=names[i], score=round(chosen[i], 3)) for i in chosen if i in names]
