"""Adding files, the slider, the timeline, places, clocks and skipped files."""

import shutil

from playwright.sync_api import expect

from schemas.features import Location
from schemas.records import Moved
from schemas.results import Totals
from streams.demo import UNREADABLE
from streams.report import wording
from streams.sources.found import LITTER
from tests.support.records import at, photo
from tests.support.serving import store_in

YEAR = 366 * 1440


def drop(tab, *paths):
    """As the desktop does it, so that the page gets real folders."""
    session = tab.context.new_cdp_session(tab.page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for step in "dragEnter", "dragOver", "drop":
        session.send("Input.dispatchDragEvent", {"type": step, "x": 400, "y": 400, "data": data})


def test_a_missing_file_is_counted_apart(visit, site, fete):
    gone = {"uri": "file:///photos/twin.jpg", "name": "twin.jpg", "missing": True}
    store_in(site.home, [Moved(collection=fete, subject="twin", revision=at(50), **gone)])
    tab = visit(fete)
    figures = ["7 photos, 7.0 KB", "2 moments", "2 people", "1 missing file"]
    expect(tab.locator(".figures li")).to_have_text(figures)
    expect(tab.locator(".saving")).to_have_text("All 7 items 7.0 KB")
    tab.link("1 missing file").click()
    expect(tab.locator(".notices")).to_contain_text("--prune")
    tab.link("Timeline").click()
    expect(tab.locator(".occasion")).to_contain_text("7 items in 2 moments")
    expect(tab.get_by_text("4 items, and 1 missing")).to_be_visible()


def test_a_dropped_folder_condenses_before_ones_eyes(visit, site, demo_photos, tmp_path):
    folder = tmp_path / "Holiday"
    (folder / "day 1").mkdir(parents=True)
    shutil.copy(demo_photos / "Phone/IMG_0401.jpg", folder / "day 1/coffee.jpg")
    shutil.copy(demo_photos / UNREADABLE, folder / "cut.jpg")
    for litter in ".DS_Store", *LITTER:
        (folder / litter.title()).write_text("litter")

    tab = visit()
    drop(tab, folder)
    expect(tab.locator(".upload")).to_contain_text("1 file added to “Holiday”. 1 skipped")
    expect(tab.locator(".grid .file")).to_have_text(["Holiday/day 1/coffee.jpg"])

    with tab.expect_file_chooser() as choosing:
        tab.button("Add files").click()
    choosing.value.set_files(folder / "day 1/coffee.jpg")
    expect(tab.locator(".figures")).to_contain_text("1 copy wasting")
    expect(tab.locator(".wall figure")).to_have_count(2)

    tab.link("1 skipped").click()
    expect(tab.locator("dt")).to_have_text(["Holiday/cut.jpg"])
    expect(tab.locator("dd")).to_contain_text("cut short")
    tab.check_accessibility()


def test_a_file_that_is_not_sent_is_named_and_can_be_sent_again(visit, fete, tmp_path):
    (tmp_path / "note.bin").write_bytes(b"\0\1\2")
    tab = visit(fete)
    tab.route("**/uploads?*", lambda route: route.abort(), times=1)
    drop(tab, tmp_path / "note.bin")
    expect(tab.locator(".upload")).to_contain_text("1 not sent")
    expect(tab.locator(".upload li")).to_contain_text("note.bin")
    tab.button("Try again").click()
    expect(tab.link("1 skipped")).to_be_visible()


def test_the_slider_fades_to_the_best_and_shows_the_space_saved(visit, site, trip):
    whole = site.read(f"{trip}/condensation")
    sizes = {item["id"]: item["size"] for item in whole["items"]}
    best = [pick["item"] for pick in whole["summary"][:3]]
    saved = wording.size(sum(sizes.values()) - sum(sizes[item] for item in best))

    tab = visit(trip)
    kept = tab.locator(".wall figure:not(.let-go)")
    expect(kept).to_have_count(len(sizes))
    for key in "End", "ArrowLeft", "ArrowLeft":
        tab.get_by_role("slider").press(key)
    tab.reload()
    expect(tab.locator(".saving")).to_contain_text(f"The best 3 of {len(sizes)} saves {saved}")
    assert set(kept.evaluate_all("all => all.map(one => one.dataset.item)")) == set(best)
    tab.check_accessibility()
    tab.link("Export these").click()
    expect(tab.get_by_label("How much to keep")).to_have_value("3")


def test_the_timeline_and_the_places_lead_to_moments(visit, site):
    paris, versailles, rome = (48.857, 2.352), (48.805, 2.12), (41.9, 12.5)
    stays = {0: paris, 400: versailles, YEAR: rome}
    records = [
        photo(f"{at}-{n}", minute=at + n, collection="travels", location=Location(lat=lat, lon=lon))
        for at, (lat, lon) in stays.items()
        for n in range(3)
    ]
    store_in(site.home, records)

    tab = visit("travels/timeline")
    expect(tab.locator(".when")).to_have_count(3)
    expect(tab.locator(".when").first).to_have_text("3 July 2024, 09:00 to 09:02")
    tab.check_accessibility()
    tab.link("2025").click()
    expect(tab.locator(".occasion")).to_have_count(1)
    tab.locator(".occasion a", has_text="Rome").click()
    expect(tab.locator("h2")).to_contain_text("Rome")

    tab.link("Places").click()
    expect(tab.locator(".marker")).to_have_count(2)
    tab.check_accessibility()
    tab.link("6 items in 2 moments, Paris").click()
    tab.link("3 items in 1 moment, Versailles").click()
    expect(tab.locator(".grid .file")).to_have_text(["400-0.jpg", "400-1.jpg", "400-2.jpg"])
    tab.check_accessibility()
    tab.go_back()
    tab.link("Zoom out").click()
    expect(tab.locator(".nearby .moment")).to_have_count(2)


def test_a_clock_is_corrected_and_left_to_keepwell_again(visit, site, fete):
    def taken():
        return site.read(f"{fete}/items/ann1")["taken_at"]

    tab = visit(f"{fete}/clocks")
    tab.button("Adjust: Canon R6").click()
    tab.get_by_label("Hours").fill("1")
    tab.get_by_label("Minutes").fill("30")
    tab.get_by_label("The clock was").select_option("-1")
    tab.check_accessibility()
    tab.button("Save").click()
    expect(tab.get_by_text("1 hour 30 minutes ahead: set by hand")).to_be_visible()
    assert taken() == "2024-07-03T07:30:00"
    tab.check_accessibility()
    tab.button("Leave to Keepwell").click()
    expect(tab.get_by_text("set by hand")).to_have_count(0)
    assert taken() == "2024-07-03T09:00:00"

    for view, said in {"Places": "No places", "Skipped": "No file was skipped"}.items():
        tab.link(view).click()
        expect(tab.locator(".empty")).to_contain_text(said)


def test_the_page_words_figures_as_the_report_does(visit):
    numbers = [0, 1, 59, 999, 1000, 3601, 9949, 9951, 86460, 999_499, 999_501, 4 * 10**12]
    said = visit().evaluate(
        """async ([numbers, totals]) => {
            const say = await import("./web/parts/wording.js");
            return [numbers.map(say.size), numbers.map(say.duration), say.contents(totals)];
        }""",
        [numbers, Totals(items=1205, documents=1).model_dump()],
    )
    sizes, durations = ([*map(say, numbers)] for say in (wording.size, wording.duration))
    assert said == [sizes, durations, wording.contents(1204, 1)]
