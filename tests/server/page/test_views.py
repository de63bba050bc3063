"""Translate, Why and Query, every view on a phone, and OpenRefine's preview."""

import re

import polars as pl
import pytest

from genrebridge import Bridge
from genrebridge.alignment.formats.reading import read_alignment
from tests.server.page.driving import expect, held_back, open_view, press, row_of
from tests.server.vocabularies import MARKUP


def test_a_rejection_is_in_force_after_a_restart(page, serving, open_site, bridge_file, decisions):
    results = page.locator(".results b")
    with serving(bridge_file, "--decisions", decisions) as server:
        page.goto(server.url)
        page.get_by_label("Tags of one item").fill("thra")
        page.get_by_role("option").filter(has_text="radio").click()
        expect(results.first).to_have_text("Metal")
        open_view(page, "Review")
        page.get_by_label("Search").fill("thrash")
        row_of(page, "thrash", "Metal").get_by_label("Reject").click()
        expect(row_of(page, "thrash", "Metal")).to_contain_text("rejected")
        open_view(page, "Translate")
        expect(results.first).to_have_text("Rock")
    assert [pair.object_label for pair in read_alignment(decisions).rejected] == ["Metal"]
    decisions.rename(decisions.with_name("0.tsv"))
    page.goto(open_site().url + "#translate?tag=thrash")
    expect(results.first).to_have_text("Rock")


def test_chips_say_how_each_tag_was_read(page, shared_site):
    page.goto(shared_site.url + "#translate?tag=psychedlic+rock&tag=Джаз&tag=punk+(early)&tag=shoeg")
    chips = page.locator("#translate-chips small")
    expect(chips).to_contain_text(
        ["spelling corrected: psychedelic rock", "translated: jazz", "ignored: early", "no match"]
    )
    expect(chips.nth(1)).to_have_text(re.compile(r"Jazz [01]\.\d\d"))
    page.locator("#translate-output").get_by_role("button", name="shoegaze", exact=True).click()
    expect(page.locator("#translate-chips .clipped").last).to_have_text("shoegaze")


@pytest.mark.parametrize("keys_before_the_reply", [("ArrowDown",), ("ArrowDown", "Enter")])
@pytest.mark.parametrize("has_list", [False, True])
def test_a_late_completion_keeps_the_choice(page, shared_site, has_list, keys_before_the_reply):
    page.goto(shared_site.url)
    field = page.get_by_label("Tags of one item")
    if has_list:
        field.fill("shoe")
        expect(page.get_by_role("option", name="shoegaze").first).to_be_visible()
    with held_back(page, "**/api/tags?text=shoeg&*"):
        with page.expect_request("**/api/tags?text=shoeg&*") as late:
            field.fill("shoeg")
        press(page, *keys_before_the_reply)
    if "Enter" not in keys_before_the_reply:
        late.value.response().finished()
        expect(page.locator("#translate-input-list [aria-selected=true]")).to_be_visible()
        press(page, "Enter")
    expect(page.locator("#translate-chips .clipped")).to_have_text(["shoegaze"])


def test_why_draws_the_path(page, shared_site):
    page.goto(shared_site.url + "#translate?tag=acid+house")
    page.get_by_role("link", name="Why House?").click()
    expect(page.locator("svg .node > text:not(.value)")).to_have_text(
        ["acid house", "acid house", "house", "House"]
    )
    expect(page.locator("svg .edge")).to_have_text(["by name", "subgenre of", "by name"])


@pytest.mark.parametrize("is_fitted", [False, True])
def test_why_has_a_card_for_each_tag_and_adds_up(page, open_site, examples, is_fitted):
    tags = ["jazz", "death metal", "seen live"]
    bridge = Bridge.build({"one": tags, "two": tags}, examples / "shop.ttl")
    if is_fitted:
        pairs = [("jazz", "Jazz"), ("death metal", "Metal")] * 10
        rows = [
            (str(n), *each)
            for n, pair in enumerate(pairs)
            for each in zip(("one", "shop"), pair, strict=True)
        ]
        bridge = bridge.fit(pl.DataFrame(rows, schema=["item", "system", "tag"], orient="row"))
    page.set_viewport_size({"width": 900, "height": 300})
    page.goto(open_site(bridge).url + "#translate?tag=jazz&tag=death+metal&tag=seen+live")
    result = page.locator(".results li").filter(has=page.locator("b:text-is('Jazz')"))
    score = result.locator(".score").text_content()
    result.evaluate("row => row.scrollIntoView()")
    place = page.evaluate("document.querySelector('main').scrollTop")
    result.get_by_role("link").dispatch_event("click")  # a driver's own click may scroll

    expect(page.locator("#why-output article h2")).to_have_text(tags)
    expect(page.locator(".sum h2")).to_have_text(f"Jazz scores {score}")
    shares = [float(text.replace("−", "-")) for text in page.locator(".share").all_text_contents()]
    assert sum(shares) == pytest.approx(float(score)) and shares[0] > 0 == shares[2]
    expect(page.locator("#why-output article").last).to_contain_text("has no say")
    assert not re.search(r"0\.\d*[1-9]", page.locator("#why-output article").last.text_content())
    assert place > 0 == page.evaluate("document.querySelector('main').scrollTop")
    page.go_back()
    page.wait_for_function("place => document.querySelector('main').scrollTop === place", arg=place)


