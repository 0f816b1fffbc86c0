"""Scores from what a collection was taught. The concept is a default one, so no model is read."""

import random

import pytest

from schemas.lessons import Annotation, Click, ConceptLabel
from schemas.names import Metadata
from schemas.records import Taught, Withdrawn
from streams.concepts.models import Trainer
from streams.concepts.suggestions import doubts
from streams.search.vectors import vectors_of
from tests.support.condensing import new_bench
from tests.support.records import at, decided, deleted, photo

PHOTOS = [photo(f"{kind}{n}", subject=kind) for kind in "abcdefgh" for n in range(6)]


def taught(number, lesson):
    return Taught(collection="c", subject=f"t{number}", revision=at(100 + number), lesson=lesson)


def label(number, item, present=True):
    return taught(number, ConceptLabel(concept="Tram", item=item, present=present, author="x"))


def clicks(*pairs):
    return [taught(n, Click(query=q, item=i, author="x")) for n, (q, i) in enumerate(pairs, 50)]


def scores(*batches):
    with new_bench() as bench:
        for batch in batches:
            bench.apply(*batch)
        vectors = vectors_of(collection := bench.store.collection("c"))
        trained = Trainer(collection, vectors, bench.settings, print, pytest.fail).trained("tram")
        found = trained.scores()
        return {item: pytest.approx(found[row], abs=1e-5) for item, row in vectors.rows.items()}


def kinds_of_best(found, count=6):
    return {item[0] for item in sorted(found, key=lambda item: -found[item].expected)[:count]}


def test_nobody_is_asked_about_a_copy_an_excluded_item_or_a_scene_twice():
    with new_bench() as bench:
        bench.apply(*PHOTOS[:5], photo("twin", content="a1", subject="a"), label(1, "a0"))
        bench.apply(decided("d", "exclude", ["a2"]), decided("e", "merge", ["a3", "a4"], "scene"))
        asked = doubts(bench.store.collection("c"), "tram", 9, bench.settings, print)
    assert sorted(each.item for each in asked) in (["a1", "a3"], ["a1", "a4"])


def test_scores_depend_only_on_what_stands():
    labels = [label(1, "a0"), label(2, "a1"), label(3, "b0", False)]
    plain = scores(PHOTOS + labels)
    assert (plain["a0"], plain["b0"], kinds_of_best(plain)) == (1, 0, {"a"})

    gone = [photo("gone", subject="c"), label(5, "gone"), deleted("gone", sent=300)]
    withdrawn = [label(4, "c0"), Withdrawn(collection="c", subject="t4", revision=at(200))]
    history = PHOTOS + labels + gone + withdrawn + [label(0, "b0")]
    random.Random(0).shuffle(history)
    again = scores(history[:20], history[20:40], history[40:])
    assert {item: score.expected for item, score in again.items()} == plain


def test_tags_teach_and_a_label_overrules_them():
    tagged = [
        record.model_copy(update={"metadata": Metadata(tags=["Trams"] if n < 4 else ["home"])})
        for n, record in enumerate(PHOTOS)
        if n not in (4, 5)
    ]
    found = scores(tagged + PHOTOS[4:6] + [label(1, "a0", False)])
    assert (found["a0"], kinds_of_best(found, 5)) == (0, {"a"})


@pytest.mark.parametrize("query", ["trams", "yellow tram"])
def test_clicks_teach_despite_a_slip(query):
    slip = [(query, "h0"), ("sofa", "h0"), ("sofa", "h0")]
    found = scores(PHOTOS + clicks(*[(query, f"d{n % 3}") for n in range(9)], *slip))
    assert kinds_of_best(found) == {"d"}


def test_an_annotations_grade_is_a_label():
    graded = Annotation(items=["e0", "e1", "e2"], concepts={"tram": 0.9}, author="x")
    found = scores([*PHOTOS, taught(1, graded)])
    assert (found["e0"], kinds_of_best(found)) == (0.9, {"e"})
