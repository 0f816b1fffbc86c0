import orjson

from schemas.errors import FailureCode
from schemas.records import Cleared, Closed, Failed, Moved
from schemas.sources import Source
from streams.condensator.condensator import Condensator
from streams.extraction.intake import receipt
from streams.store.store import Store
from tests.support.condensing import members
from tests.support.records import at, deleted, photo


def retired(bench):
    return [tuple(orjson.loads(record.key)[1:]) for record in bench.store.outbox.retired()]


def failed(item, sent):
    source = Source(uri="/a", name="a.jpg")
    about = {"collection": "c", "subject": item, "revision": at(sent)}
    return Failed(**about, source=source, code=FailureCode.UNREACHABLE, reason="Away.")


def test_a_delete_outranks_the_slow_extraction_that_follows_it(bench):
    bench.apply(deleted("a", sent=2))
    bench.apply(photo("a", sent=1))
    assert bench.result().items == []
    assert retired(bench) == [("a", at(1), "analysed")]


def test_new_content_replaces_the_old_and_dissolves_its_group(bench):
    bench.apply(photo("a", content="x"), photo("b", content="x"))
    group = bench.result().copies[0].id
    events = bench.apply(photo("a", content="y", sent=1))
    assert events[f"c/copies/{group}"] is None
    assert events["c/item/b"].data.copies is None
    assert retired(bench) == [("a", at(0), "analysed")]


def test_a_retry_beats_the_failure_of_the_same_revision(bench):
    bench.apply(failed("a", 1))
    assert bench.result().totals.skipped == 1
    bench.apply(photo("a", sent=1), failed("a", 1))
    assert (bench.result().totals.items, bench.result().totals.skipped) == (1, 0)


def test_a_group_keeps_its_id_as_it_grows_and_its_event_stays_small(bench):
    bench.apply(photo("m", content="x"), photo("n", content="x", sent=1))
    group = bench.result().copies[0].id
    events = bench.apply(*(photo(f"a{n}", content="x", sent=2) for n in range(150)))
    told = events[f"c/copies/{group}"].data
    assert (told.count, len(told.items), len(told.differences)) == (152, 100, 99)
    assert told.wasted_bytes == 151 * 1000


def test_a_missing_file_is_never_the_keeper(bench):
    bench.apply(photo("a", content="x"), photo("a-copy", content="x"))
    assert bench.result().copies[0].keep == "a"
    bench.apply(
        Moved(collection="c", subject="a", revision=at(1), uri="/a", name="a", missing=True)
    )
    [copies] = bench.result().copies
    assert (copies.keep, copies.wasted_bytes, bench.summary()) == ("a-copy", 0, ["a-copy"])


def test_a_batch_completes_with_its_last_item_and_after_the_summary(bench):
    closed = Closed(collection="c", subject="b", revision=at(0), count=2)
    first = receipt("c", "b", "x", at(0), failed=False)
    other_batch = receipt("c", "b2", "y", at(0), failed=False)
    assert "c/batch/b" not in bench.apply(closed, photo("x"), first, first, other_batch)
    events = bench.apply(receipt("c", "b", "y", at(0), failed=True))
    assert list(events) == ["c/collection", "c/batch/b"]
    assert (events["c/batch/b"].data.analysed, events["c/batch/b"].data.failed) == (1, 1)


def test_deleting_a_collection_voids_what_came_before_and_spares_the_others(bench):
    bench.apply(photo("a"), photo("b", collection="other"))
    bench.apply(Cleared(collection="c", revision=at(5)), photo("late", sent=4))
    assert [key for key in bench.heard if key.startswith("c/")] == []
    assert [collection.name for collection in bench.store.collections()] == ["other"]
    bench.apply(photo("new", sent=6))
    assert bench.summary() == ["new"]


def test_an_analysis_without_the_model_is_replaced_when_a_full_one_comes(bench):
    full = photo("a", content="x")
    bare = full.model_copy(
        update={"features": full.features.model_copy(update={"embedding": None})}
    )
    bench.apply(bare)
    assert [lack.analysis for lack in bench.result().unavailable] == ["embedding"]
    bench.apply(photo("b", content="x"))
    assert bench.result().unavailable == []
    assert members(bench.result().copies) == [["a", "b"]]


def test_an_index_follows_what_another_process_has_written(bench):
    bench.apply(photo("a"), photo("b"))
    with Store(bench.store.path) as other:
        Condensator(other, bench.settings).apply([photo("c"), photo("d"), deleted("a", sent=1)])
    bench.apply(photo("e"))
    assert bench.condensator.indexes.size == 4


def test_a_record_that_breaks_the_condensator_costs_only_itself(bench):
    sound = photo("bad")
    embedding = sound.features.embedding.model_copy(update={"vector": b"short"})
    features = sound.features.model_copy(update={"embedding": embedding})
    bench.apply(photo("a"), sound.model_copy(update={"features": features}), photo("b"))
    result = bench.result()
    assert sorted(item.id for item in result.items) == ["a", "b"]
    assert [(entry.id, entry.code) for entry in result.skipped] == [("bad", "crashed")]
    assert bench.store.state("applied", 0) == 3
