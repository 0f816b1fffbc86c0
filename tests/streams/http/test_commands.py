"""Each command runs on the home of a running server, and again through that server."""

import re

from schemas.sources import Companion
from streams.store.store import Store
from tests.support.commands import wait_until
from tests.support.records import photo
from tests.support.serving import InProcess, Server, store_in, traces


def show(command, name):
    return command.json("show", name)[0]


def people(command, name):
    found = command.json("people", name, "--all")
    return {(p["name"], *sorted(face["item"] for face in p["faces"])) for p in found}


def test_collections_and_show(command, name, tmp_path):
    assert re.search(rf"{name} +8 photos, 1 copy", command("collections"))
    table = command("show", name, "--report", tmp_path / "r.html")
    assert "Occasions:" in table and "Main people" in table
    assert table.startswith(command("show", name))
    assert "data:image/webp" in (tmp_path / "r.html").read_text()
    assert len(command.json("show", name, "--keep", "0.25")[0]["summary"]) == 2
    assert "no collection named" in command("show", "nowhere", status=1)


def test_pins_and_exclusions_last_until_withdrawn(command, name):
    before = show(command, name)["summary"]
    command("pin", name, "cafe\N{COMBINING ACUTE ACCENT}.jpg", "--author", "Eve")
    undo = command("exclude", name, "/photos/ann1.jpg", "bob1").split()[-1]
    picks = [pick["item"] for pick in show(command, name)["summary"]]
    assert picks[0] == "café" and not {"ann1", "bob1"} & set(picks)
    assert re.search(
        r"Eve +pin +café.jpg\n.*exclude +ann1.jpg, bob1.jpg", command("decisions", name)
    )

    pinned = command.json("decisions", name)[0]["id"]
    command("decisions", name, "--withdraw", undo, "--withdraw", pinned)
    assert show(command, name)["summary"] == before
    assert "no decision" in command("decisions", name, "--withdraw", undo, status=1)


def test_groups_are_split_and_merged(command, name):
    command("merge", name, "moment", "ann1", "bob1")
    assert [moment["count"] for moment in show(command, name)["moments"]] == [8]
    command("split", name, "copies", "twin.jpg")
    assert show(command, name)["copies"] == []
    assert "at least two items" in command("merge", name, "scene", "ann1", "ann1.jpg", status=2)


def test_an_unclear_name_changes_nothing(command, server, name):
    records = [photo(f"day{n}/IMG", collection=name, sent=20) for n in (1, 2)]
    store_in(server.home, records)
    assert "could be day1/IMG.jpg" in command("delete", name, "ann1", "IMG.jpg", status=1)
    assert "No item" in command("pin", name, "IMG_9.jpg", status=1)
    assert "--yes" in command("delete", name, status=2)
    assert show(command, name)["totals"]["items"] == 10
    command("delete", name, "day2/IMG.jpg")
    assert show(command, name)["totals"]["items"] == 9


def test_a_companion_stands_for_its_item(command, server, name):
    raw = Companion(
        uri="file:///photos/pair.CR2", name="pair.CR2", sha256="", size=1, modified_ns=0
    )
    paired = photo("pair", collection=name, sent=20).model_copy(update={"companions": [raw]})
    store_in(server.home, [paired])
    command("pin", name, "/photos/pair.CR2", "pair.CR2", "pair.jpg")
    assert [decision["items"] for decision in command.json("decisions", name)] == [["pair"]]


def test_people_are_named_split_and_merged(command, name):
    listed = command("people", name)
    assert "2 people" in listed and "1 in one photo only" in listed
    command("name", name, re.search(r"(\S+) +\(no name\) +4 photos", listed)[1], "Ann", "Lée")
    assert "has 2 faces" in command("name", name, "both.jpg", "Bob", status=1)
    command("name", name, "both.jpg#1", "Bob")
    assert "both.jpg#2" in command("people", name, "ann lée")
    ann = ("Ann Lée", "ann1", "ann2", "ann3", "both", "twin")
    assert people(command, name) == {ann, ("Bob", "bob1", "bob2", "both"), (None, "bob2")}

    command("split", name, "person", "both.jpg", "--from", "Bob")
    assert people(command, name) == {ann, ("Bob", "bob1", "bob2"), (None, "both"), (None, "bob2")}
    assert "nobody would stay" in command("split", name, "person", "both.jpg#1", status=2)
    command("merge", name, "person", "Bob", "both.jpg#1")
    assert ("Bob", "bob1", "bob2", "both") in people(command, name)


