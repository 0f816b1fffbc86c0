"""Time the web page in headless Chromium, on a small and a large simulated collection.

1,000 made-up photos are condensed, and the large collection repeats the result in later months.
Its items have ids, groups and places of their own, and share the demo's thumbnails.
"""

import argparse
import random
import shutil
import statistics
from dataclasses import replace
from datetime import timedelta
from io import BytesIO
from pathlib import Path

import psutil
from PIL import Image
from playwright.sync_api import sync_playwright

from benchmarks.harness import cpu_of
from processors.photos.thumbnail import make_thumbnail
from schemas.features import Location
from schemas.results import Copies, Moment, Occasion, Scene
from streams.demo import exposures
from streams.store.store import Store
from tests.support.commands import Keepwell
from tests.support.records import decided, from_file, photo
from tests.support.serving import Server, store_in

SMALL, MOMENT, DAYS_APART = 1000, 25, 73
TOWNS = [(48.86, 2.35), (41.9, 12.5), (52.52, 13.4), (40.42, -3.7), (59.33, 18.07)]
VIEWS = ["", "timeline", "places", "copies", "scenes", "people"]
VIEWS += ["search", "search?q=p7", "search?avoid=dog", "item/p7"]
SCREENS = 25

# Resolves when nothing is loading and every picture in the window is drawn.
DRAWN = """() => new Promise(done => {
    const inSight = e => { const box = e.getBoundingClientRect();
        return box.bottom > 0 && box.top < innerHeight };
    const look = () => document.querySelector("main h2")
        && ![...document.querySelectorAll(".loading, img.pending")].some(inSight)
        ? done(performance.now()) : setTimeout(look, 20);
    look();
})"""
FIRST_PAINT = "performance.getEntriesByName('first-contentful-paint')[0].startTime"
# A fifth of the window in each frame. Gives the time between frames.
SCROLL = """async screens => {
    const frame = () => new Promise(requestAnimationFrame), gaps = [];
    for (let last = await frame(); scrollY < screens * innerHeight; ) {
        scrollBy(0, innerHeight / 5);
        const now = await frame();
        gaps.push(now - last);
        last = now;
    }
    return gaps;
}"""


def simulated(name):
    """In each moment, one photo has a copy, three make a scene, and five show someone."""
    thumbnails = [make_thumbnail(Image.open(BytesIO(content))) for _, content in exposures()]
    for n in range(SMALL):
        moment, place = divmod(n, MOMENT)
        lat, lon = TOWNS[moment // 8]
        shot = n - (place == 1)
        record = photo(
            f"p{n}",
            content=f"p{shot}",
            collection=name,
            subject=f"moment {moment}",
            minute=moment // 4 * 7 * 1440 + moment % 4 * 200 + shot % MOMENT,
            location=Location(lat=lat + moment % 8 / 100, lon=lon),
            faces=[f"person {n % 23}"] * (place >= 20),
        )
        features = record.features.model_copy(
            update={"thumbnail": thumbnails[shot % len(thumbnails)]}
        )
        yield from_file(record.model_copy(update={"features": features}), size=4_000_000)
        if place == 4:
            shots = [f"p{n - back}" for back in range(3)]
            yield decided(f"d{n}", "merge", shots, "scene", collection=name)


def repeat(collection, times):
    members = collection.items.page()
    records = {member.id: collection.ledger.get("content", member.id) for member in members}
    captions = collection.captions.of(records)
    groups = {shape: collection.groups.page(shape) for shape in (Copies, Scene, Moment, Occasion)}
    outlines = collection.outlines.where("moment", (moment.id for moment in groups[Moment]))
    known = records.keys() | {group.id for each in groups.values() for group in each}
    chance = random.Random(0)

    for turn in range(1, times):
        later = timedelta(days=turn * DAYS_APART)

        def moved(value, key=None, turn=turn, later=later):
            if isinstance(value, list):
                return [moved(one) for one in value]
            if isinstance(value, dict):
                return {moved(name): moved(one, name) for name, one in value.items()}
            if key in ("start", "end"):
                return value + later
            return f"{value}-{turn}" if isinstance(value, str) and value in known else value

        for member in members:
            ids = {key: moved(getattr(member, key)) for key in ("id", "copies", "scene", "moment")}
            collection.items.put(replace(member, **ids, wall=member.wall + later.total_seconds()))
            collection.ledger.put(records[member.id].model_copy(update={"subject": ids["id"]}))
            collection.captions.put(ids["id"], captions[member.id])
        for shape, each in groups.items():
            collection.groups.replace(shape, [], [shape(**moved(g.model_dump())) for g in each])
        north, east = chance.uniform(-3, 3), chance.uniform(-3, 3)
        for outline in outlines:
            place = {"lat": outline.lat + north, "lon": outline.lon + east}
            collection.outlines.put(replace(outline, moment=moved(outline.moment), **place))


def fill(home, size):
    with Store(home / "collections.db") as store:
        if store.find(str(size)):
            return
    store_in(home, list(simulated(str(size))))
    with Store(home / "collections.db") as store, store.writing():
        repeat(store.collection(str(size)), size // SMALL)


def browser_cpu():
    """In seconds, with the processes that have ended."""
    ours = [one for one in psutil.Process().children(recursive=True) if "chrom" in one.name()]
    return sum(sum(one.cpu_times()[:4]) for one in ours)


def open_view(browser, server, name, view):
    """With an empty cache. Gives the page, and four times in milliseconds."""
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    before = cpu_of(server), browser_cpu()
    page.goto(f"{server.url}/#/{name}/{view}", wait_until="commit")
    drawn = page.evaluate(DRAWN)
    used = 1000 * (cpu_of(server) - before[0]), 1000 * (browser_cpu() - before[1])
    return page, (page.evaluate(FIRST_PAINT), drawn, *used)


def compare_views(browser, server, sizes, repeats):
    print("view: first paint, all in sight drawn, server CPU, browser CPU; in ms, small / large")
    for view in VIEWS:
        open_view(browser, server, sizes[0], view)[0].close()
        times = {size: [] for size in sizes}
        for _ in range(repeats):
            for size in sizes:
                page, taken = open_view(browser, server, size, view)
                times[size].append(taken)
                page.close()
        small, large = ([*map(statistics.median, zip(*times[s], strict=True))] for s in sizes)
        figures = (f"{a:.0f} / {b:.0f} ({b / a:.2f}x)" for a, b in zip(small, large, strict=True))
        print(f"{view or 'best':>8}:", ", ".join(figures), flush=True)


def scroll(browser, server, size):
    page, _ = open_view(browser, server, size, "")
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def main_thread():
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    for screens in range(SCREENS, 4 * SCREENS, SCREENS):
        used = main_thread()
        gaps = page.evaluate(SCROLL, screens)
        cpu = 1000 * (main_thread() - used) / len(gaps)
        median, slow = statistics.median(gaps), statistics.quantiles(gaps, n=20)[-1]
        print(
            f"Scrolling to {page.locator('.grid figure').count():,} picks: {median:.0f} ms between "
            f"frames, {slow:.0f} ms at the 95th percentile, {cpu:.1f} ms of main thread a frame"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path, required=True, help="keeps the simulated collections")
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    sizes = SMALL, options.items
    for size in sizes:
        fill(options.home, size)
    with Keepwell(options.home) as keepwell, sync_playwright() as playwright:
        server = Server(keepwell)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        compare_views(browser, server, sizes, options.repeats)
        scroll(browser, server, options.items)


if __name__ == "__main__":
    main()
