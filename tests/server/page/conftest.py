"""The page in a headless browser: Chromium, or Firefox with `GENREBRIDGE_BROWSER=firefox`.

A stock Firefox needs playwright 1.57, which hears of no downloads there: the two tests of those then fail.
"""

import os
import shutil
from itertools import count

import pytest

from tests.server.page.driving import PATIENCE, Site, playwright

# Firefox's remote protocol cannot override these.
AS_THEY_ARE = dict.fromkeys(("color_scheme", "reduced_motion", "forced_colors", "contrast"), "null")
# Review's rows all fit. The driver would scroll and click within one frame, while the table draws them anew.
WINDOW = {"width": 1280, "height": 1200}


@pytest.fixture(scope="module")
def browser():
    in_firefox = os.environ.get("GENREBRIDGE_BROWSER") == "firefox"
    names = (
        ("firefox-esr", "firefox")
        if in_firefox
        else (os.environ.get("GENREBRIDGE_CHROMIUM", "chromium"), "chromium-browser")
    )
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("the browser is absent: put it on PATH, or name Chromium in GENREBRIDGE_CHROMIUM")
    with playwright.sync_playwright() as driver:
        if in_firefox:
            yield driver.firefox.launch(channel="moz-firefox", executable_path=path)
        else:
            yield driver.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def new_tab(browser):
    """A script error, or a request to anywhere but the server, fails the test."""
    faults = []
    with browser.new_context(viewport=WINDOW, **AS_THEY_ARE) as context:

        def new_tab():
            page = context.new_page()
            page.set_default_timeout(PATIENCE)
            # Interception starts with the first route, and a page that is already open can slip a request past it.
            page.route("**/never-asked-for", lambda route: route.abort())
            page.on("pageerror", lambda error: faults.append(error))
            page.on("request", lambda sent: "http://127.0.0.1:" in sent.url or faults.append(sent.url))
            return page

        yield new_tab
    assert faults == []


@pytest.fixture
def page(new_tab):
    return new_tab()


@pytest.fixture
def open_site(bridge, decisions):
    """Servers in threads of this process, which start far sooner than the command."""
    sites, numbers = [], count()

    def open_site(served=bridge, **options):
        sites.append(Site(served, decisions.with_name(f"{next(numbers)}.tsv"), **options))
        return sites[-1]

    yield open_site
    for site in sites:
        site.close()


@pytest.fixture
def site(open_site):
    return open_site()


@pytest.fixture(scope="module")
def shared_site(bridge, tmp_path_factory):
    """For the tests that decide nothing, so that they share its worker processes."""
    site = Site(bridge, tmp_path_factory.mktemp("page") / "none.tsv")
    yield site
    site.close()
