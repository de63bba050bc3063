"""The Review view in headless Chromium, on Last.fm's and Spotify's tags to AllMusic's. The page keeps the time."""

import shutil
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import GENREBRIDGE, print_table
from benchmarks.server import artists_bridge, running

REPEATS = 5
# Both give milliseconds, up to the frame that shows the result.
_ON_SCREEN = """
    window.onScreen = (holds) => new Promise((resolve) => {
        const look = () => holds() ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look);
        requestAnimationFrame(look);
    });
    window.opened = onScreen(() => document.querySelector("#review-rows [aria-selected=true]"));
"""
_PRESS = """async (key) => {
    const count = document.querySelector("#review-count");
    const [before, start] = [count.textContent, performance.now()];
    document.querySelector("#review-table").dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    return (await onScreen(() => count.textContent !== before)) - start;
}"""


def opening(page: Page, url: str) -> float:
    """From the request for the page to the first rows."""
    page.goto("about:blank")
    page.goto(url + "#review")
    return page.evaluate("opened")


def deciding(page: Page, *, is_head: bool) -> float:
    """From the key to the updated rows, on the first open row, once the page has said what it would move."""
    head = page.get_by_text("head of several tags")
    rows = page.locator("#review-rows .row.first.proposed")
    page.get_by_label("Status").select_option(label="All rows")
    page.get_by_label("Status").select_option(label="Undecided")
    while not (found := rows.filter(has=head) if is_head else rows.filter(has_not=head)).count():
        page.locator("#review-table").press("PageDown")
    found.first.locator(".source").click()
    page.locator("#review-effects").get_by_text("Accepting moves").wait_for()
    return page.evaluate(_PRESS, "a")


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        artists_bridge().save(file := Path(folder) / "artists.bridge")
        page = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        ).new_page()
        page.set_default_timeout(120_000)
        page.add_init_script(_ON_SCREEN)

        def measure(name: str, times: list[float]) -> None:
            rows.append((name, f"{statistics.median(times):,.0f}", f"{max(times):,.0f}"))

        with running(GENREBRIDGE, "serve", file, "--port", 0) as url:
            measure("open the table", [opening(page, url) for _ in range(REPEATS)])
            measure("accept a pair", [deciding(page, is_head=False) for _ in range(REPEATS)])
            measure("accept a head's pair", [deciding(page, is_head=True) for _ in range(REPEATS)])
            page.get_by_role("button", name="Accept many").click()
            page.locator("#accept-submit").click()
            page.locator("#review-saved").get_by_text("Saved").wait_for()
            after = "with all sure pairs accepted"
            measure(f"accept a pair, {after}", [deciding(page, is_head=False) for _ in range(REPEATS)])
            measure(f"open the table, {after}", [opening(page, url) for _ in range(REPEATS)])
    print_table("Review in the browser", ("step", "median ms", "slowest ms"), rows)


if __name__ == "__main__":
    main()