def test_query_keeps_what_was_typed_and_downloads_what_is_shown(page, shared_site):
    typed, box, sent = "SELECT (STRUUID() AS ?id) {}", page.get_by_label("SPARQL"), []
    page.on("request", lambda request: request.url.endswith("/sparql") and sent.append(request))
    page.goto(shared_site.url + "#query")
    box.fill(typed)
    page.reload()
    expect(box).to_have_value(typed)
    with held_back(page, "**/sparql"):
        page.get_by_role("button", name="Run").dblclick()
    shown = page.get_by_role("cell").text_content()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert download.value.path().read_text().split() == ["id", shown]
    assert len(sent) == 1

    page.locator("#query-names").get_by_text("below", exact=True).click()
    expect(page.get_by_role("cell")).to_have_count(0)
    page.get_by_label("?genre").fill("metal")
    press(page, "Enter")
    expect(page.get_by_role("cell", name="shop:metal")).to_be_visible()
    page.get_by_label("?genre").fill("jazz")
    expect(page.locator("#query-outdated")).to_be_visible()
    page.get_by_role("button", name=typed).click()
    expect(box).to_have_value(typed)

    for text, said in (
        ("SELECT nonsense", "not valid SPARQL"),
        ("\n    DELETE WHERE { ?s ?p ?o }", "read-only"),
    ):
        box.fill(text)
        press(page, "Control+Enter")
        expect(page.locator("#query-output")).to_contain_text(said)


def test_labels_stay_text_and_every_view_fits_a_narrow_screen(page, shared_site):
    def check(selector):
        expect(page.locator(selector).first).to_contain_text("<")
        assert page.locator("main img, main script").count() == 0
        assert page.title() != "run"
        assert page.evaluate(
            "['html', 'main'].every(name => document.querySelector(name).scrollWidth <= innerWidth)"
        )

    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(shared_site.url)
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
    expect(
        page.locator("#query-names").get_by_text("below", exact=True)
    ).to_be_attached()  # they move the form
    page.get_by_label("SPARQL").fill(
        'SELECT ?label { [] skos:prefLabel ?label FILTER CONTAINS(?label, "<") }'
    )
    page.get_by_role("button", name="Run").click()
    check("td")


def test_openrefines_preview_shows_any_iri_styled_in_a_sandboxed_frame(page, open_site, tmp_path):
    iris = {"Jazz": "g#jazz", "Forró": "g#forró", "R&B": "r&b", "Drum+Bass": "d+b", "Hip Hop": "g#hip%20hop"}
    concepts = (
        f'<https://example.org/{end}> a skos:Concept ; skos:prefLabel "{name}" .'
        for name, end in iris.items()
    )
    (file := tmp_path / "odd.ttl").write_text(
        "@prefix skos: <http://www.w3.org/2004/02/skos/core#> ." + "".join(concepts), "utf-8"
    )
    site = open_site(Bridge.build(None, file))
    template = site.get("reconcile").json()["preview"]["url"]
    page.route("**/openrefine", lambda route: route.fulfill(body="", content_type="text/html"))
    page.goto(site.url + "openrefine")
    for name, end in iris.items():
        address = template.replace("{{id}}", page.evaluate("encodeURI", f"https://example.org/{end}"))
        page.set_content(f'<iframe sandbox="" src="{address.replace("&", "&amp;")}"></iframe>')
        heading = page.frame_locator("iframe").locator("h1:visible")
        expect(heading).to_have_text([name])
        expect(heading).to_have_css("font-size", "16px")
