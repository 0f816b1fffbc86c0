from base64 import b64encode

from schemas.features import Quality
from schemas.results import Copies, Moment, Pick, Scene
from streams.report.outline import Outline
from streams.report.render import render_report
from tests.streams.report.samples import condensation, group, item, thumbnail, trip


def test_a_thumbnail_is_embedded_once_however_often_it_shows():
    page = render_report(trip(), thumbnail)
    assert page.count('title="best.jpg"') == 5
    assert page.count(b64encode(thumbnail("best")).decode()) == 1


def test_a_huge_collection_gives_a_bounded_page_that_says_what_it_leaves_out():
    model = item("model")
    ids = [str(number) for number in range(100_000)]
    items = [
        model.model_copy(update={"id": id, "name": id, "sha256": id, "moment": "m"}) for id in ids
    ]
    huge = condensation(
        items,
        summary=[Pick(item=id, reasons=[]) for id in ids[:5000]],
        copies=[group(Copies, "c", ids[i : i + 2], wasted_bytes=i) for i in range(0, 20_000, 2)],
        scenes=[group(Scene, "s", ids[i : i + 50]) for i in range(20_000, 70_000, 50)],
        moments=[group(Moment, f"m{i}", ids[i : i + 100]) for i in range(0, 100_000, 100)],
    )
    asked = []
    page = render_report(huge, lambda id, _: asked.append(id) or b"webp")
    assert len(asked) == len(set(asked)) <= 1300
    assert len(page) < 1_500_000
    assert "19998" in asked
    for notice in (
        "the first 100 of 5,000 picks",
        "the largest 150 of 1,000 moments",
        "100 photos, 4 shown",
        "the most wasteful 150 of 10,000 groups",
        "the largest 25 of 1,000 scenes",
        "the first 12 of 50 shots",
        "keepwell show trip --json",
    ):
        assert notice in page


def test_empty_sections_say_so():
    assert "no photos yet" in render_report(condensation(), thumbnail)
    page = render_report(condensation([item("lone")]), thumbnail)
    for words in ("Nothing to recommend", "No copies", "No scenes", "In no moment"):
        assert words in page
    assert "#problems" not in page


def test_a_group_whose_files_have_all_gone_marks_no_keeper():
    items = [item(id, sha256="same", missing=True, copies="c", moment="m") for id in "ab"]
    gone = condensation(
        items,
        copies=[group(Copies, "c", ["a", "b"], keep=None)],
        moments=[group(Moment, "m", ["a", "b"], cover=None)],
    )
    page = render_report(gone, thumbnail)
    assert "2 missing files" in page
    assert ">Keep<" not in page
    assert "byte for byte" not in page


def test_only_present_unpinned_twins_of_the_keeper_are_listed_as_identical():
    items = [
        item("keeper"),
        item("twin", sha256="keeper"),
        item("pinned", sha256="keeper", pinned=True),
        item("gone", sha256="keeper", missing=True),
        item("crop"),
    ]
    copies = [group(Copies, "c", [each.id for each in items])]
    assert Outline(condensation(items, copies=copies)).identical_files().shown == [items[1]]


def test_files_that_share_a_name_are_told_apart_by_path():
    items = [item(id, name="IMG_1.JPG", uri=f"file:///card%20{id}/IMG_1.JPG") for id in "ab"]
    assert "/card a/IMG_1.JPG\n/card b/IMG_1.JPG" in render_report(condensation(items), thumbnail)


def test_a_name_that_is_not_utf8_can_be_saved():
    odd = item("odd").model_copy(update={"name": "caf\udce9.jpg"})
    assert b"caf?.jpg" in render_report(condensation([odd]), thumbnail).encode()


def test_the_highlights_stop_before_a_scene_repeats():
    items = [item("a", scene="s"), item("b"), item("c", scene="s"), item("d")]
    summary = [Pick(item=each.id, reasons=[]) for each in items]
    assert "2 more picks" in render_report(condensation(items, summary=summary), thumbnail)


def test_a_scene_shows_only_the_qualities_in_which_a_shot_loses():
    best = Quality(score=0.8, sharpness=0.9, exposure=0.9, low_motion_blur=0.5, low_noise=0.9)
    defocused = best.model_copy(update={"sharpness": 0.2, "low_motion_blur": 1, "low_noise": 0.5})
    items = [item("a", scene="s", qualities=best), item("b", scene="s", qualities=defocused)]
    outline = Outline(condensation(items, scenes=[group(Scene, "s", ["a", "b"])]))
    told = outline.telling_qualities(outline.scenes.shown[0])
    assert list(told) == ["Sharpness", "Exposure", "Low noise"]


def test_a_large_moment_is_shown_whole_when_the_others_are_small():
    ids = [str(number) for number in range(100)]
    moments = [group(Moment, "large", ids[:60]), *(group(Moment, id, [id]) for id in ids[60:])]
    outline = Outline(condensation([item(id) for id in ids], moments=moments))
    assert len(outline.moments.shown[0].shots.shown) == 60
