import errno
import os
from xml.etree import ElementTree

import pytest

from schemas.errors import KeepwellError
from schemas.results import Skipped, StandingDecision
from streams.preservation.chain import verify_chain
from streams.preservation.problems import ProblemsError
from streams.sources.references import local_path
from tests.support.bags import payload, sheet
from tests.support.collections import NOW, collection, file, item

PREMIS = {"": "http://www.loc.gov/premis/v3"}


def test_originals_and_companions_arrive_with_their_bytes_and_dates(photo, export, tmp_path):
    sidecar = file("day/a.xmp", folder=tmp_path / "photos")
    first = photo("day/a.jpg", companions=[sidecar], copies="g")
    bag = export(collection(first, photo("b.jpg", "day/a.jpg", copies="g")))

    assert payload(bag) == {"day/a.jpg": b"day/a.jpg", "day/a.xmp": b"day/a.xmp"}
    assert (bag / "data/day/a.jpg").stat().st_mtime_ns == first.modified_ns
    (row,) = sheet(bag, "left-out")
    assert (row["name"], row["stand_in_path"]) == ("b.jpg", "data/day/a.jpg")
    assert list(bag.parent.iterdir()) == [bag]


def test_photos_that_share_a_sidecar_keep_their_names(photo, export, tmp_path):
    sidecar = file("a.jpg.json", folder=tmp_path / "photos")
    names = ["a.jpg", "a-edited.jpg"]
    bag = export(collection(*(photo(name, companions=[sidecar]) for name in names)))
    assert payload(bag) == {name: name.encode() for name in [*names, "a.jpg.json"]}
    assert [one.paths[1] for one in verify_chain(bag).inventory.holdings] == ["data/a.jpg.json"] * 2


def test_an_empty_selection_is_a_valid_bag(photo, export):
    bag = export(collection(photo("a")), keep="0")
    assert payload(bag) == {}
    assert verify_chain(bag).inventory.holdings == []


def test_awkward_names_stay_inside_the_payload_and_are_recorded_as_they_were(photo, export):
    names = ["a.jpg", "A.jpg", "a.jpg/b", "../../x", "/etc/x", "two\r\nlines", "1%0A", "<&\x01>"]
    names += ["é", "e\u0301", "end ", "\u2028", "*star", "n" * 1000, "d/" * 500 + "deep"]
    bag = export(collection(*(photo(name, id=f"i{n}") for n, name in enumerate(names))))
    assert sorted(payload(bag).values()) == sorted(name.encode() for name in names)
    assert [holding.name for holding in verify_chain(bag).inventory.holdings] == names
    recorded = ElementTree.parse(bag / "metadata/premis.xml").findall("object/originalName", PREMIS)
    assert [name.text for name in recorded[1:]] == [n.replace("\x01", "\ufffd") for n in names]


def test_names_cannot_become_formulas_and_urls_lose_their_secrets(export):
    names = ["=1+1", " +1", "-1", "@SUM(1)", "a;=1", "\t=1"]
    uri = "https://ann:secret@photos.example/a.jpg?signature=secret"
    photos = collection(*(item(name, id=f"i{n}", uri=uri) for n, name in enumerate(names)))
    bag = export(photos, keep="0")
    rows = sheet(bag, "left-out")
    assert [row["name"] for row in rows] == ["'=1+1", "' +1", "'-1", "'@SUM(1)", "a;'=1", "\t'=1"]
    assert rows[0]["uri"] == "https://photos.example/a.jpg"
    assert not any(b"secret" in path.read_bytes() for path in bag.glob("metadata/*"))


def test_premis_has_an_event_for_each_decision_and_no_loose_link(photo, export):
    pin = StandingDecision(id="d1", action="pin", items=["a"], author="Ann & Bo", time=NOW)
    photos = collection(
        photo("a", copies="g", pinned=True),
        photo("b", "a", copies="g"),
        decisions=[pin],
        skipped=[Skipped(id="s", name="clip.mov", code="unsupported", reason="A video.")],
    )
    record = ElementTree.parse(export(photos) / "metadata/premis.xml").getroot()

    def texts(element, tag):
        return [found.text for found in element.iterfind(f".//{tag}", PREMIS)]

    tags = ("eventOutcome", "linkingObjectIdentifierValue", "linkingAgentIdentifierType")
    assert [
        [text for tag in tags for text in texts(event, tag)]
        for event in record.iterfind("event[eventType='appraisal']", PREMIS)
    ] == [
        ["kept", "a", "software"],
        ["left out: identical", "b", "a", "software"],
        ["left out: skipped", "s", "software"],
        ["pin", "a", "person"],
    ]
    for entity in ("object", "agent"):
        linked = texts(record, f"linking{entity.title()}IdentifierValue")
        assert set(linked) <= set(texts(record, f"{entity}IdentifierValue"))
    assert "Ann & Bo" in texts(record, "agentName")
    kinds = [child.tag.partition("}")[2] for child in record]
    assert kinds == sorted(kinds, key=["object", "event", "agent"].index)


def test_every_changed_or_gone_file_is_named_and_no_bag_appears(photo, export, tmp_path):
    items = [photo(name) for name in ("rotten", "edited", "gone")]
    items += [photo(name, "fine", copies="g") for name in ("fine", "twin", "twin-gone")]
    paths = {entry.name: local_path(entry.uri) for entry in items}
    for name in ("rotten", "edited", "twin"):
        paths[name].write_bytes(b"rottem")
    os.utime(paths["rotten"], ns=(0, items[0].modified_ns))
    for name in ("edited", "twin"):
        os.utime(paths[name], ns=(0, 0))
    paths["gone"].unlink()
    paths["twin-gone"].unlink()

    with pytest.raises(ProblemsError) as failure:
        export(collection(*items))
    assert {name: reason[:11] for name, reason in failure.value.problems} == {
        "rotten": "Fixity erro",
        "edited": "It has chan",
        "twin": "It has chan",
        "gone": "It has gone",
    }
    assert list((tmp_path / "bags").iterdir()) == []


def test_a_full_disk_is_not_blamed_on_the_original(photo, export, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        export(collection(photo("a")))
    assert list((tmp_path / "bags").iterdir()) == []


def test_a_bag_overwrites_nothing_and_stays_away_from_originals(photo, export, tmp_path):
    photos = collection(photo("a"))
    (tmp_path / "bags/bag").mkdir(parents=True)
    bag = export(photos)
    (tmp_path / "bags/link").symlink_to(tmp_path / "photos")
    refusals = {"bag": "never overwrites", "bag/data/in": "is a bag", "link/x/y": "holds originals"}
    for name, message in refusals.items():
        with pytest.raises(KeepwellError, match=message):
            export(photos, name)
    assert payload(bag) == {"a": b"a"}


def test_a_folder_that_appears_meanwhile_is_left_alone(photo, export, tmp_path):
    def intrude(done, total):
        (tmp_path / "bags/bag").mkdir()
        (tmp_path / "bags/bag/mine").touch()

    with pytest.raises(OSError, match="not empty"):
        export(collection(photo("a")), progress=intrude)
    assert [path.name for path in (tmp_path / "bags").rglob("*")] == ["bag", "mine"]
