"""A store of faces in memory, made-up faces to put in it, and the face models."""

import os
from bisect import bisect_left, insort
from collections import defaultdict
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from processors.faces.catalog import DLIB_FILE, SFACE, YUNET_REEXPORT, prepare_faces
from processors.faces.sightings import Sighting
from processors.models.graph import Graph
from schemas.settings.extraction import ExtractionSettings


class MemoryStore:
    def __init__(self):
        self.faces = {}
        self.rows_read = 0
        self._numbers, self._keys, self._identities = {}, [None], {}
        self._clusters, self._photos, self._times = defaultdict(list), defaultdict(list), []

    def save(self, faces):
        for face in faces:
            if face.key in self.faces:
                self._unlist(self.faces[face.key])
            else:
                self._numbers[face.key] = len(self._keys)
                self._keys.append(face.key)
            self.faces[face.key] = face
            for index, entry in self._entries(face):
                insort(index, entry)

    def delete(self, keys):
        known = [key for key in keys if key in self.faces]
        for key in known:
            self._unlist(self.faces.pop(key))
            self._keys[self._numbers[key]] = None
        return [self._numbers.pop(key) for key in known]

    def with_keys(self, keys):
        found = [self.faces[key] for key in keys if key in self.faces]
        self.rows_read += len(found)
        return found

    def clusters_of(self, numbers):
        return {number: face.cluster for number, face in self.with_numbers(numbers).items()}

    def with_numbers(self, numbers):
        return {self._numbers[f.key]: f for f in self.with_keys(self._keys[n] for n in numbers)}

    def in_photos(self, photos):
        return self.with_keys(key for photo in photos for key in self._photos[photo])

    def keys_in(self, photos, clusters):
        return [face.key for face in self.in_photos(photos) if face.cluster in clusters]

    def members(self, cluster, limit):
        return self.with_keys(key for _, key in self._clusters[cluster][:limit])

    def size(self, cluster):
        return len(self._clusters[cluster])

    def around(self, time, limit):
        place = bisect_left(self._times, (time, ""))
        return self.with_keys(key for _, key in self._times[max(0, place - limit) : place + limit])

    def after(self, number, limit):
        living = [n for n in range(number + 1, len(self._keys)) if self._keys[n]]
        return self.with_numbers(living[:limit])

    def identities(self):
        return dict(self._identities)

    def save_identities(self, identities):
        self._identities = dict(identities)

    def identity(self, key):
        """The face's person and their name."""
        cluster = self.faces[key].cluster
        return tuple(self._identities.get(cluster, (cluster, None)))

    def people(self):
        found = defaultdict(set)
        for key in self.faces:
            found[self.identity(key)[0]].add(key)
        return dict(found)

    def _entries(self, face):
        yield self._clusters[face.cluster], (face.poor, face.key)
        yield self._photos[face.photo], face.key
        if face.time is not None:
            yield self._times, (face.time, face.key)

    def _unlist(self, face):
        for index, entry in self._entries(face):
            del index[bisect_left(index, entry)]


class Cast:
    """Makes faces whose cosines are like SFace's: 0.6 within a person and 0 between two."""

    def __init__(self, seed=0):
        self.rng = np.random.default_rng(seed)

    def person(self, like=None, cosine=0):
        vector = self.rng.normal(size=128)
        if like is None:
            return vector / np.linalg.norm(vector)
        vector -= like * (vector @ like)
        return cosine * like + (1 - cosine**2) ** 0.5 * vector / np.linalg.norm(vector)

    def face(self, person, cosine=0.78, **fields):
        key = self.rng.bytes(8).hex()
        embedding = self.person(person, cosine).astype("<f2").tobytes()
        picture = fields.get("picture", key)
        return Sighting(key, picture, picture, None, SFACE, embedding, b"", 1)._replace(**fields)

    def faces(self, person, count, **fields):
        return [self.face(person, **fields) for _ in range(count)]


def find_yunet():
    """The detector's file, from the shared test models or else from Hugging Face. May be None."""
    folder = Path(os.environ.get("TEST_MODELS", Path(__file__).parents[3] / "shared" / "models"))
    if (copy := folder / YUNET_REEXPORT).is_file():
        return copy
    models = prepare_faces(ExtractionSettings(), print)
    return models and models.detector_graph


def dlib_weights():
    # Located rather than imported, since the package's own code needs an old setuptools.
    package = distribution("face-recognition-models")
    return Path(package.locate_file(f"face_recognition_models/models/{DLIB_FILE}"))


def fill_models_folder(folder):
    """Make a KEEPWELL_MODELS folder with YuNet and dlib, or skip the test."""
    if not (yunet := find_yunet()):
        pytest.skip("needs YuNet, which did not download; set TEST_MODELS to a folder with it")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / YUNET_REEXPORT).symlink_to(yunet)
    (folder / DLIB_FILE).symlink_to(dlib_weights())
    return folder


def tiny_sface():
    """An ONNX file with SFace's signature: a random projection of the face's coarse colours."""
    graph = Graph()
    pixels = graph.input("data", np.float32, (1, 3, 112, 112))
    coarse = graph.add("AveragePool", pixels, kernel_shape=[14, 14], strides=[14, 14])
    weights = np.random.default_rng(0).normal(size=(3 * 8 * 8, 128)).astype(np.float32)
    flat = graph.reshape(coarse, 1, len(weights))
    return graph.serialise(graph.add("MatMul", flat, weights - weights.mean(axis=0)))


def astronaut():
    """NASA's portrait of Eileen Collins, 512 pixels square, from scikit-image."""
    return Image.open(distribution("scikit-image").locate_file("skimage/data/astronaut.png"))
