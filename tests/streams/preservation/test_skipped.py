import os

import pytest

from schemas.results import Skipped, StandingDecision
from schemas.sources import Source
from streams.preservation.chain import verify_chain
from streams.preservation.problems import ProblemsError
from streams.sources.references import local_path
from tests.support.bags import payload, sheet
from tests.support.collections import NOW, collection, file


@pytest.fixture
def skipped(tmp_path):
    def make(name, content=None, *companions, code="unsupported", scanned=True):
        files = [file(name, content, tmp_path / "photos")]
        files += [file(other, folder=tmp_path / "photos") for other in companions]
        sources = [Source(uri=f.uri, name=f.name, size=f.size if scanned else None) for f in files]
        return Skipped(id=name, name=name, code=code, reason="No photo.", files=sources)

    return make


def causes(bag):
    return {row["name"]: row["cause"] for row in sheet(bag, "left-out")}


def test_a_full_export_keeps_what_could_not_be_analysed(photo, skipped, export):
    others = [skipped("a.mov", "film"), skipped("b.mov", "film"), skipped("c.jpg", None, "c.xmp")]
    photos = collection(photo("d.jpg"), skipped=others)
    bag = export(photos)
    assert payload(bag).keys() == {"a.mov", "c.jpg", "c.xmp", "d.jpg"}
    assert causes(bag) == {"b.mov": "identical"}
    assert payload(export(photos, "all", keep="100%")) == payload(bag)
    assert causes(export(photos, "best", keep="5")) == {entry.id: "skipped" for entry in others}


def test_pins_and_exclusions_hold_for_them(skipped, export):
    decisions = [
        StandingDecision(id=action, action=action, items=[action], author="me", time=NOW)
        for action in ("pin", "exclude")
    ]
    photos = collection(skipped=list(map(skipped, ["pin", "exclude", "b"])), decisions=decisions)
    assert payload(export(photos, keep="1")).keys() == {"pin"}
    assert payload(export(photos, "most", omit="excluded")).keys() == {"pin", "b"}


def test_wrong_bytes_and_a_producers_path_outside_the_roots_are_not_read(skipped, export):
    others = [skipped("wrong", code="checksum_mismatch"), skipped("private", scanned=False)]
    bag = export(collection(skipped=others))
    assert (payload(bag), causes(bag)) == ({}, {"wrong": "skipped", "private": "skipped"})


def test_in_a_chain_they_are_written_once_and_watched_for_rot(skipped, export):
    photos = collection(skipped=[skipped("a.mov"), skipped("gone.mov")])
    path, gone = (local_path(entry.files[0].uri) for entry in photos.skipped)
    first = export(photos)
    gone.unlink()
    second = export(photos, "two", since=first)
    assert (payload(second), sheet(second, "changes")) == ({}, [])
    assert len(verify_chain(second).inventory.holdings) == 2

    date = path.stat().st_mtime_ns
    path.write_bytes(b"a.mow")
    os.utime(path, ns=(date, date))
    with pytest.raises(ProblemsError) as failure:
        export(photos, "three", since=second)
    assert failure.value.problems[0].reason.startswith("Fixity error")
    assert payload(export(photos, "quick", since=second, quick=True)) == {}
    os.utime(path, ns=(1, 1))
    assert payload(export(photos, "three", since=second)) == {"a.mov": b"a.mow"}
