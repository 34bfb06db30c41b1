"""Real Chromium, for every test of this folder."""

import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.table import watch

# The shell is the same engine with no window to build for each context, which takes a second.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
# Names under .test lead to this machine, and no other leads anywhere. To Chromium they are not localhost, so a page
# opened by one is as on plain http in a LAN: it has no crypto.subtle, crypto.randomUUID or clipboard.
HOSTS = "MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"

expect.set_options(timeout=30_000)


# Not for the whole session: while Playwright runs, it holds the thread's event loop, and asyncio.run fails.
@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, NAMES)), None)
    assert program, "There is no Chromium on PATH. ./run test installs it."
    with sync_playwright() as playwright:
        flags = [f"--host-resolver-rules={HOSTS}", "--no-proxy-server", "--disable-gpu", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def new_page(browser):
    """Opens a page that shares no storage with the others. Takes a context's options: `locale`, `viewport`…

    An exception that a page does not catch fails the test.
    """
    uncaught = []
    with ExitStack() as contexts:

        def open_page(**options):
            context = contexts.enter_context(browser.new_context(**{"locale": "en-GB"} | options))
            context.set_default_timeout(30_000)
            context.on("weberror", lambda event: uncaught.append(event.error.stack or event.error.message))
            return context.new_page()

        yield open_page
    assert uncaught == []


@pytest.fixture
def lan_url(http):
    """The shared server, as a device on its LAN sees it."""
    return f"http://arbitre.test:{http.base_url.port}"


@pytest.fixture
def visit(new_page, lan_url):
    """Opens the table page in a browser of its own, on plain http: at the start, by a link, or at a `Seat`.

    Takes a context's options, such as `**PHONE`. A console error or a request to another host fails the test.
    """
    faults = []

    def open_page(where=None, **options):
        page = new_page(**{"reduced_motion": "reduce"} | options)
        watch(page, lan_url, faults)
        if hasattr(where, "token"):
            page.goto(f"{lan_url}/#/join/{where.token}")
            page.locator(".status.live").wait_for()
        else:
            page.goto(where or lan_url)
        return page

    yield open_page
    assert faults == []
