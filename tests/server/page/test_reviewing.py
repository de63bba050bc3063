"""Review's cursor, filters and shortcuts to the end."""

import pytest

from genrebridge import Bridge
from tests.server.page.driving import (
    add_pair,
    catch_up,
    expect,
    held_back,
    press,
    review,
    row_of,
    selected,
    status,
)
from tests.server.vocabularies import decide, translated


@pytest.fixture(scope="module")
def counted(examples, tmp_path_factory):
    counts = {"jazz": 50, "k-pop": 10, "folk pop": 5, "leeds indie": 20, "dutch indie": 10, "seen live": 5}
    rows = [f"{tag}{n}\tmine\t{tag}\n" for tag, count in counts.items() for n in range(count)]
    (file := tmp_path_factory.mktemp("items") / "mine.tsv").write_text("item\tsystem\ttag\n" + "".join(rows))
    return Bridge.build([file], examples / "shop.ttl")


def test_review_by_keyboard(page, site):
    before = translated(site, "acid house")
    review(page, site, "search=acid+house")
    row = row_of(page, "acid house", "House")
    expect(row).to_contain_text("broad")
    expect(row).to_contain_text("under Electronic")

    press(page, "2")
    expect(row).to_contain_text("accepted")
    expect(row).to_contain_text("close")
    assert translated(site, "acid house")["House"] == pytest.approx(0.95)

    press(page, "n")
    page.keyboard.type("tech")
    expect(page.get_by_role("option", name="Techno")).to_be_visible()
    press(page, "ArrowDown", "Enter", "Enter")
    expect(row_of(page, "acid house", "Techno")).to_contain_text("accepted")
    expect(page.get_by_label("Search")).to_have_value("acid house")
    assert translated(site, "acid house")["Techno"] == 1

    press(page, "u", "Control+z")
    expect(row).to_contain_text("broad")
    expect(row_of(page, "acid house", "Techno")).to_have_count(0)
    assert translated(site, "acid house") == before


def test_when_the_selected_row_goes_the_next_key_decides_nothing(page, site):
    review(page, site)
    row_of(page, "thrash", "Metal").click()
    decide(site, "thrash", "accept", "Punk")
    catch_up(page)
    expect(row_of(page, "thrash", "Punk")).to_contain_text("accepted")
    expect(selected(page)).to_have_count(0)
    press(page, "a", "ArrowDown")
    expect(selected(page)).to_contain_text("thrash")
    assert site.in_force() == [("thrash", "accept", "Punk", "")]


def test_keys_work_the_table_after_a_menu_and_the_filter_stays(page, site):
    review(page, site, "order=name")
    menu = page.get_by_label("Status")
    menu.focus()
    menu.select_option(label="Doubtful")
    menu.select_option(label="Undecided")
    press(page, "End", "ArrowUp", "ArrowDown", "r")
    expect(row_of(page, "thrash", "Metal")).to_contain_text("rejected")
    expect(row_of(page, "thrash", "Rock").locator(".score")).to_be_visible()  # the next proposal, at once
    add_pair(page, "Pop", source="dub")
    expect(selected(page)).to_contain_text("Pop")
    expect(menu).to_have_value("proposed unmatched")


def test_nothing_fits_closes_the_tag_and_its_end_is_said(page, site):
    review(page, site, "search=thrash")
    press(page, "0")
    expect(row_of(page, "thrash")).to_have_count(1)
    expect(row_of(page, "thrash")).to_contain_text("no match")
    row_of(page, "thrash").click()
    add_pair(page, "Punk")
    expect(page.locator("#toast")).to_contain_text("replaces the decision that nothing fits “thrash”")


def test_a_mistyped_source_is_queried_and_undo_removes_it(page, site):
    review(page, site)
    with held_back(page, "**/api/decisions/preview"):  # Enter comes before any warning
        add_pair(page, "Pop", source="shoegazze")
    expect(page.locator("#add-effects").get_by_role("button", name="shoegaze")).to_be_visible()
    assert site.in_force() == []
    page.get_by_role("button", name="Add as a new tag").click()
    expect(row_of(page, "shoegazze", "Pop")).to_contain_text("accepted")
    press(page, "u")
    expect(row_of(page, "shoegazze")).to_have_count(0)
    assert "shoegazze" not in site.get("api/review").text


