"""Review says what is saved, and loses nothing."""

from genrebridge.alignment.formats.reading import read_alignment
from genrebridge.server import Access
from tests.server.page.driving import (
    add_pair,
    catch_up,
    cut_off,
    expect,
    press,
    review,
    row_of,
    selected,
    status,
)
from tests.server.vocabularies import decide


def stale_tab(new_tab, site, query):
    """A tab that hears of no change until it has sent one."""
    page = review(new_tab(), site, query)
    sent = []
    page.route("**/api/decisions", lambda route: (sent.append(1), route.continue_()))
    page.route("**/api/review*", lambda route: route.continue_() if sent else route.abort())
    return page


def test_a_stale_tab_overwrites_nothing(new_tab, site):
    second, first = stale_tab(new_tab, site, "search=bebop"), review(new_tab(), site, "search=bebop")
    first.locator("#review-note").fill("checked")
    press(first, "Enter", "2")
    expect(status(first)).to_contain_text("Saved")

    press(second, "a")
    row = row_of(second, "bebop", "Jazz")
    expect(row).to_contain_text("changed elsewhere")
    expect(row).to_contain_text("close")
    expect(status(second)).to_contain_text("Not saved")
    assert site.in_force() == [("bebop", "accept", "Jazz", "checked")]

    press(second, "r")
    expect(row).to_contain_text("rejected")
    catch_up(first)
    expect(row_of(first, "bebop", "Jazz")).to_contain_text("rejected")
    press(first, "u")
    expect(status(first)).to_contain_text("changed elsewhere")
    assert site.in_force() == [("bebop", "reject", "Jazz", "checked")]


def test_quick_changes_to_one_row_are_no_conflict(page, site):
    review(page, site, "search=bebop")
    press(page, "a", "Home", "2", "Home", "5", "u")
    expect(status(page)).to_contain_text("Saved")
    expect(row_of(page, "bebop", "Jazz")).to_contain_text("close")


def test_unsaved_rows_are_marked_and_sent_again(page, site):
    review(page, site, "search=bebop")
    reconnect = cut_off(page)
    press(page, "a")
    row = row_of(page, "bebop", "Jazz")
    expect(row).to_contain_text("not saved")
    expect(status(page)).to_contain_text("Not saved: 1 change")
    reconnect()
    expect(row).to_contain_text("accepted")  # by itself

    reconnect = cut_off(page)
    press(page, "u")
    expect(row).to_contain_text("not saved")
    expect(status(page)).to_contain_text("Not saved")
    assert len(site.in_force()) == 1
    reconnect()
    catch_up(page)
    expect(status(page)).to_contain_text("Saved")
    assert site.in_force() == []


def test_a_row_that_was_saved_just_before_an_outage_says_so(page, site):
    review(page, site, "search=bebop")
    reconnect = cut_off(page, "**/api/review*")
    press(page, "a")
    row = row_of(page, "bebop", "Jazz")
    expect(row.locator(".mark")).to_have_text("saved")
    assert site.in_force() == [("bebop", "accept", "Jazz", "")]
    reconnect()
    expect(row).to_contain_text("accepted")
    expect(row.locator(".mark")).to_have_count(0)


def test_a_typed_note_is_kept(page, site):
    review(page, site)
    note = page.locator("#review-note")
    row_of(page, "bebop", "Jazz").click()
    note.fill("first")
    press(page, "Enter")
    row_of(page, "thrash", "Metal").click()
    expect(note).to_have_value("")
    expect(status(page)).to_have_text("Not saved yet: 1 note")
    page.reload()
    expect(row_of(page, "bebop", "Jazz")).to_contain_text("note not saved")
    row_of(page, "bebop", "Jazz").click()
    expect(note).to_have_value("first")
    add_pair(page, "Pop", "related")
    expect(selected(page)).to_contain_text("Pop")
    expect(status(page)).to_contain_text("Saved")
    assert site.in_force() == [("bebop", "accept", "Pop", "first")]

    note.fill("second")
    row_of(page, "thrash", "Metal").get_by_label("Reject").click()  # which also leaves the note's field
    expect(row_of(page, "thrash", "Metal")).to_contain_text("rejected")
    assert site.in_force() == [("bebop", "accept", "Pop", "second"), ("thrash", "reject", "Metal", "")]


def test_a_decision_in_the_bridge_can_be_cleared(page, open_site, bridge):
    site = open_site(bridge.with_decisions({"bebop": "Pop"}))
    review(page, site, "search=bebop")
    expect(page.locator("#review-details")).to_contain_text("came with the bridge")
    press(page, "c")
    expect(row_of(page, "bebop", "Jazz").locator(".score")).to_be_visible()
    assert site.in_force() == []
    press(page, "u")
    expect(row_of(page, "bebop", "Pop")).to_contain_text("accepted")


def test_a_wrong_token_is_said_to_be_wrong(page, open_site):
    review(page, open_site(access=Access(token="s3cret")), "search=bebop")
    press(page, "a")
    token = page.get_by_label("Token", exact=True)
    token.fill("wrong")
    press(page, "Enter")
    expect(page.get_by_text("That is not the server's token")).to_be_visible()
    press(page, "Escape")
    expect(row_of(page, "bebop", "Jazz")).to_contain_text("not saved")
    page.get_by_role("button", name="Try again").click()
    token.fill("s3cret")
    press(page, "Enter")
    expect(row_of(page, "bebop", "Jazz")).to_contain_text("accepted")


def test_a_clash_is_shown_when_it_is_made_and_at_export(page, site):
    decide(site, "doom", "accept", "Metal", relation="broad")
    review(page, site, "search=doom")
    add_pair(page, "Rock", "related")
    expect(page.locator("#toast")).to_contain_text("Exports leave out doom → Rock")
    expect(row_of(page, "doom", "Rock")).to_contain_text("not exported")

    page.get_by_role("button", name="Export").click()
    expect(page.locator("#export-problems")).to_contain_text("doom → Rock")
    page.get_by_label("Reviewed only").check()
    reconnect = cut_off(page, "**/api/export*")
    page.get_by_role("button", name="Download").click()
    expect(page.locator("#export-problems")).to_contain_text("Nothing was exported")
    reconnect()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    download.value.save_as(file := site.file.with_name(download.value.suggested_filename))
    assert [(row.subject_label, row.object_label) for row in read_alignment(file)] == [("doom", "Metal")]
