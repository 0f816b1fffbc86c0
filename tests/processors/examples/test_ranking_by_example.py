import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from processors.examples.classifier import same_kind
from processors.examples.faces import common_faces, same_face
from processors.examples.likeness import Photos, Specimen, find_alike
from processors.examples.regions import clipped, scaled
from processors.faces.catalog import SFACE
from processors.faces.sightings import THRESHOLDS
from processors.matching.picture import Picture
from schemas.errors import ItemError
from tests.support.records import features


def unit(rows):
    return (rows / np.linalg.norm(rows, axis=-1, keepdims=True)).astype(np.float32)


def clusters(count, size, spread):
    """Rows `size` at a time lie around one centre."""
    rng = np.random.default_rng(0)
    centres = unit(rng.normal(size=(count, 128))).repeat(size, axis=0)
    return unit(centres + spread * unit(rng.normal(size=centres.shape)))


def rows(mask):
    return np.flatnonzero(mask).tolist()


def test_a_classifier_finds_the_kind_and_stops():
    items = clusters(12, 10, spread=0.7)
    found = same_kind(items, np.ones(120, bool), items[:3], items[:0])
    assert rows(found.matched) == list(range(10))


def test_a_result_marked_wrong_takes_its_like_with_it():
    items = clusters(12, 10, spread=0.3)
    items[10:20] = unit(items[10:20] + 1.5 * items[:10])
    every = np.ones(120, bool)
    assert same_kind(items, every, items[:1], items[:0]).matched[10:20].all()
    assert rows(same_kind(items, every, items[:1], items[10:11]).matched) == list(range(10))


def test_the_face_that_group_photos_share_is_the_one_sought():
    faces = clusters(6, 5, spread=0.5)
    chosen = common_faces([faces[[5, 0]], faces[[10, 15, 1]], faces[[20]]], THRESHOLDS[SFACE])
    assert (chosen == faces[[0, 1, 20]]).all()
    scores, relevant = same_face(
        faces, np.ones(len(faces)), chosen[:2], faces[[4]], THRESHOLDS[SFACE]
    )
    assert relevant[:2].all() and not relevant[4:].any()
    assert scores[:4].min() > scores[5:].max()


def test_a_shot_gains_on_the_best_of_its_scene():
    example, *others = np.eye(5, dtype=np.float32)
    cosines = np.array([0.95, 0.8, 0.82, 0.3], np.float32)[:, None]
    vectors = cosines * example + np.sqrt(1 - cosines**2) * np.array(others)
    photos = Photos(vectors, np.ones(4, bool), np.array([7, 7, 0, 0]), lambda _: None)
    found = find_alike(photos, [Specimen(example, Picture(features("x")))], [], same_object=False)
    assert np.argsort(-sum(each.scores for each in found)).tolist() == [0, 1, 2, 3]
    assert rows(np.any([each.matched for each in found], axis=0)) == [0, 1, 2]


sides = st.tuples(st.integers(1, 9000), st.integers(1, 9000))


@given(st.tuples(st.integers(0, 9000), st.integers(0, 9000)), sides, sides, sides)
def test_a_region_stays_within_any_scale_of_its_picture(corner, extent, size, new_size):
    if corner[0] >= size[0] or corner[1] >= size[1]:
        with pytest.raises(ItemError, match="outside the picture"):
            clipped((*corner, *extent), size)
        return
    x, y, width, height = scaled(clipped((*corner, *extent), size), size, new_size)
    assert 0 <= x < x + width <= new_size[0] and 0 <= y < y + height <= new_size[1]
