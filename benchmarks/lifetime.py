"""A simulated lifetime of photos, as the records that extractors would make of it.

Occasions hold moments, moments hold scenes, and scenes hold shots. Each level's vector strays from
the one above by noise with the covariance of real vectors, as far as real ones do. Keypoints,
thumbnails, facts and face boxes are those of a pool of real photos, scene for scene.
"""

import hashlib
import random
from datetime import UTC, datetime, timedelta, timezone
from itertools import count

import numpy as np

from processors.faces.catalog import DLIB
from processors.grouping.partitions import group_by
from processors.matching.local_features import SKETCH_SIZE
from schemas.faces import Faces
from schemas.features import Capture, Location
from schemas.names import revision, revision_time
from schemas.records import Analysed
from schemas.sources import Source

POOL_SETS = ("holidays", "albums", "coco", "flickr8k", "imagenet", "ukbench")
# Shares of the variance. Unrelated photos have a cosine of 0.5, so those of one occasion get 0.65,
# of one moment 0.65 to 0.89 and of one scene 0.94, as in the pool.
OCCASION, MOMENT_AND_SCENE, LEAST_SCENE, SHOT = 0.3, 0.58, 0.1, 0.12
UNDATED, COPIED, AWAY = 0.1, 0.03, 0.3
FRIENDS, STRANGERS = 200, 0.3
OCCASIONS_OF_A_CAMERA = 400
FIRST_DAY, SENT = datetime(1940, 6, 1, 9), datetime(1990, 1, 1, tzinfo=UTC)
SUMMER_TIME = timezone(timedelta(hours=2))


class Cloud:
    """Draws from the distribution of some real vectors."""

    def __init__(self, vectors):
        self.mean, self._rng = vectors.mean(axis=0), np.random.default_rng(0)
        self._real = vectors - self.mean
        _, spreads, axes = np.linalg.svd(self._real, full_matrices=False)
        self._axes, self._drawn = spreads[:, None] * axes / len(vectors) ** 0.5, []

    def reseed(self, seed):
        self._rng, self._drawn = np.random.default_rng([seed, len(self.mean)]), []

    def noise(self, share):
        if not self._drawn:
            weights = self._rng.standard_normal((512, len(self._axes)), np.float32)
            self._drawn = list(weights @ self._axes)
        return share**0.5 * self._drawn.pop()

    def subject(self, share):
        """Half of it is a real photo's, so that subjects recur as dogs and beaches do."""
        real = self._real[self._rng.integers(len(self._real))]
        return (share / 2) ** 0.5 * real + self.noise(share / 2)

    def packed(self, offset):
        vector = self.mean + offset
        return (vector / np.linalg.norm(vector)).astype("<f2").tobytes()


