"""A server for the browser, and the steps that many of its tests take."""

import socket
import threading
from contextlib import contextmanager

import pytest
import requests
import uvicorn

from genrebridge.server import create_app

playwright = pytest.importorskip("playwright.sync_api", reason="the page's tests need playwright")
expect = playwright.expect
PATIENCE = 120_000  # milliseconds. Only a failure waits so long, or a worker that starts on a busy machine
expect.set_options(timeout=PATIENCE)


class Site:
    """The application on a free loopback port."""

    def __init__(self, bridge, file, **options):
        self.file, listener = file, socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        app = create_app(bridge, file, **options)
        self._server = uvicorn.Server(
            uvicorn.Config(app, log_config=None, ws="none", timeout_graceful_shutdown=1)
        )
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()

    def get(self, path, **options):
        return requests.get(self.url + path, timeout=120, **options)

    def post(self, path, **options):
        return requests.post(self.url + path, timeout=120, **options)

    def in_force(self):
        """Each decision as the names of its tags, its verdict and its note."""
        tags = self.get("api/review").json()["tags"]
        return sorted(
            (
                tags[each["source"]]["tag"],
                each["verdict"],
                tags[each["target"]]["tag"] if "target" in each else "",
                each.get("comment", ""),
            )
            for each in self.get("api/decisions").json()["decisions"]
        )

    def close(self):
        self._server.should_exit = True
        self._thread.join()


def open_view(page, name):
    tab = page.get_by_role("navigation", name="Views").get_by_text(name)
    tab.click()
    expect(tab).to_have_attribute("aria-current", "page")


def review(page, site, query=""):
    page.goto(f"{site.url}#review?{query}")
    expect(selected(page)).to_be_visible()
    return page


def row_of(page, source, target=None):
    rows = page.locator("#review-rows .row").filter(has=page.locator(f".source b:text-is('{source}')"))
    return rows.filter(has=page.locator(f".target b:text-is('{target}')")) if target else rows


def selected(page):
    return page.locator("#review-rows [aria-selected=true]")


def status(page):
    return page.locator("#review-saved")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def catch_up(page):
    """As when the person comes back to the tab, and sooner than the page would by itself."""
    page.evaluate("dispatchEvent(new Event('focus'))")


def cut_off(page, pattern="**/api/**"):
    """Fail these requests as with the server down, until the function returned is called."""
    is_back = threading.Event()
    page.route(pattern, lambda route: route.fallback() if is_back.is_set() else route.abort())
    return is_back.set


@contextmanager
def held_back(page, pattern):
    """These requests reach the server only when the block ends, however slowly it runs."""
    held, is_over = [], threading.Event()
    page.route(pattern, lambda route: route.fallback() if is_over.is_set() else held.append(route))
    yield
    is_over.set()
    for route in held:
        route.fallback()


def add_pair(page, target, relation="exact", source=None):
    """From the selected row, unless a source is given."""
    page.get_by_role("button", name="Add pair", exact=True).click() if source else press(page, "n")
    if source:
        page.locator("#add-source").fill(source)
    page.locator("#add-target").fill(target)
    page.locator("#add-relation").select_option(relation)
    page.locator("#add-target").press("Enter")
