"""Videos on a topic and a role of their own."""

import base64
from io import BytesIO

from PIL import Image

from tests.support.clips import shot, write_clip
from tests.support.commands import wait_until
from tests.support.happenings import ball
from tests.support.kafka import event, produce, raw_messages, standing
from tests.support.serving import Server
from tests.support.workload import inline, picture


def test_photos_pass_the_videos_that_wait_and_the_batch_counts_both(on_kafka, tmp_path):
    on_kafka.settings |= {"processes": 1, "speech": False, "faces": False}
    film = write_clip(tmp_path / "film.mp4", shot(1, 1) + shot(2, 1)).read_bytes()
    contents = {"film": film, "gone": film, "broken": film[:200], "photo": picture("photo")}
    about = {"collection": "c", "batch": "b"}
    published = [
        event("item.published", item=item, content=base64.b64encode(content).decode(), **about)
        for item, content in contents.items()
    ]
    node = Server(on_kafka, "worker", "--role", "extract", "--role", "condense")
    node.process.wait_for("Ready")
    produce(on_kafka, [*published, event("batch.closed", count=4, **about)])
    wait_until(lambda: len(raw_messages(on_kafka, "videos")) == 3, "the videos to be passed on")
    produce(on_kafka, [event("item.deleted", collection="c", item="gone")])
    wait_until(lambda: "c/item/photo" in standing(on_kafka), "the photo")
    assert "c/batch/b" not in standing(on_kafka)
    assert on_kafka.json("status")["problems"] == ["No video worker is running."]

    worker = on_kafka.start("worker", "--role", "video")
    wait_until(lambda: "c/batch/b" in standing(on_kafka), lambda: worker.output)
    state = standing(on_kafka)
    assert {key for key in state if "/item/" in key} == {"c/item/film", "c/item/photo"}
    assert len(state["c/item/film"]["shots"]) == 2
    assert state["c/batch/b"]["failed"] == 1
    [letter] = standing(on_kafka, "dead-letters").values()
    assert (letter["item"], letter["code"]) == ("broken", "undecodable")

    check_search_by_photo(node)
    check_an_event_is_learned(on_kafka, node, tmp_path)
    worker.terminate()
    assert worker.wait(60) == 0


def check_search_by_photo(node):
    still = BytesIO()
    Image.fromarray(shot(2, 1)[10]).save(still, "JPEG")
    like = [{"content": base64.b64encode(still.getvalue()).decode()}]
    best = node.post("c/search", json={"like": like}).json()["results"][0]
    assert best["item"] == "film" and best["time"] >= 1


def check_an_event_is_learned(on_kafka, node, folder):
    """The clips look alike, and differ in how they move."""
    moves = {"yes": "bounce", "no": "sway", "like-yes": "bounce", "like-no": "sway"}
    files = {
        item: write_clip(folder / f"{item}.mp4", ball(move, seed), rate=25)
        for seed, (item, move) in enumerate(moves.items())
    }
    produce(on_kafka, [inline("e", item, file.read_bytes()) for item, file in files.items()])
    about = {"collection": "e", "author": "x", "concept": "dancing"}
    labels = [
        event("concept.labelled", decision=item, item=item, present=item == "yes", **about)
        for item in ("yes", "no")
    ]
    produce(on_kafka, labels, "decisions")

    def has_all():
        state = standing(on_kafka)
        taught = state.get("e/concept/dancing", {})
        is_taught = taught.get("positives") and taught.get("negatives")
        return is_taught and all(f"e/item/{item}" in state for item in moves)

    wait_until(has_all, "the clips and their labels")
    found = node.read("e/search", query="concept:dancing", exhaustive=True)["results"]
    assert [hit["item"] for hit in found] == ["yes", "like-yes", "like-no", "no"]
    assert found[1]["score"] > found[2]["score"]
