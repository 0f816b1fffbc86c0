"""The query language on stored collections. With no vectors in them, no model is needed."""

from math import isfinite
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schemas.features import Location
from schemas.names import Metadata
from schemas.records import Moved
from schemas.results import Person
from schemas.search import MAX_QUERY, SearchRequest
from streams.search.engine import search
from tests.support.condensing import new_bench
from tests.support.records import at, decided, deleted, document, photo, prose

WORDNET = Path("/usr/share/wordnet")
PHOTOS, TEXTS = {"ann", "tower", "tower2", "dogs", "tokyo"}, {"memo", "list", "brief"}
SYNTAX = [
    *("AND", "OR", "NOT", "2024", "july", "dog", "東京", ".."),
    *"-()\"“:*^'_%\x00\u0301",
    *("person:", "place:", "color:", "kind:", "date:", "tag:", " ", " ", " "),
]


def described(item, tags=(), captions=None, colors=None, **looks):
    record = photo(item, **looks)
    facts = record.features.facts.model_copy(update={"colors": colors or {}})
    return record.model_copy(
        update={
            "metadata": Metadata(tags=tags, captions=captions or {}),
            "features": record.features.model_copy(update={"embedding": None, "facts": facts}),
        }
    )


def find(bench, query, **options):
    with bench.store.reading():
        request = SearchRequest(query=query, **options)
        return search(bench.store.collection("c"), request, bench.settings, print)


def items(bench, query, **options):
    return [hit.item for hit in find(bench, query, **options).results]


@pytest.fixture(scope="module")
def stored():
    paris = {"minute": 60 * 24 * 200, "location": Location(lat=48.858, lon=2.294)}
    with new_bench() as bench:
        bench.apply(
            described("ann", ["garden", "summer"], colors={"red": 0.6}, minute=0, faces=["ann"]),
            described("tower", ["iron", "summer"], colors={"red": 0.1}, **paris),
            described("tower2", ["iron", "summer"], content="tower", colors={"red": 0.1}, **paris),
            described("dogs", ["garden"], {"en": "Two dogs running", "de": "Alte Häuser"}),
            described("tokyo", captions={"ja": "東京タワーの夜景"}),
            document("memo", f"{prose(1)} Zoë sold the automobile in 2019. {prose(2)}"),
            document("list", "The running costs of two dogs are listed in this short note."),
            document("brief", "Die Kinder spielten gestern mit den Hunden vor unserer Schule."),
        )
        [person] = bench.store.collection("c").groups.page(Person)
        details = {"faces": [person.faces[0].id], "name": "Zoë Lee"}
        bench.apply(decided("naming", "name", details=details))
        yield bench


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("DOG runs", {"dogs", "list"}),
        ('"dogs running"', {"dogs"}),
        ("Haus", {"dogs"}),
        ("Kind", {"brief"}),
        ("東京", {"tokyo"}),
        ("dog kind:documents", {"list"}),
        ("dog -kind:document", {"dogs"}),
        ("dog AND tag:summer", set()),
        ("iron OR (summer NOT place:france)", {"ann", "tower", "tower2"}),
        ("place:Paris", {"tower", "tower2"}),
        ('person:"zoe lee"', {"ann"}),
        ("kind:photo -person:Lee", PHOTOS - {"ann"}),
        ("summer in July 2024", {"ann"}),
        ("date:2025..", {"tower", "tower2"}),
        ("date:2019", set()),
        ("2019", {"memo"}),
        ("red", set()),
        ("zebra", set()),
        ("?!", set()),
        ("", PHOTOS | TEXTS),
    ],
)
def test_what_matches(stored, query, expected):
    assert set(items(stored, query, collapse=False)) == expected


def test_names_come_before_running_text_and_results_say_why(stored):
    named, text = find(stored, "zoe").results
    assert (named.matches[0].source, named.matches[0].terms) == ("person", ["zoe"])
    assert "Zoë sold the automobile" in text.excerpt
    assert sum(match.score for match in text.matches) == pytest.approx(text.score, abs=0.01)


def test_more_of_a_colour_comes_first(stored):
    assert items(stored, "color:red") == ["ann", "tower"]


def test_copies_collapse_and_related_words_are_suggested(stored):
    found = find(stored, "iron")
    assert [(hit.item, hit.collapsed_items) for hit in found.results] == [("tower", ["tower2"])]
    assert (found.total, found.keywords) == (1, ["summer"])


@pytest.mark.parametrize("query", ["person:dogs", '"running dogs"', "dogs" + " " * MAX_QUERY + "x"])
def test_what_is_not_searched_as_typed_is_told(stored, query):
    found = find(stored, query)
    assert ({hit.item for hit in found.results}, len(found.notices)) == ({"dogs", "list"}, 1)


def test_with_no_cut_off_what_is_ruled_out_comes_last(stored):
    ranked = items(stored, "dog kind:photo", exhaustive=True)
    assert (ranked[0], set(ranked[:5]), set(ranked[5:])) == ("dogs", PHOTOS, TEXTS)


@settings(max_examples=100)
@given(st.lists(st.sampled_from(SYNTAX) | st.text(max_size=4), max_size=14).map("".join))
def test_no_text_is_an_error(stored, query):
    found = find(stored, query)
    scores = [hit.score for hit in found.results]
    assert scores == sorted(scores, reverse=True)
    assert found.total == len(scores) and all(map(isfinite, scores))


@pytest.mark.parametrize("piece", ["(", "-(", "NOT ", "a OR ", "-a ", "2024 ", '"a" ', "((a) AND "])
def test_no_depth_or_length_is_an_error(stored, piece):
    assert len(items(stored, piece * MAX_QUERY, exhaustive=True)) == len(PHOTOS | TEXTS)


def test_results_follow_changes():
    with new_bench() as bench:
        bench.apply(*(described(f"p{n}", ["old"]) for n in range(20)))
        assert find(bench, "old").total == 20
        bench.apply(
            deleted("p0", sent=1),
            described("p1", ["new"], sent=1),
            described("p2", ["old"], content="retouched", sent=1),
            described("added", ["new"]),
        )
        assert set(items(bench, "old")) == {f"p{n}" for n in range(2, 20)}
        assert set(items(bench, "new")) == {"p1", "added"}


def test_wordnet_finds_synonyms_only_when_asked(stored, needs, monkeypatch, tmp_path):
    needs(None if WORDNET.is_dir() else "needs Debian's wordnet-base")

    def with_wordnet(folder):
        monkeypatch.setattr(
            stored, "settings", stored.settings.model_copy(update={"wordnet": folder})
        )
        return find(stored, "cars")

    assert items(stored, "cars") == []
    assert "Cannot read WordNet" in with_wordnet(tmp_path).notices[0]
    assert [(h.item, h.matches[0].source) for h in with_wordnet(WORDNET).results] == [
        ("memo", "synonyms")
    ]


def test_missing_items_and_those_with_new_content_are_still_found_by_their_words():
    with new_bench() as bench:
        bench.apply(*(described(f"p{n}", ["summer"]) for n in range(9)), described("a", ["iron"]))
        gone = {"uri": "file:///photos/p0.jpg", "name": "p0.jpg", "missing": True}
        bench.apply(Moved(collection="c", subject="p0", revision=at(1), **gone))
        assert items(bench, "summer")[-1] == "p0"
        bench.apply(described("a", ["iron"], content="edited", sent=2))
        assert items(bench, "iron") == ["a"]
