import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from playwright.sync_api import sync_playwright

from tests.cli.files.html.pages import Tab
from tests.support.missing import missing

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


class OnThread:
    """A Playwright object that is used on `thread` alone, as is each one that it gives out.

    Playwright leaves an event loop running on the thread that calls it, where `asyncio.run` then fails.
    """

    def __init__(self, thread, target):
        self._thread, self._target = thread, target

    def __getattr__(self, name):
        found = self._call(getattr, self._target, name)
        return partial(self._call, found) if callable(found) else found

    def _call(self, function, *arguments, **options):
        result = self._thread.submit(function, *arguments, **options).result()
        return OnThread(self._thread, result) if type(result).__module__.startswith("playwright.") else result


@pytest.fixture(scope="session")
def _browser_tab():
    """One tab serves every test, as a new one costs more than most tests do."""
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        missing("No Chromium on PATH (apt-get install chromium).")
    with ThreadPoolExecutor(1, "playwright") as thread:
        playwright = OnThread(thread, sync_playwright()).start()
        try:
            yield Tab(playwright.chromium.launch(executable_path=program, args=QUIET).new_page(offline=True))
        finally:
            playwright.stop()


@pytest.fixture
def tab(_browser_tab):
    """Fails the test if a page wrote to the console, raised an error, opened a dialog or asked for anything."""
    _browser_tab.reset()
    yield _browser_tab
    assert _browser_tab.take_complaints() == []
