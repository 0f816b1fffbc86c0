"""Finding the few stored faces that some changed ones have to be grouped with."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from processors.faces.catalog import EMBEDDING_SIZE
from processors.faces.clustering import Block, same_outfit
from processors.faces.sightings import THRESHOLDS, FaceStore, Sighting, trusted_vectors, vectors_of
from processors.grouping.neighbours import NeighbourIndex
from processors.grouping.partitions import group_by

# A cluster of up to this many faces is taken apart whenever it is met, so that early mistakes
# are undone. A larger one stands whole, and this many of its faces speak for it.
SAMPLE = 64
NEAREST_FACES = 48
NEAREST_CLUSTERS = 4
NEAREST_IN_TIME = 16
_PAGE = 4096


class FaceIndex:
    """An index to each embedder. It is a cache of the stored vectors."""

    def __init__(self) -> None:
        self._indexes: dict[str, NeighbourIndex] = defaultdict(
            lambda: NeighbourIndex(EMBEDDING_SIZE)
        )
        self._last_number = 0

    @property
    def memory(self) -> int:
        return sum(index.memory for index in self._indexes.values())

    def forget(self, numbers: Sequence[int]) -> None:
        for index in self._indexes.values() if numbers else ():
            index.remove(numbers)

    def clusters_near(self, store: FaceStore, model: str, vectors: NDArray[np.float32]) -> set[str]:
        """For each vector, the first few clusters among the faces that could be the same."""
        while page := store.after(self._last_number, _PAGE):
            for name, rows in group_by(page.items(), lambda row: row[1].model).items():
                numbers, faces = zip(*rows, strict=True)
                self._indexes[name].add(numbers, trusted_vectors(faces))
            self._last_number = max(page)
        # A mean cosine cannot reach what no single face does.
        least = THRESHOLDS[model].same
        found = [
            [number for number, cosine in row.items() if cosine >= least]
            for row in self._indexes[model].search(vectors, NEAREST_FACES)
        ]
        near = store.clusters_of({number for row in found for number in row})
        clusters: set[str] = set()
        for row in found:
            ranked = dict.fromkeys(near.get(number) for number in row)
            clusters.update([cluster for cluster in ranked if cluster][:NEAREST_CLUSTERS])
        return clusters


def dressed_like(store: FaceStore, faces: Sequence[Sighting]) -> list[Sighting]:
    """Faces from about the same time that could be one of these, and wear the same."""
    found = []
    for time, together in group_by(faces, lambda face: face.time).items():
        if time is None:
            continue
        model = together[0].model
        near = [f for f in store.around(time, NEAREST_IN_TIME) if f.cluster and f.model == model]
        plausible = vectors_of(together) @ vectors_of(near).T >= THRESHOLDS[model].plausible
        found += [near[b] for a, b in np.argwhere(plausible) if same_outfit(together[a], near[b])]
    return found


def gather(
    store: FaceStore,
    changed: Sequence[Sighting],
    clusters: Iterable[str],
    nearby: Sequence[Sighting],
    sides: Mapping[str, int],
) -> tuple[list[Sighting], list[Block]]:
    """The loose faces and the blocks. `sides` is by cluster."""
    loose = {face.key: face for face in changed}
    blocks = {}
    for cluster in clusters:
        members = store.members(cluster, SAMPLE + 1)
        if len(members) > SAMPLE:
            blocks[cluster] = Block(cluster, members[:SAMPLE], sides.get(cluster))
        else:
            loose = {face.key: face for face in members} | loose
    if blocks or sides:
        sampled = {face.key: face for block in blocks.values() for face in block.sample}
        for block in blocks.values():
            block.sample = [face for face in block.sample if face.key not in loose]
        photos = {face.photo for face in (*loose.values(), *sampled.values())}
        others = set(store.keys_in(photos, {*blocks, *sides})) - sampled.keys() - loose.keys()
        for face in *sampled.values(), *store.with_keys(sorted(others)), *nearby:
            if face.key in loose:
                continue
            # A distant cluster matters too if a ruling makes it one person with a near one.
            if face.cluster in sides and face.cluster not in blocks:
                blocks[face.cluster] = Block(face.cluster, [], sides[face.cluster])
            if face.cluster in blocks:
                blocks[face.cluster].seen.append(face)
    return list(loose.values()), list(blocks.values())
