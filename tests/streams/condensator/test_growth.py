"""What changes in the condensator's caches as collections grow and multiply."""

import pytest

from processors.grouping import neighbours
from streams.condensator import caches
from tests.streams.condensator.test_crowds import drawing
from tests.support.condensing import members, new_bench
from tests.support.records import deleted, photo
from tests.support.workload import picture


def test_a_copy_is_found_in_a_sealed_segment_and_not_once_it_is_deleted(bench, monkeypatch):
    monkeypatch.setattr(neighbours, "SEGMENT", 256)
    bench.apply(drawing("original", picture(0), "art"))
    bench.apply(*(photo(f"other{number}", minute=number) for number in range(260)))
    bench.apply(drawing("small", picture(0, 240), "art"))
    assert members(bench.result().copies) == [["original", "small"]]

    bench.apply(deleted("original", sent=1), deleted("small", sent=1))
    bench.apply(drawing("again", picture(0, 200), "art"))
    assert bench.result().copies == []
    assert bench.condensator.indexes.size == 261


@pytest.mark.parametrize(("limit", "value"), [("MOST_OF_A_KIND", 3), ("SMALL_BYTES", 4 * 3000)])
def test_many_small_collections_do_not_evict_a_large_index(monkeypatch, limit, value):
    monkeypatch.setattr(caches, "SEGMENT", 10)
    monkeypatch.setattr(caches, limit, value)
    with new_bench() as bench:
        bench.apply(*(photo(f"p{number}", collection="large") for number in range(10)))
        bench.apply(*(photo("only", collection=f"small{number}") for number in range(8)))
        assert bench.condensator.indexes.size == 10 + 3

        bench.apply(photo("second", collection="small0"))
        assert bench.condensator.indexes.size == 10 + 2 + (2 if limit == "MOST_OF_A_KIND" else 1)
