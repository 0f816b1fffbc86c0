from io import BytesIO
from shutil import which
from urllib.parse import quote

import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.support.serving import InProcess, party, store_in


@pytest.mark.parametrize(
    "kind", ["items", "summary", "copies", "moments", "occasions", "people", "clocks"]
)
def test_the_pages_of_a_list_add_up_to_what_show_prints(server, name, kind):
    [whole] = InProcess(server.home).json("show", name)
    assert server.read(f"{name}/condensation") == whole
    assert whole[kind]
    assert server.pages(f"{name}/{kind}", limit=1) == whole[kind]


def test_a_group_and_its_members_can_be_read(server, name):
    whole = server.read(f"{name}/condensation")
    for kind, members in {"moments": "items", "occasions": "moments", "people": "faces"}.items():
        group = whole[kind][0]
        path = f"{name}/{kind}/{quote(group['id'], safe='')}"
        assert server.read(path) == group
        found = server.pages(f"{path}/members", limit=2)
        assert (found if kind == "people" else [one["id"] for one in found]) == group[members]
    clock = next(one for one in server.pages(f"{name}/clocks") if one["device"] == "Pixel 8/Pro")
    assert server.read(f"{name}/clocks/{clock['id']}") == clock


def test_paging_skips_nothing_when_earlier_items_go(server, name):
    everything = [item["id"] for item in server.pages(f"{name}/items")]
    first = server.read(f"{name}/items", limit=3)
    server.delete(f"{name}/items/{everything[0]}")
    rest = server.read(f"{name}/items", cursor=first["next"])
    assert [item["id"] for item in rest["results"]] == everything[3:]
    assert rest["version"] > first["version"]


def test_the_etag_is_the_version(server, name):
    first = server.get(f"{name}/moments")
    assert first.headers["etag"] == f'"{first.json()["version"]}"'
    held = {"if-none-match": first.headers["etag"]}
    assert server.get(f"{name}/moments", headers=held).status_code == 304
    version = server.decide(name, "pin", items=["bob1"]).json()["version"]
    changed = server.get(f"{name}/moments", headers=held)
    assert (changed.status_code, changed.headers["etag"]) == (200, f'"{version}"')


def test_a_remembered_answer_follows_the_version_and_the_query(server, name):
    def picks(**query):
        return [pick["item"] for pick in server.read(name, **query)["summary"]]

    first, *others = picks()
    assert picks(keep=1) == [first]
    server.decide(name, "exclude", items=[first])
    assert first not in picks() and others


def test_thumbnails_and_faces_are_pictures(server, name):
    face = server.read(f"{name}/items/both")["faces"][1]["id"]
    assert Image.open(BytesIO(server.get(f"{name}/thumbnails/café").content)).size == (64, 48)
    assert Image.open(BytesIO(server.get(f"{name}/faces/{face}").content)).size == (13, 12)
    assert server.get(f"{name}/faces/{face[:-1]}7").status_code == 404


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("nowhere/items", 404, "no collection named “nowhere”"),
        ("{}/items/nothing", 404, "no item “nothing”"),
        ("{}/people/nobody/members", 404, "not among the people"),
        ("{}/moments?cursor=abc", 422, "cursor is not from this list"),
        ("{}/items?limit=1001", 422, "limit"),
        ("{}/summary?keep=lots", 422, "Cannot keep"),
    ],
)
def test_a_refusal_names_its_cause(server, name, path, status, cause):
    answer = server.get(path.format(name))
    assert answer.status_code == status
    assert cause in answer.json()["detail"]


def test_events_give_the_state_and_resume_after_the_last_id(server, name):
    state, last = server.events(name, until=server.read(name)["version"])
    assert {event["type"].split(".")[0] for event in state} >= {"item", "person", "clock"}
    assert sum(event["type"] == "item.analysed" for event in state) == 8
    assert state[-1]["type"] == "collection.condensed"

    version = server.delete(f"{name}/items/café").json()["version"]
    missed, last = server.events(name, until=version, last_id=last)
    items = [(e["type"], e["subject"]) for e in missed if "/item/" in e["subject"]]
    assert (items, last) == ([("tombstone", f"{name}/item/café")], version)

    restarted, _ = server.events(name, until=version, last_id=version + 10**6)
    assert restarted[0]["type"] == "reset"
    assert sum(event["type"] == "item.analysed" for event in restarted) == 7


def test_an_open_stream_shows_what_another_process_stores(server):
    with server.stream("GET", "later/events") as answer:
        lines = answer.iter_lines()
        assert next(lines).startswith("retry")
        store_in(server.home, party("later"))
        assert any("collection.condensed" in line for line in lines)


def test_the_docs_load_in_a_browser_from_this_server_alone(server, needs):
    needs(None if which("chromium") else "needs chromium")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=which("chromium")).new_page()
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(f"{server.url}/docs", timeout=120_000)
        page.get_by_text("List People").wait_for(timeout=120_000)
    assert [url for url in asked if not url.startswith((server.url, "data:"))] == []
