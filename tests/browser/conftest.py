import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.pages import Tab
from tests.support.missing import missing

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="package")
def _browser_tab():
    """One tab serves every test, as a new one costs more than most tests do.

    It ends with the package, since Playwright's event loop would be in the way of later tests' own.
    """
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        missing("No Chromium on PATH (apt-get install chromium).")
    with sync_playwright() as playwright:
        yield Tab(playwright.chromium.launch(executable_path=program, args=QUIET).new_page(offline=True))


@pytest.fixture
def tab(_browser_tab):
    """Fails the test if a page wrote to the console, raised an error, opened a dialog or asked for anything."""
    _browser_tab.reset()
    yield _browser_tab
    assert _browser_tab.take_complaints() == []