class Lifetime:
    def __init__(self, pool):
        members = sorted(pool.items.page(), key=lambda member: member.sha256)
        features = {member.sha256: pool.pictures.features(member.sha256) for member in members}
        scenes = group_by(members, lambda member: member.scene or member.id).values()
        self._scenes = [[features[member.sha256] for member in scene] for scene in scenes]
        self._looks = Cloud(pool.pictures.vectors(list(features)))
        seen = [face for each in features.values() if each.faces for face in each.faces.faces]
        clear = [np.frombuffer(face.embedding, "<f2") for face in seen if face.embedding]
        self._faces = Cloud(np.array(clear, np.float32)) if clear else None
        self._friends = [self._stranger() for _ in range(FRIENDS if clear else 0)]
        self._deck = []

    def records(self, collection, after=None):
        """With `after`, the revision of an earlier record, it goes on with a later occasion."""
        first = (revision_time(after) - SENT).days + 1 if after else 0
        self._random, self._rng = random.Random(first), np.random.default_rng(first)
        self._looks.reseed(first)
        if self._faces:
            self._faces.reseed(first)
        for occasion in count(first):
            # An occasion is sent each day, so that a revision tells where to go on.
            sent = (SENT + timedelta(days=occasion, seconds=second) for second in count())
            for capture, features in self._occasion(occasion):
                record = _record(collection, next(sent), capture, features)
                yield record
                if self._random.random() < COPIED:
                    yield _record(collection, next(sent), capture, features, record.sha256)

    def _occasion(self, number):
        """About 100 photos on average, from a phone and a camera whose clock is an hour slow."""
        chance = self._random
        subject, generation = self._looks.subject(OCCASION), number // OCCASIONS_OF_A_CAMERA
        place = Location(lat=48.2, lon=16.4)
        if chance.random() < AWAY:
            place = Location(lat=chance.uniform(37, 55), lon=chance.uniform(-5, 25))
        # A few people are at most occasions, and most at few.
        odds = [1 / (rank + 1) for rank in range(len(self._friends))]
        company = chance.choices(self._friends, odds, k=8) if odds else []
        self._time = FIRST_DAY + timedelta(days=3 * number + chance.random())
        for _ in range(1 + int(chance.expovariate(1 / 5))):
            variety = chance.uniform(LEAST_SCENE, MOMENT_AND_SCENE)
            moment = subject + self._looks.noise(MOMENT_AND_SCENE - variety)
            self._time += timedelta(hours=chance.uniform(1, 4))
            for _ in range(1 + int(chance.expovariate(1 / 15))):
                scene, dated = moment + self._looks.noise(variety), chance.random() >= UNDATED
                self._time += timedelta(seconds=chance.uniform(20, 200))
                cast, layout = {}, self._rng.permutation(SKETCH_SIZE**2)
                for real in self._deal():
                    self._time += timedelta(seconds=chance.uniform(1, 10))
                    capture = self._capture(generation, place) if dated else Capture()
                    yield capture, self._shot(real, scene, capture, layout, company, cast)

    def _deal(self):
        if not self._deck:
            self._deck = self._random.sample(self._scenes, len(self._scenes))
        return self._deck.pop()

    def _capture(self, generation, place):
        time, source = self._time.replace(microsecond=0), "exif"
        if self._random.random() < 0.2:
            slow = time - timedelta(hours=1)
            return Capture(taken_at=slow, time_source=source, device=f"Camera {generation}")
        time = time.replace(tzinfo=SUMMER_TIME)
        device = f"Phone {generation}"
        return Capture(
            taken_at=time, time_source=source, device=device, location=place, gps_time=time
        )

    def _shot(self, real, scene, capture, layout, company, cast):
        vector = self._looks.packed(scene + self._looks.noise(SHOT))
        # Or else every picture would have the layout of thousands of others.
        sketch = real.local.sketch and np.frombuffer(real.local.sketch, np.uint8)[layout].tobytes()
        changes = {
            "local": real.local.model_copy(update={"sketch": sketch}),
            "facts": real.facts.model_copy(update={"capture": capture}),
            "embedding": real.embedding.model_copy(update={"vector": vector}),
        }
        if self._faces:
            faces = [self._face(face, n, company, cast) for n, face in enumerate(real.faces.faces)]
            changes["faces"] = Faces(model=DLIB, faces=faces)
        return real.model_copy(update=changes)

    def _face(self, real, place, company, cast):
        if place not in cast:
            free = [who for who in company if not any(who is other for other in cast.values())]
            known = free and self._random.random() >= STRANGERS
            cast[place] = self._random.choice(free) if known else self._stranger()
        embedding = self._faces.packed(cast[place] + self._faces.noise(0.25))
        return real.model_copy(update={"embedding": real.embedding and embedding})

    def _stranger(self):
        return self._faces.noise(0.75)


def _record(collection, sent, capture, features, sha256=None):
    digest = hashlib.sha256(str(sent).encode()).hexdigest()
    name = f"{sent:%y%m%d}/IMG_{sent:%H%M%S}.jpg"
    return Analysed(
        collection=collection,
        subject=digest[-20:],
        revision=revision(sent, "life"),
        source=Source(uri=f"file:///photos/{name}", name=name, size=4_000_000),
        sha256=sha256 or digest,
        capture=capture,
        features=features,
    )