def test_a_decision_says_what_it_will_move_and_moves_it(page, open_site, counted):
    site = open_site(counted)
    review(page, site)
    row_of(page, "indie").first.click()
    expect(page.locator("#review-effects")).to_contain_text("“Nothing fits” moves 2 other tags on 30 items")
    press(page, "n")
    page.locator("#add-target").fill("Reggae")
    expect(page.locator("#add-effects")).to_contain_text(
        "moves 2 other tags on 30 items (leeds indie, dutch indie)"
    )
    press(page, "Enter")
    expect(row_of(page, "leeds indie", "Reggae")).to_be_visible()
    press(page, "u")
    expect(row_of(page, "leeds indie", "Reggae")).to_have_count(0)
    expect(row_of(page, "indie").first).to_contain_text("head of several tags")

    page.get_by_label("Search").fill("kpop")
    expect(page.locator("#review-rows .row.first .source b")).to_have_text(["k-pop"])


def test_sure_rows_are_accepted_in_one_step_and_count_as_progress(page, open_site, counted):
    site = open_site(counted)
    sheet = site.get("api/review").json()
    rows = [(sheet["tags"][row["source"]], row["confidence"] or 0) for row in sheet["rows"]]
    sure = {tag["tag"]: tag["items"] for tag, confidence in rows if confidence >= 0.9 and not tag["is_head"]}
    assert 50 <= sum(sure.values()) < 100
    review(page, site)
    expect(page.locator("#review-progress")).to_have_text(f"{sum(sure.values())}% of items settled or sure")
    page.get_by_role("button", name="Accept many").click()
    page.locator("#accept-submit").click()
    expect(status(page)).to_contain_text("Saved")
    assert {source for source, *_ in site.in_force()} == set(sure)

    row_of(page, "seen live").get_by_label("Confirm").click()
    expect(page.locator("#review-progress")).to_contain_text(f"{sum(sure.values()) + 5}%")
    press(page, "u", "u")
    expect(page.locator("#review-count")).to_contain_text(", 0 decided")
    assert site.in_force() == []


def test_a_decision_that_a_rebuild_put_in_doubt_comes_first_until_it_is_made_again(page, open_site):
    first = Bridge.build({"mine": ["bebop", "dub", "polka"]}, ["Jazz", "Pop"], target_name="shop")
    site = open_site(first.with_decisions({"polka": None}).rebuild(target=["Jazz", "Pop", "Polka"]))
    review(page, site)
    expect(selected(page)).to_contain_text("look again")
    expect(page.locator("#review-details")).to_contain_text("new exact candidate 'Polka'")
    page.get_by_label("Status").select_option(label="To look at again")
    expect(page.locator("#review-rows .source b")).to_have_text(["polka"])
    press(page, "a")
    expect(status(page)).to_contain_text("Saved")
    expect(row_of(page, "polka")).not_to_contain_text("look again")
    press(page, "u")
    expect(row_of(page, "polka")).to_contain_text("look again")


def test_only_the_rows_in_sight_are_drawn_and_back_returns_to_them(page, site):
    sheet = site.get("api/review").json()
    first = sheet["rows"][0]
    names = [f"tag{number}" for number in range(5_000)]
    sheet["tags"] |= {
        name: {**sheet["tags"][first["source"]], "iri": name, "tag": name, "label": name} for name in names
    }
    sheet["rows"] = [{**first, "source": name} for name in names]
    page.route("**/api/review?", lambda route: route.fulfill(json=sheet))
    review(page, site)
    expect(page.locator("#review-count")).to_contain_text("5,000 rows")
    press(page, "End", "w")
    expect(page.locator("#why-output")).to_contain_text("tag4999")
    page.go_back()
    expect(page.locator("#review-rows").get_by_text("tag4999")).to_be_in_viewport()
    assert page.locator("#review-rows .row").count() < 40
    page.get_by_label("Search").fill("tag 1234")
    expect(page.locator("#review-rows .source b")).to_have_text(["tag1234"])


def test_a_scroll_while_the_button_is_down_does_not_swallow_the_click(page, site):
    review(page, site, "")
    row = page.locator("#review-rows > *").nth(2)
    wanted = row.inner_text()
    row.hover()
    page.mouse.down()
    page.evaluate("document.getElementById('review-rows').parentElement.dispatchEvent(new Event('scroll'))")
    page.mouse.up()
    expect(page.locator("#review-rows > [aria-selected=true]")).to_have_text(wanted, use_inner_text=True)
