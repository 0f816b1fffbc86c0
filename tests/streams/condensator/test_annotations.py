import random

from processors.search.words import stems, words
from schemas.features import Location
from schemas.records import Cleared, Withdrawn
from streams.annotation.sampling import sample
from tests.support.condensing import new_bench
from tests.support.records import annotated, at, decided, deleted, document, photo, prose


def found(bench, word):
    """Pairs of an item and a field."""
    texts = bench.store.ensure("c").texts
    numbers = set(texts.occurrences("en", stems(words(word), "en")))
    return sorted(text[1:3] for page in texts.after(0) for text in page if text[0] in numbers)


def captions(bench):
    """As a subscriber has them, which must be as they are stored."""
    heard = {e.data.id: e.data.caption for key, e in bench.heard.items() if "/item/" in key}
    assert heard == {item.id: item.caption for item in bench.result().items}
    return heard


def withdrawn(name, sent):
    return Withdrawn(collection="c", subject=name, revision=at(sent))


def named(name, record, sent):
    details = {"faces": [f"{record.sha256}:0"], "name": name}
    return decided(f"name{sent}", "name", sent=sent, details=details)


def test_each_type_has_its_field_until_it_is_withdrawn(bench):
    said = {"description": "Gondolas at dusk", "tags": ["gondola"], "queries": ["gondola ride"]}
    bench.apply(photo("a"), annotated("n", ["a", "late"], concepts={"Gondola": 0.6}, **said))
    bench.apply(photo("late"), photo("other"))
    types = "concepts", "description", "query", "tags"
    assert found(bench, "gondola") == [(i, f"annotation-{t}") for i in ("a", "late") for t in types]
    bench.apply(withdrawn("n", 101))
    assert found(bench, "gondola") == []


def test_the_newest_grade_counts_and_a_replacement_frees_its_items(bench):
    bench.apply(photo("a"), photo("b"), annotated("n", ["a", "b"], concepts={"sky": 1}))
    bench.apply(annotated("m", ["a"], concepts={"SKY": 0.1}, sent=101))
    assert found(bench, "sky") == [("b", "annotation-concepts")]
    bench.apply(annotated("n", ["a"], tags=["sea"], sent=102))
    assert (found(bench, "sky"), found(bench, "sea")) == ([], [("a", "annotation-tags")])


def test_a_caption_follows_names_and_goes_with_the_faces(bench):
    first = photo("a", faces=["one"], location=Location(lat=43.46, lon=11.88))
    bench.apply(first, photo("b", faces=["two", "one"]))
    assert captions(bench) == {"a": "A photo in Arezzo.", "b": "A photo."}
    bench.apply(named("Ada", first, 10))
    assert captions(bench) == {"a": "Ada in Arezzo.", "b": "Ada and one other."}
    bench.apply(named("Eve", first, 11), deleted("b", sent=12), photo("c", faces=["one"]))
    assert captions(bench) == {"a": "Eve in Arezzo.", "c": "Eve."}
    assert (found(bench, "ada"), len(found(bench, "eve"))) == ([], 2)
    bench.apply(decided("off", "ignore-faces"))
    assert captions(bench) == {"a": "A photo in Arezzo.", "c": "A photo."}
    assert found(bench, "eve") == []


def test_a_face_that_is_split_off_loses_the_name(bench):
    a, b = photo("a", faces=["one"]), photo("b", faces=["one"])
    bench.apply(a, b, named("Ada", a, 10))
    details = {"faces": [f"{b.sha256}:0"], "others": [f"{a.sha256}:0"]}
    bench.apply(decided("s", "split", group="person", details=details))
    assert captions(bench) == {"a": "Ada.", "b": "A photo."}


def test_a_document_has_a_caption_and_a_deleted_collection_none(bench):
    bench.apply(document("d", prose(1)))
    assert " about " in captions(bench)["d"]
    bench.apply(Cleared(collection="c", subject="", revision=at(5)))
    assert bench.store.ensure("c").captions.of(["d"]) == {}


def test_text_in_a_picture_is_indexed(bench):
    record = photo("a")
    facts = record.features.facts.model_copy(update={"text": "PLATFORM 9\nDepartures"})
    features = record.features.model_copy(update={"facts": facts})
    bench.apply(record.model_copy(update={"features": features}))
    assert found(bench, "departure") == [("a", "text-in-picture")]
    bench.apply(photo("a", content="retaken", sent=1))
    assert found(bench, "departure") == []


def test_order_and_batching_do_not_matter():
    a = photo("a", faces=["one"])
    history = [
        *(a, photo("b", faces=["one"]), photo("c"), named("Ada", a, 10), named("Eve", a, 11)),
        *(annotated("n", ["a", "c"], tags=["eve"]), annotated("m", ["b"], queries=["eve"])),
        *(withdrawn("m", 101), deleted("c", sent=102)),
    ]
    expected = [("a", "annotation-tags"), ("a", "automatic-caption"), ("b", "automatic-caption")]
    for seed in range(5):
        rng = random.Random(seed)
        records, size = rng.sample(history, len(history)), rng.randint(1, 4)
        with new_bench() as bench:
            for start in range(0, len(records), size):
                bench.apply(*records[start : start + size])
            assert (found(bench, "eve"), found(bench, "ada")) == (expected, [])


def test_the_sample_is_varied_and_moves_on(bench):
    days = {"beach1": 6, "beach2": 5, "beach3": 5, "forest": 3, "museum": 2}
    bench.apply(
        *(
            photo(f"{name}-{n}", subject=name[:5], minute=1440 * day + n)
            for day, (name, size) in enumerate(days.items())
            for n in range(size)
        )
    )

    def suggested(count):
        return [each.item[:6] for each in sample(bench.store.ensure("c"), count).suggestions]

    assert suggested(3) == ["beach1", "forest", "museum"]
    bench.apply(annotated("n", [f"beach1-{n}" for n in range(6)], tags=["sea"]))
    assert suggested(2) == ["forest", "museum"] and len(suggested(10)) == 4


def test_undated_documents_get_their_share_of_the_sample(bench):
    bench.apply(photo("a", minute=0), photo("b", minute=5000))
    bench.apply(
        *(document(f"d{n}", prose(n)) for n in range(3)), annotated("n", ["d0"], tags=["x"])
    )
    collection = bench.store.ensure("c")
    assert [bool(each.moment) for each in sample(collection, 2).suggestions] == [True, False]
    assert {each.item for each in sample(collection, 9).suggestions} == {"a", "b", "d1", "d2"}
