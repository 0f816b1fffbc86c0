"""`keepwell condense`, as a user runs it."""

import hashlib
import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing, suppress

import pytest
from PIL import Image
from skimage import data

from benchmarks.harness import KEEPWELL
from tests.support.commands import wait_until


@pytest.fixture
def folder(tmp_path):
    trip = tmp_path / "trip"
    (trip / "day 1").mkdir(parents=True)
    Image.fromarray(data.astronaut()).save(trip / "day 1" / "pilot.jpg", quality=95)
    Image.fromarray(data.coffee()).save(trip / "coffee.png")
    shutil.copy(trip / "coffee.png", trip / "coffee copy.png")
    return trip


def names(result, key="items"):
    return sorted(entry["name"] for entry in result[key])


def checksums(folder):
    return {p: hashlib.sha256(p.read_bytes()).digest() for p in folder.rglob("*") if p.is_file()}


def test_the_demo_finds_what_was_put_in_it(keepwell):
    done = keepwell("demo")
    result = keepwell.json("show", "demo")
    name = {item["id"]: item["name"] for item in result["items"]}
    assert f"demo: {len(name)} photos, " in done.stdout
    assert min(len(result[key]) for key in ("copies", "scenes", "moments")) >= 4
    assert all(name[group["keep"]].startswith(("Camera/", "Phone/")) for group in result["copies"])
    assert names(result, "skipped") == ["Camera/DSC_0423.JPG"]
    assert "data:image/webp" in (keepwell.home / "reports" / "demo.html").read_text()

    for keep, length in {"3": 3, "0.25": -(-len(name) // 4), "0": 0}.items():
        assert (
            keepwell.json("show", "demo", "--keep", keep)["summary"] == result["summary"][:length]
        )


def test_a_second_run_analyses_only_what_changed_and_touches_no_original(keepwell, folder):
    before = checksums(folder)
    first = keepwell.json("condense", folder)
    assert names(first) == ["coffee copy.png", "coffee.png", "day 1/pilot.jpg"]
    again = keepwell("condense", folder, "--json")
    assert "Analysed 0 " in again.stderr
    assert json.loads(again.stdout) == first
    assert checksums(folder) == before

    Image.fromarray(data.chelsea()).save(folder / "coffee copy.png")
    changed = keepwell("condense", folder, "--json")
    assert "Analysed 1 " in changed.stderr
    result = json.loads(changed.stdout)
    assert result["copies"] == []
    assert [item["id"] for item in result["items"]] == [item["id"] for item in first["items"]]


def test_a_file_that_has_gone_is_missing_until_it_is_back_or_pruned(keepwell, folder, tmp_path):
    def missing(*options):
        result = keepwell.json("condense", *options, "--collection", "trip")
        return len(result["items"]), [item["name"] for item in result["items"] if item["missing"]]

    assert missing(folder) == (3, [])
    (folder / "coffee.png").rename(tmp_path / "away")
    assert missing(folder / "day 1", "--prune") == (3, [])
    assert missing(folder) == (3, ["coffee.png"])
    shown = keepwell("show", "trip", "--report", tmp_path / "report.html").stdout
    assert re.match("trip: 2 photos, no copies, .*, 1 missing file\n", shown)
    assert sum(map(int, re.findall(r"(\d) items? in ", shown))) == 2
    assert "<span>2 photos,</span>" in (tmp_path / "report.html").read_text()
    (tmp_path / "away").rename(folder / "coffee.png")
    assert missing(folder) == (3, [])
    (folder / "coffee.png").unlink()
    assert missing(folder, "--prune") == (2, [])


def test_unreadable_files_are_listed_and_the_rest_go_on(keepwell, folder):
    (folder / "empty.jpg").touch()
    (folder / "noise.jpg").write_bytes(b"\xff\xd8\xff\xe0" + bytes(200))
    os.mkfifo(folder / "pipe.jpg")
    result = keepwell.json("condense", folder)
    assert names(result, "skipped") == ["empty.jpg", "noise.jpg", "pipe.jpg"]
    assert len(result["items"]) == 3
    assert "Skipped 3 files" in keepwell("condense", folder, "--strict", status=1).stdout
    assert keepwell.json("show", "trip")["version"] == result["version"]


def test_a_closed_pipe_does_not_lose_the_report(keepwell, tmp_path):
    (tmp_path / "empty").mkdir()
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as closed:
        command = [KEEPWELL, "condense", tmp_path / "empty", "--home", keepwell.home]
        done = subprocess.run(command, stdout=closed, stderr=subprocess.PIPE, text=True)
    assert "Traceback" not in done.stderr
    assert (keepwell.home / "reports" / "empty.html").is_file()


def test_ctrl_c_keeps_what_is_finished(keepwell, tmp_path):
    many = tmp_path / "many"
    many.mkdir()
    for number in range(400):
        Image.new("RGB", (32, 32), (number % 256, number // 256, 0)).save(many / f"{number}.png")

    def saved():
        uri = (keepwell.home / "collections.db").as_uri() + "?mode=ro"
        with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as db:
            return db.execute("SELECT count(*) FROM items").fetchone()[0]

    running = keepwell.start("condense", many)
    wait_until(saved, "the first results")
    running.send_signal(signal.SIGINT)
    assert running.wait(60) == 130
    kept = len(keepwell.json("show", "many")["items"])
    assert 0 < kept < 400
    assert f"Stopped. Analysed {kept} " in running.output


def test_a_missing_model_stops_nothing_and_the_next_run_makes_up_for_it(
    keepwell, folder, tmp_path, monkeypatch
):
    with monkeypatch.context() as offline:
        offline.setenv("HF_HUB_OFFLINE", "1")
        offline.setenv("HF_HUB_CACHE", str(tmp_path / "no-hub"))
        done = keepwell("condense", folder, cache=tmp_path / "no-cache")
    result = keepwell.json("show", "trip")
    assert "KEEPWELL_MODELS" in done.stderr
    assert "Some photos were analysed without" not in done.stderr
    assert "embedding" in [lack["analysis"] for lack in result["unavailable"]]
    assert len(result["copies"]) == 1

    result = keepwell.json("condense", folder)
    assert "embedding" not in [lack["analysis"] for lack in result["unavailable"]]
    assert all(item["concepts"] for item in result["items"])


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["condense", "/no/such/folder"], 1, "does not exist"),
        (["condense", ".", "--keep", "1.5"], 2, "Cannot keep"),
        (["condense", ".", "--collection", "a/b"], 2, "no slash"),
        (["condense", ".", "--report", "photo.jpg"], 2, ".html"),
        (["condense", ".", "--processes", "0"], 2, "--processes"),
        (["show", "nothing"], 1, "no collection named"),
    ],
)
def test_mistakes_get_a_sentence(keepwell, arguments, status, message):
    failed = keepwell(*arguments, status=status)
    assert message in failed.stderr
    assert "Traceback" not in failed.stderr