def test_switching_faces_off_erases_them(command, server, name):
    private = photo("guest", content=name, collection=name, sent=20, faces=["guest"])
    store_in(server.home, [private])
    command("name", name, "guest.jpg", "Zebedee")
    secrets = private.features.faces.faces[0].embedding[:32], b"Zebedee"
    assert all(traces(server.home, secret) for secret in secrets)

    assert "--forget-names" in command("faces", name, "off")
    assert traces(server.home, secrets[0]) == []
    command("faces", name, "off", "--forget-names")
    assert traces(server.home, *secrets) == []
    store_in(server.home, [photo("late", collection=name, sent=21, faces=["ann"])])
    assert people(command, name) == set()
    assert "No item lacks" in command("reanalyse", name)

    assert "reanalyse" in command("faces", name, "on")
    store_in(server.home, [photo("later", collection=name, sent=22, faces=["ann"])])
    assert people(command, name) == {(None, "later")}


def test_a_clock_is_set_and_let_go(command, name):
    def taken():
        return {item["id"]: item["taken_at"][8:16] for item in show(command, name)["items"]}

    assert "2 clocks" in command("clocks", name)
    command("set-clock", name, "pixel", "1d", "2h")
    command("set-clock", name, "canon", "+5m")
    command("set-clock", name, "canon", "-1h")
    assert (taken()["ann1"], taken()["bob1"]) == ("03T08:00", "04T16:00")
    assert re.search(r"Canon R6 +-1h +set by hand", command("show", name))
    command("set-clock", name, "canon", "auto")
    assert taken()["ann1"] == "03T09:00"
    assert "No device" in command("set-clock", name, "nikon", "1h", status=1)


def test_a_decision_over_http_is_checked_and_safe_to_repeat(server, name):
    body = {"action": "pin", "items": ["bob1"], "author": "Eve"}
    for _ in range(2):
        assert server.put(f"{name}/decisions/mine", json=body).status_code == 200
    assert [one["id"] for one in server.pages(f"{name}/decisions")] == ["mine"]
    assert server.delete(f"{name}/decisions/mine").status_code == 200
    assert server.delete(f"{name}/decisions/mine").status_code == 404
    assert server.decide(name, "pin", items=["nothing"]).status_code == 404
    assert server.decide(name, "set-clock", device="Nikon", offset_seconds=1).status_code == 404
    assert "Content-Type" in server.post(f"{name}/decisions", data={"action": "pin"}).text
    assert "needs group" in server.decide(name, "split", items=["bob1"]).text


def test_a_deletion_outlasts_a_reader_that_holds_the_log(server, name):
    store_in(server.home, [photo("one", content=name, collection=name, sent=20)])
    secret = server.read(f"{name}/items/one")["sha256"].encode()
    with Store(server.home / "collections.db") as store, store.reading():
        store.collection(name)
        assert server.delete(f"{name}/items/one").status_code == 200
    wait_until(lambda: not traces(server.home, secret), "the log to be emptied")


def test_a_missing_server_and_a_broker_without_one_are_explained(keepwell):
    gone = Server(keepwell)
    gone.process.terminate()
    assert gone.process.wait(60) == 0
    assert "Cannot reach" in InProcess(keepwell.home, server=gone.url)("collections", status=1)
    on_kafka = InProcess(keepwell.home, broker=gone.url.removeprefix("http://"))
    assert "KEEPWELL_SERVER" in on_kafka("delete", "trip", "--yes", status=1)
