"""Keeping a collection's people up to date as faces come and go."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count
from typing import Literal

import numpy as np

from processors.faces.clustering import Group, regroup
from processors.faces.neighbourhood import SAMPLE, FaceIndex, dressed_like, gather
from processors.faces.rulings import Sides, replay
from processors.faces.sightings import THRESHOLDS, FaceStore, Identity, Sighting, vectors_of
from processors.grouping.partitions import group_by
from schemas.faces import Ruling

AT_A_TIME = 24


class People:
    """One to a collection. It holds only a cache: drop it if a transaction is rolled back."""

    def __init__(self) -> None:
        self.index = FaceIndex()

    def update(
        self,
        store: FaceStore,
        added: Sequence[Sighting] = (),
        removed: Collection[str] = (),
        rulings: Sequence[Ruling] = (),
        reconsider: Iterable[Ruling] = (),
    ) -> set[str]:
        """Apply one batch, and return the people who changed, appeared or dissolved.

        `added` takes a known face again when its photo or time has changed. `rulings` are all
        that stand, oldest first, and `reconsider` those made or withdrawn since the last call.
        """
        return _Update(store, self.index, replay(rulings)).run(added, removed, reconsider)


def spell_out(
    store: FaceStore,
    action: Literal["name", "merge", "split"],
    keys: Collection[str],
    name: str | None = None,
) -> Ruling:
    """Record what a decision means now. Call it once, and store the ruling with the decision.

    `name` and `merge` apply to the whole of each face's person; `split` takes the faces out.
    """
    faces = store.with_keys(keys)
    identities = store.identities()
    clusters = {face.cluster for face in faces}
    people = {identities[cluster].person for cluster in clusters if cluster in identities}
    clusters |= {cluster for cluster, known in identities.items() if known.person in people}
    witnesses = [face for cluster in sorted(clusters) for face in store.members(cluster, SAMPLE)]
    if action == "split":
        # A cluster's faces in one photo are one face in several copies, and they leave together.
        places = {(face.photo, face.cluster) for face in faces}
        pictures = {face.picture for face in faces}
        mates = store.in_photos({face.photo for face in faces})
        copies = {
            f.key for f in mates if (f.photo, f.cluster) in places and f.picture not in pictures
        }
        leaving = copies.union(keys)
        staying = {
            face.key
            for cluster in clusters
            for face in store.members(cluster, SAMPLE + len(leaving))
        }
        return Ruling(action=action, faces=sorted(leaving), others=sorted(staying - leaving))
    mates = store.in_photos({face.photo for face in faces + witnesses})
    united = {face.key for face in mates if face.cluster in clusters}
    return Ruling(action=action, faces=sorted(united.union(keys)), name=name)


class _Update:
    def __init__(self, store: FaceStore, index: FaceIndex, sides: Sides) -> None:
        self._store = store
        self._index = index
        self._sides = sides
        self._ruled = {face.key: face.cluster for face in store.with_keys(sides.of)}
        self._changed: set[str] = set()
        self._unsettled: set[str] = set()

    def run(
        self, added: Sequence[Sighting], removed: Collection[str], reconsider: Iterable[Ruling]
    ) -> set[str]:
        store = self._store
        known = {face.key: face for face in store.with_keys([face.key for face in added])}
        replaced = {f.key for f in added if known.get(f.key, f).embedding != f.embedding}
        self._remove(replaced.union(removed))
        kept = known.keys() - replaced - set(removed)
        store.save([f._replace(cluster=known[f.key].cluster) for f in added if f.key in kept])
        moved = [f for f in added if f.key in kept and f[:-1] != known[f.key][:-1]]
        self._unsettled |= {photo for f in moved for photo in (f.photo, known[f.key].photo)}
        self._changed |= {known[face.key].cluster for face in moved}
        ruled = {key for ruling in reconsider for key in (*ruling.faces, *ruling.others)}
        self._unsettled |= {face.photo for face in store.with_keys(ruled)}

        self._settle([face._replace(cluster="") for face in added if face.key not in kept])
        self._consolidate()
        return self._identify()

    def _remove(self, keys: set[str]) -> None:
        gone = self._store.with_keys(keys)
        self._index.forget(self._store.delete(keys))
        for face in gone:
            self._ruled.pop(face.key, None)
        clusters = {face.cluster for face in gone}
        self._changed |= clusters
        rest = [face for cluster in clusters for face in self._store.members(cluster, 1)]
        self._unsettled |= {face.photo for face in gone + rest}

    def _settle(self, new: Sequence[Sighting] = ()) -> None:
        """Place the new faces and those of the unsettled photos, a few photos at a time."""
        new_in = group_by(new, lambda face: face.photo)
        self._unsettled |= new_in.keys()
        while self._unsettled:
            photos, self._unsettled = sorted(self._unsettled), set()
            for faces in self._chunks(photos, new_in):
                for model, alike in sorted(group_by(faces, lambda face: face.model).items()):
                    nearby = dressed_like(self._store, alike)
                    clusters = self._index.clusters_near(self._store, model, vectors_of(alike))
                    clusters |= {face.cluster for face in alike + nearby if face.cluster}
                    self._regroup(model, alike, clusters, nearby)

    def _chunks(
        self, photos: list[str], new_in: dict[str, list[Sighting]]
    ) -> Iterator[list[Sighting]]:
        faces: list[Sighting] = []
        for photo in photos:
            faces += new_in.pop(photo, []) + self._store.in_photos([photo])
            if len(faces) >= AT_A_TIME:
                yield faces
                faces = []
        yield faces

    def _consolidate(self) -> None:
        """Show each changed cluster its neighbours once more, now that it has its final shape."""
        samples = (self._store.members(cluster, SAMPLE) for cluster in sorted(self._changed))
        centres = [(s[0], vectors_of(s).mean(axis=0)) for s in samples if len(s) > 1]
        for model, waiting in group_by(centres, lambda centre: centre[0].model).items():
            for start in range(0, len(waiting), AT_A_TIME):
                faces, vectors = zip(*waiting[start : start + AT_A_TIME], strict=True)
                clusters = self._index.clusters_near(self._store, model, np.array(vectors))
                clusters |= {f.cluster for f in self._store.with_keys([f.key for f in faces])}
                self._regroup(model, [], clusters, [])
        self._settle()

    def _regroup(
        self, model: str, changed: list[Sighting], clusters: set[str], nearby: list[Sighting]
    ) -> None:
        loose, blocks = gather(self._store, changed, clusters, nearby, self._cluster_sides())
        groups = regroup(loose, blocks, self._sides.of, THRESHOLDS[model])
        used = {block.cluster for block in blocks}
        # The larger part of a cluster that divides keeps its label.
        for group in sorted(groups, key=lambda group: -len(group.appearances)):
            if group.blocks:
                self._move(group.faces, self._unite_blocks(group))
            elif faces := group.faces:
                former = Counter(f.cluster for f in faces if f.cluster and f.cluster not in used)
                label = min(former, key=lambda c: (-former[c], c), default=None)
                label = label or self._new_label(faces[0].key, used | clusters)
                used.add(label)
                self._move(faces, label)

    def _unite_blocks(self, group: Group) -> str:
        """The smaller ones are relabelled, so no face is moved more than log n times."""
        if len(group.blocks) == 1:
            return group.blocks[0].cluster
        (_, largest), *others = sorted(
            ((self._store.size(block.cluster), block.cluster) for block in group.blocks),
            reverse=True,
        )
        for size, cluster in others:
            faces = self._store.members(cluster, size)
            mates = self._store.in_photos({face.photo for face in faces})
            self._unsettled |= {face.photo for face in mates if face.cluster == largest}
            self._move(faces, largest)
        return largest

    def _new_label(self, key: str, used: set[str]) -> str:
        labels = (hashlib.sha256(f"{key} {n}".encode()).hexdigest()[:16] for n in count())
        return next(x for x in labels if x not in used and not self._store.members(x, 1))

    def _move(self, faces: Iterable[Sighting], cluster: str) -> None:
        if moved := [face for face in faces if face.cluster != cluster]:
            self._store.save([face._replace(cluster=cluster) for face in moved])
            self._changed |= {cluster} | {face.cluster for face in moved if face.cluster}
            self._ruled |= {face.key: cluster for face in moved if face.key in self._sides.of}

    def _cluster_sides(self) -> dict[str, int]:
        """While a split is under way, the cluster belongs to those who stay."""
        pairs = {(self._sides.of[key], cluster) for key, cluster in self._ruled.items()}
        return {cluster: side for side, cluster in sorted(pairs, reverse=True)}

    def _identify(self) -> set[str]:
        before = self._store.identities()
        after: dict[str, Identity] = {}
        sides = self._cluster_sides()
        for side, clusters in group_by(sides, sides.__getitem__).items():
            # A person keeps their id. Of several that were merged, the largest gives it.
            own = [c for c in clusters if c not in before or before[c].person == c] or clusters
            if len(own) > 1:
                own = [c for c in own if c in before] or own
            person = max(own, key=lambda c: (self._store.size(c), c)) if own[1:] else own[0]
            after |= dict.fromkeys(clusters, Identity(person, self._sides.names.get(side)))
        if after != before:
            self._store.save_identities(after)
        changed = self._changed | {cluster for cluster, _ in before.items() ^ after.items()}
        return {
            known[cluster].person if cluster in known else cluster
            for known in (before, after)
            for cluster in changed
        }
