"""The page, in headless Chromium."""

import os
import shutil

import pytest

from genrebridge.alignment.formats.formats import read_alignment
from tests.server.vocabularies import MARKUP, decide, translated

playwright = pytest.importorskip("playwright.sync_api", reason="the page's tests need playwright")
expect = playwright.expect
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = (
        os.environ.get("GENREBRIDGE_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    )
    if not path:
        pytest.skip("Chromium is absent: put it on PATH, or name it in GENREBRIDGE_CHROMIUM")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser):
    """It fails the test on a script error, or a request to anywhere but the server."""
    faults = []
    with browser.new_context() as context:
        page = context.new_page()
        page.set_default_timeout(30_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: "http://127.0.0.1:" in sent.url or faults.append(sent.url))
        yield page
    assert faults == []


@pytest.fixture(scope="module")
def server(serving, bridge_file, tmp_path_factory):
    with serving(bridge_file, "--decisions", tmp_path_factory.mktemp("page") / "a.tsv") as server:
        yield server


def open_view(page, name):
    page.get_by_role("navigation", name="Views").get_by_text(name).click()
    expect(page.get_by_role("navigation", name="Views").get_by_text(name)).to_have_attribute(
        "aria-current", "page"
    )


def row_of(page, source, target):
    rows = page.locator("#review-rows .row").filter(has=page.locator(f".source b:text-is('{source}')"))
    return rows.filter(has=page.locator(f".target b:text-is('{target}')"))


def test_a_rejection_is_in_force_after_a_restart(page, serving, bridge_file, decisions):
    results = page.locator(".results b")
    with serving(bridge_file, "--decisions", decisions, "--token", "s3cret") as server:
        page.goto(server.url)
        page.get_by_label("Tags of one item").fill("thra")
        page.get_by_role("option").filter(has_text="radio").click()
        expect(results.first).to_have_text("Metal")

        open_view(page, "Review")
        page.get_by_label("Search").fill("thrash")
        row_of(page, "thrash", "Metal").get_by_label("Reject").click()
        page.get_by_label("Token", exact=True).fill("s3cret")
        page.keyboard.press("Enter")
        expect(row_of(page, "thrash", "Metal")).to_contain_text("rejected")
        open_view(page, "Translate")
        expect(results.first).to_have_text("Rock")

    open_view(page, "Review")
    page.keyboard.press("a")
    expect(page.locator("#toast")).to_contain_text("Not saved")

    with serving(bridge_file, "--decisions", decisions) as server:
        page.goto(server.url + "#translate?tag=thrash")
        expect(results.first).to_have_text("Rock")
        assert "Metal" not in results.all_text_contents()
    assert [pair.object_label for pair in read_alignment(decisions).rejected] == ["Metal"]


def test_review_by_keyboard(page, server):
    before = translated(server, "acid house")
    page.goto(server.url + "#review?search=acid+house")
    row = row_of(page, "acid house", "House")
    expect(row).to_contain_text("broad")
    expect(row).to_contain_text("under Electronic")

    page.keyboard.press("2")
    expect(row).to_contain_text("accepted")
    expect(row).to_contain_text("close")
    assert translated(server, "acid house")["House"] == pytest.approx(0.95)

    page.keyboard.press("n")
    page.keyboard.type("tech")
    expect(page.get_by_role("option", name="Techno")).to_be_visible()
    for key in ("ArrowDown", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(row_of(page, "acid house", "Techno")).to_contain_text("accepted")
    assert translated(server, "acid house")["Techno"] == 1

    for key in ("u", "Control+z"):
        page.keyboard.press(key)
    expect(row).to_contain_text("broad")
    expect(row_of(page, "acid house", "Techno")).to_have_count(0)
    assert translated(server, "acid house") == before


def test_clearing_an_earlier_decision_brings_the_proposal_back(page, server):
    decide(server, "bebop", "reject", "Jazz")
    page.goto(server.url + "#review?search=bebop")
    row = row_of(page, "bebop", "Jazz")
    row.get_by_label("Reject", exact=True).click()
    expect(row.locator(".score")).to_be_visible()
    assert "Jazz" in translated(server, "bebop")


def test_why_draws_the_path(page, server):
    page.goto(server.url + "#translate?tag=acid+house")
    page.get_by_role("link", name="Why House?").click()
    expect(page.locator("svg .node > text:not(.value)")).to_have_text(
        ["acid house", "acid house", "house", "House"]
    )
    expect(page.locator("svg .edge").nth(1)).to_have_text("subgenre of")


def test_query_shows_rows_errors_and_downloads(page, server):
    page.goto(server.url + "#query")
    page.locator("#query-names").get_by_text("below", exact=True).click()
    page.get_by_label("?genre").fill("metal")
    page.keyboard.press("Enter")
    expect(page.get_by_role("cell", name="shop:metal")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert "https://example.org/shop/metal" in download.value.path().read_text()
    page.get_by_label("SPARQL").fill("SELECT nonsense")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#query-output")).to_contain_text("not valid SPARQL")


def test_labels_stay_text_and_every_view_fits_a_narrow_screen(page, server):
    def check(selector):
        expect(page.locator(selector).first).to_contain_text("<")
        assert page.locator("main img, main script").count() == 0
        assert page.title() != "run"
        assert page.evaluate(
            "['html', 'main'].every(name => document.querySelector(name).scrollWidth <= innerWidth)"
        )

    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(server.url)
    page.get_by_label("Tags of one item").fill("onerror")
    check("#translate-input-list li")
    page.locator("#translate-input-list li").last.click()
    check(".results b:has-text('Polka')")
    page.locator(".results li").filter(has_text="Polka").get_by_role("link").click()
    check("svg .source")
    page.get_by_text("Review its pairs").click()
    check("#review-rows .row")
    expect(page.locator("#review-details h3").first).to_have_text(MARKUP)
    open_view(page, "Query")
    page.get_by_label("SPARQL").fill(
        'SELECT ?label { [] skos:prefLabel ?label FILTER CONTAINS(?label, "<") }'
    )
    page.get_by_role("button", name="Run").click()
    check("td")


def test_only_the_rows_in_sight_are_drawn(page, server):
    sheet = server.get("api/review").json()
    first = sheet["rows"][0]
    names = [f"tag {number}" for number in range(5_000)]
    sheet["tags"] |= {name: {**sheet["tags"][first["source"]], "tag": name, "label": name} for name in names}
    sheet["rows"] = [{**first, "source": name} for name in names]
    page.route("**/api/review*", lambda route: route.fulfill(json=sheet))
    page.goto(server.url + "#review")
    expect(page.locator("#review-count")).to_contain_text("5,000 rows")
    page.keyboard.press("End")
    expect(page.locator("#review-rows").get_by_text("tag 4999")).to_be_in_viewport()
    assert page.locator("#review-rows .row").count() < 40
    page.get_by_label("Search").fill("tag 1234")
    expect(page.locator("#review-rows .source b")).to_have_text(["tag 1234"])
