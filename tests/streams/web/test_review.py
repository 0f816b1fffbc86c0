"""Settling copies, scenes and people from the keyboard, and exporting a bag."""

from zipfile import ZipFile

import bagit
import pytest
from playwright.sync_api import expect

from tests.support.records import decided, photo
from tests.support.serving import store_in


@pytest.fixture
def burst(site, fete):
    """Adds a scene of ten shots, the best first, and one of two."""
    shots = [
        photo(f"s{n}", minute=600 + n, quality=0.9 - n / 20, collection=fete) for n in range(12)
    ]
    ids = [shot.subject for shot in shots]
    scenes = [
        decided(f"scene{len(own)}", "merge", own, "scene", collection=fete)
        for own in (ids[:10], ids[10:])
    ]
    store_in(site.home, shots + scenes)
    return fete


def press(tab, *keys, until):
    for key in keys:
        tab.keyboard.press(key)
    expect(tab.locator("#toast")).to_contain_text(until)
    expect(tab.locator("main")).not_to_have_attribute("aria-busy", "true")
    tab.settled()


def test_a_review_ends_in_an_export_without_what_it_excluded(visit, fete):
    tab = visit(f"{fete}/scenes/end")
    tab.link("Export what you kept").click()
    expect(tab.get_by_label("What was excluded in review")).to_be_checked()


def test_scenes_are_accepted_overridden_split_and_undone_by_keys(visit, site, burst):
    def wanted():
        items = site.pages(f"{burst}/items")
        return {item["id"] for item in items if item["id"][0] == "s" and not item["excluded"]}

    everything = wanted()
    tab = visit(f"{burst}/scenes")
    tab.check_accessibility()
    tab.link("Review one by one").press("Enter")
    expect(tab.locator(".why")).to_contain_text("Best: s0.jpg. The best of 10 shots")
    tab.check_accessibility()

    press(tab, "ArrowRight", "p", until="Pinned s1.jpg")
    press(tab, "p", until="Unpinned s1.jpg")
    press(tab, "a", until="Kept s0.jpg, excluded 9 other files")
    expect(tab.locator("h2")).to_have_text("2 shots")
    assert wanted() == {"s0", "s10", "s11"}

    tab.go_back()
    expect(tab.locator(".why")).to_contain_text("Reviewed")
    press(tab, *["ArrowRight"] * 9, "k", until="Kept s9.jpg")
    assert wanted() == {"s9", "s10", "s11"}

    tab.reload()
    expect(tab.locator("h2")).to_have_text("2 shots")
    press(tab, "u", until="Undone: Kept s9.jpg")
    assert wanted() == {"s0", "s10", "s11"}
    press(tab, "u", until="Undone: Kept s0.jpg")
    assert wanted() == everything

    press(tab, "s", until="Split s0.jpg")
    expect(tab.locator("h2")).to_have_text("9 shots")
    assert site.read(f"{burst}/items/s0")["scene"] is None
    press(tab, "u", until="Undone: Split")
    expect(tab.locator("h2")).to_have_text("10 shots")


def test_another_copy_is_kept_and_the_decision_withdrawn_later(visit, site, fete):
    def keeper():
        return site.pages(f"{fete}/copies")[0]["keep"]

    tab = visit(f"{fete}/copies")
    tab.button("You").click()
    tab.get_by_label("Your name").fill("Kasia")
    tab.keyboard.press("Escape")
    tab.link("2 files").click()
    tab.get_by_role("radio", name="twin.jpg").click()
    expect(tab.get_by_text("Only a small picture can be shown")).to_be_visible()
    tab.button("Keep selected").click()
    expect(tab.get_by_text("That was the last group")).to_be_visible()
    assert keeper() == "twin"

    tab.link("Decisions").click()
    expect(tab.locator("dd").first).to_contain_text("Kasia")
    tab.check_accessibility()
    tab.button("Withdraw: Excluded ann2.jpg").click()
    expect(tab.get_by_text("No decisions yet")).to_be_visible()
    assert keeper() == "ann2"


def test_all_shots_zoom_together_into_their_originals(visit, trip):
    tab = visit(f"{trip}/copies")
    tab.check_accessibility()
    tab.link("Review one by one").click()
    pictures = tab.locator(".stage img.sharp")
    expect(pictures).to_have_count(3)
    assert min(pictures.evaluate_all("all => all.map(one => one.naturalWidth)")) > 320

    def offsets():
        return pictures.evaluate_all("""all => all.map(one => {
            const [own, frame] = [one, one.parentElement].map(e => e.getBoundingClientRect());
            return [own.width / frame.width, (frame.left - own.left) / frame.width]
                .map(share => Math.round(share * 100) / 100);
        })""")

    tab.keyboard.press("z")
    assert offsets() == [[4, 1.5]] * 3
    tab.keyboard.press("Shift+ArrowRight")
    assert offsets() == [[4, 1.75]] * 3
    frame = tab.get_by_role("radio").first.bounding_box()
    tab.mouse.move(frame["x"] + 10, frame["y"] + 100)
    tab.mouse.down()
    tab.mouse.move(frame["x"] + 10 + frame["width"] / 2, frame["y"] + 100)
    tab.mouse.up()
    assert offsets() == [[4, 1.25]] * 3


def test_people_are_named_merged_and_told_apart(visit, site, fete):
    def people():
        return [(one["name"], one["photos"]) for one in site.pages(f"{fete}/people")]

    tab = visit(f"{fete}/people")
    expect(tab.locator(".person")).to_have_count(2)
    tab.check_accessibility()
    tab.locator(".person").first.press("Enter")
    expect(tab.get_by_label("Name", exact=True)).to_be_visible()
    tab.keyboard.press("n")
    tab.keyboard.type("Maxine Munn")
    press(tab, "Enter", until="Named Maxine Munn")
    assert people() == [("Maxine Munn", 4), (None, 3), (None, 1)]
    tab.check_accessibility()

    tab.keyboard.press("m")
    expect(tab.locator(".candidate")).to_have_count(2)
    tab.check_accessibility()
    tab.button("Unnamed 1 photo").focus()
    press(tab, "Enter", until="Merged")
    assert people() == [("Maxine Munn", 5), (None, 3)]

    tab.get_by_label("Select the face in ann3.jpg").focus()
    press(tab, "Space", "x", until="Took 1 face out of Maxine Munn")
    expect(tab.get_by_label("Select the face in ann3.jpg")).to_have_count(0)
    press(tab, "u", until="Undone")
    assert people() == [("Maxine Munn", 5), (None, 3)]


def test_a_bag_is_downloaded(visit, site, trip, tmp_path):
    tab = visit(f"{trip}/export")
    tab.get_by_label("How much to keep").fill("lots")
    tab.button("Download the bag").click()
    expect(tab.get_by_role("alert")).to_contain_text("Cannot keep “lots”")
    tab.check_accessibility()

    tab.get_by_label("How much to keep").fill("4")
    tab.get_by_label("Cropped copies").check()
    expect(tab.locator("pre")).to_have_text("keepwell export --keep 4 --omit cropped trip FOLDER")
    with tab.expect_download() as download:
        tab.button("Download the bag").click()
    ZipFile(download.value.path()).extractall(tmp_path)
    bag = bagit.Bag(str(tmp_path / "bag"))
    bag.validate()
    best = [pick["item"] for pick in site.read(trip, keep=4)["summary"]]
    names = {item["name"] for item in site.read(f"{trip}/items", id=best)["results"]}
    assert set(bag.payload_files()) == {f"data/{name}" for name in names}
