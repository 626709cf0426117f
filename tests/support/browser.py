"""One Chromium for all the tests of a worker, and tabs in it that notice what a page does wrong."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial

import pytest

from tests.support.missing import missing
from tests.support.paths import ROOT

LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
both_sizes = pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=["phone", "laptop"])
# Leads to 127.0.0.1, but is no secure context: like a hall's own address, on plain HTTP.
PLAIN_HOST = "hall.test"

# The first has the same engine, and does not spend a second on an address bar for each device.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_FLAGS = [
    "--disable-gpu",
    # A test's page does not live long enough to repay an optimising compiler, or more threads and processes.
    "--js-flags=--no-maglev --no-turbofan --single-threaded-gc",
    "--num-raster-threads=1",
    "--in-process-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1",
]
_RUN_AXE = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`));
}"""


class OnThread:
    """A Playwright object that is used on `thread` alone, as is each one that it gives out.

    Playwright leaves an event loop running on the thread that calls it, where `asyncio.run` then fails.
    """

    def __init__(self, thread, target):
        self._thread, self._target = thread, target

    def __getattr__(self, name):
        found = self._call(getattr, self._target, name)
        return partial(self._call, found) if callable(found) else found

    def __enter__(self):
        return self._call(self._target.__enter__)

    def __exit__(self, *error):
        return self._call(self._target.__exit__, *error)

    def _call(self, function, *arguments, **options):
        return self._wrapped(self._thread.submit(function, *arguments, **options).result())

    def _wrapped(self, result):
        if isinstance(result, list):
            return [*map(self._wrapped, result)]
        return OnThread(self._thread, result) if type(result).__module__.startswith("playwright.") else result


@cache
def _axe():
    path = ROOT / "node_modules" / "axe-core" / "axe.min.js"
    if not path.exists():
        missing("No axe-core (npm ci).")
    return path.read_text(encoding="utf-8")


class Tab:
    """Complains of what a page writes to the console, of errors and alerts, and of requests beyond its own site."""

    def __init__(self, page):
        self.page = page
        self._url = ""
        self._allowed = ()
        self._complaints = []
        self._forgiven = ()
        page.set_default_timeout(20_000)
        page.on("console", lambda message: self._complaints.append(message.text))
        page.on("pageerror", lambda error: self._complaints.append(str(error)))
        page.on("dialog", lambda dialog: (self._complaints.append("a dialog"), dialog.dismiss()))
        page.on("request", self._note_request)

    def _note_request(self, request):
        if not request.url.removeprefix("blob:").startswith(self._allowed):
            self._complaints.append(f"a request for {request.url}")

    def take_complaints(self):
        if not self.page.is_closed():
            # A round trip, so that events still on their way are counted.
            self.page.evaluate("0")
        taken, self._complaints = self._complaints, []
        return [complaint for complaint in taken if not complaint.startswith(self._forgiven)]

    def forgive_failed_requests(self):
        """The browser writes each one to the console, at a time of its own. So this holds until the tab closes."""
        self._forgiven = ("Failed to load resource",)

    def open(self, where, fragment="", site=None):
        """Load a URL or a file afresh. A URL may load more from its origin, and a file only from the folder `site`."""
        if isinstance(where, str):
            url = where
            self._allowed = (*self._allowed, "/".join(url.split("/")[:3]) + "/")
        else:
            url = where.as_uri()
            self._allowed = ((site or where).as_uri(),)
        if self._url == url.partition("#")[0]:
            # Otherwise the browser would only move within the page that it has.
            self.page.goto("about:blank")
        self._url = url.partition("#")[0]
        self.page.goto(url + fragment)
        return self

    def resize(self, size):
        self.page.set_viewport_size(size)
        return self

    def painted(self):
        """Wait for what a page leaves until just before it paints."""
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return self

    def text(self, selector):
        return self.page.inner_text(selector)

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def overflows_sideways(self):
        return self.page.evaluate("document.documentElement.scrollWidth > innerWidth")

    def accessibility_faults(self):
        """What axe-core finds to be serious or critical in the page as it stands."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(f"() => {{ {_axe()} }}")
        return self.painted().page.evaluate(_RUN_AXE)


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if not program:
        missing("No Chromium on PATH (apt-get install chromium-headless-shell).")
    with ThreadPoolExecutor(1, "playwright") as thread:
        playwright = OnThread(thread, sync_playwright()).start()
        try:
            yield playwright.chromium.launch(executable_path=program, args=_FLAGS)
        finally:
            playwright.stop()


@pytest.fixture(scope="session")
def _offline_page(browser):
    """One tab serves every test of a file, as a new one costs more than most of them do."""
    return Tab(browser.new_page(offline=True))


@pytest.fixture
def tab(_offline_page):
    """A laptop's tab with no network, for files. Any complaint fails the test."""
    _offline_page.resize(LAPTOP).page.emulate_media(color_scheme="light")
    yield _offline_page
    if _offline_page.page.url.startswith("file:"):
        _offline_page.page.evaluate("localStorage.clear()")
    assert _offline_page.take_complaints() == []


class _Devices:
    """The tabs of one test."""

    def __init__(self, browser):
        self._browser, self._contexts, self._tabs = browser, [], []
        self.complaints = []

    def new_tab(self, size=PHONE, beside=None, **options):
        if not beside:
            self._contexts.append(self._browser.new_context(**{"viewport": size, "has_touch": size == PHONE} | options))
        self._tabs.append(Tab((beside.page.context if beside else self._contexts[-1]).new_page()))
        return self._tabs[-1]

    def close(self):
        try:
            self.complaints = [complaint for one in self._tabs for complaint in one.take_complaints()]
        finally:
            for context in self._contexts:
                context.close()


_DEVICES = pytest.StashKey[_Devices]()


@pytest.hookimpl(wrapper=True, trylast=True)
def pytest_runtest_teardown(item):
    """Closes a test's tabs before any fixture ends, as a page complains when its server or relay goes first."""
    try:
        if _DEVICES in item.stash:
            item.stash[_DEVICES].close()
    finally:
        yield


@pytest.fixture
def new_tab(browser, request):
    """Makes tabs for served pages, each as on a device of its own unless it is `beside` another.

    Any complaint that the test has not taken fails it. Other options are those of Playwright's `new_context`.
    """
    devices = request.node.stash[_DEVICES] = _Devices(browser)
    yield devices.new_tab
    assert devices.complaints == []
