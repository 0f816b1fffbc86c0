"""What every view relies on: tokens, guards, addresses, states, and text that stays text."""

import re
from urllib.parse import quote

import httpx
import pytest
from playwright.sync_api import expect

from schemas.features import Location
from tests.support.browsing import READ_TOKEN, TRIP_TOKEN
from tests.support.records import from_file, photo
from tests.support.serving import Server, bearer, party, store_in

MARKUP = "<img src=x onerror=alert(1)><b>&amp;\"'?#%"


def test_the_page_needs_no_token_and_opens_no_way_around_the_guard(site):
    def status(path, **headers):
        return httpx.get(site.url + path, headers=headers, trust_env=False).status_code

    assert {status(path) for path in ("/", "/web/keepwell.css", "/web/shell/api.js")} == {200}
    assert status("/api/v1/rights") == 401
    assert status("/web/%2e%2e/index.html") == status("/web/%2e%2e/api/v1/collections") == 404
    assert status("/", **{"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}) == 200
    assert status("/", **{"sec-fetch-site": "cross-site", "sec-fetch-dest": "iframe"}) == 403
    rights = site.get(f"{site.url}/api/v1/rights", headers=bearer(TRIP_TOKEN)).json()
    assert rights == {"writes": True, "collections": ["trip"]}


def test_signing_in_leads_on_to_the_view_and_a_reader_gets_no_controls(visit, fete):
    tab = visit(f"{fete}/copies", token=None)
    for wrong in "not-the-token-at-all", "“curly”":
        tab.get_by_label("Token").fill(wrong)
        tab.keyboard.press("Enter")
        expect(tab.get_by_role("alert")).to_have_text("The server does not accept that token.")
    tab.check_accessibility()
    tab.get_by_label("Token").fill(f" read:{READ_TOKEN} ")
    tab.keyboard.press("Enter")

    tab.link("Compare one by one").click()
    expect(tab.locator(".stage img:not(.pending)")).to_have_count(2)
    expect(tab.get_by_text("Read only")).to_be_visible()
    expect(tab.button("Accept")).to_have_count(0)
    assert tab.context.cookies() == []
    tab.reload()
    expect(tab.get_by_role("radio")).to_have_count(2)
    tab.button("You").click()
    tab.button("Sign out").click()
    expect(tab.get_by_label("Token")).to_be_visible()


def test_a_limited_token_sees_only_its_collections(visit, trip, fete):
    tab = visit(token=TRIP_TOKEN)
    expect(tab.locator(".album h3")).to_have_text([trip])
    expect(tab.locator(".covers img:not(.pending)")).to_have_count(3)
    tab.check_accessibility()
    tab.open(fete)
    expect(tab.get_by_role("alert")).to_contain_text("This token is not for the collection")


def test_a_server_with_no_token_needs_no_signing_in_and_its_loss_is_explained(visit, keepwell):
    server = Server(keepwell)
    tab = visit(url=server.url, token=None)
    expect(tab.get_by_text("No collections yet")).to_be_visible()
    tab.get_by_label("New collection").fill("new")
    tab.keyboard.press("Enter")
    expect(tab.get_by_text("Drop photos, videos, documents or a folder here")).to_be_visible()
    store_in(keepwell.home, party("new"))
    expect(tab.locator(".figures")).to_contain_text("8 photos")

    server.process.kill()
    expect(tab.get_by_text("Live updates are paused")).to_be_visible()
    tab.link("Timeline").click()
    expect(tab.get_by_role("alert")).to_contain_text("The server does not answer")
    tab.check_accessibility()
    Server(keepwell, port=server.url.rpartition(":")[2])
    expect(tab.get_by_text("Live updates are paused")).to_have_count(0)
    tab.button("Try again").click()
    expect(tab.locator(".moment")).to_have_count(2)


def test_a_long_list_loads_as_it_scrolls_and_back_returns_to_the_place(visit, site):
    store_in(site.home, [photo(f"p{n}", minute=n, collection="long") for n in range(130)])
    tab = visit("long")
    picks = tab.locator(".grid figure")
    expect(picks).to_have_count(60)
    assert tab.locator(".grid img:not(.pending)").count() < 30
    picks.last.scroll_into_view_if_needed()
    pick = tab.locator("figure", has=tab.get_by_text("100", exact=True))
    pick.scroll_into_view_if_needed()
    expect(pick.locator("img:not(.pending)")).to_be_visible()

    tab.link("Timeline").click()
    expect(tab.page).to_have_title("Timeline · long · Keepwell")
    expect(tab.locator("main")).to_be_focused()
    tab.go_back()
    expect(pick).to_be_in_viewport()


@pytest.mark.parametrize(
    ("address", "said"),
    [("nowhere", "no such view"), ("moment/100%", "not among the moments"), ("copies/x", "gone")],
)
def test_a_wrong_address_is_explained(visit, fete, address, said):
    expect(visit(f"{fete}/{address}").locator(".empty")).to_contain_text(said)


def test_markup_stays_text(visit, site):
    looks = {"device": MARKUP, "faces": ["ann"], "location": Location(lat=1, lon=2)}
    records = [
        photo(f"m{n}", content=f"m{n // 2}", minute=n // 2, collection=MARKUP, **looks)
        for n in range(4)
    ]
    records = [from_file(record, name=MARKUP) for record in records]
    store_in(site.home, records)
    collection = quote(MARKUP, safe="")
    face = f"{records[0].sha256}:0"
    site.decide(collection, "name", faces=[face], name=MARKUP).raise_for_status()

    tab = visit(collection)
    expect(tab.locator("h1")).to_have_text(MARKUP)
    shown = {"": ".file", "copies": ".file", "clocks": "dt", "people": "h3", "decisions": "dt"}
    for view, selector in shown.items():
        tab.open(f"{collection}/{view}")
        expect(tab.locator(f"main {selector}").first).to_contain_text(MARKUP)
        assert tab.locator("b, img[src=x]").count() == 0
    expect(tab.page).to_have_title(re.compile(re.escape(MARKUP)))
    policy = site.get(f"{site.url}/").headers["content-security-policy"]
    assert "require-trusted-types-for 'script'" in policy
