"""Pages written by the command line, and a browser tab to read them in."""

import json
import re
from functools import cache

from match_domain.log.replay import sights
from match_domain.review.story import Narrator
from matchctl.files.log_file import log_text
from tests.support.matches import played
from tests.support.processes import matchctl

LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 360, "height": 740}
HOSTILE = "</script><img src=x onerror=alert(1)><!-- {data} &lt; \"'"

# Whatever a reader can see of the entry that is shown.
_SHOWN = """() => {
  const texts = (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent);
  const labels = (selector) => [...document.querySelectorAll(selector)].map((element) => element.ariaLabel);
  return {
    entry: Number(document.getElementById("entry").value),
    table: document.getElementById("table").innerHTML,
    lines: texts("#lines > span:not(.status, .mark)"),
    story: texts("#story .current"),
    cards: labels("#table .piece"),
    dice: labels("#dice .die"),
    readings: texts("#readings b"),
    changed: document.querySelectorAll("#table .changed, #table del").length,
  };
}"""


@cache
def log_of(game, version=1):
    return played(game, seed=3, rules_version=version)


def sentences(entries, viewer):
    seen = sights(entries, viewer)
    return {line.with_reason for told in map(Narrator(seen[0]).tell, seen) for line in told.lines}


@cache
def secretive_log(game, version=1):
    """The start of a match that keeps something from seat 2. Greedy bots seldom trade in secret, so these are not."""
    logs = (played(game, seed, "random", rules_version=version)[:80] for seed in range(10))
    return next(log for log in logs if sentences(log, None) - sentences(log, 2))


def saved(folder, entries, name="match.jsonl"):
    (folder / name).write_text(log_text(entries), encoding="utf-8")
    return folder / name


def page_of(folder, entries, *flags, code=0):
    matchctl("replay", saved(folder, entries), "--html", folder / "match.html", *flags, code=code)
    return folder / "match.html"


def data_in(path):
    (packed,) = re.findall(r'<script id="data"[^>]*>(.*?)</script>', path.read_text(encoding="utf-8"))
    return json.loads(packed)


class Tab:
    def __init__(self, page):
        self.page = page
        self._file = ""
        self._complaints = []
        page.set_default_timeout(20_000)
        page.on("console", lambda message: self._complaints.append(message.text))
        page.on("pageerror", lambda error: self._complaints.append(str(error)))
        page.on("dialog", lambda dialog: (self._complaints.append("a dialog"), dialog.dismiss()))
        page.on("request", self._note_request)

    def _note_request(self, request):
        if request.url.partition("#")[0] != self._file:
            self._complaints.append(f"a request for {request.url}")

    def reset(self):
        self.page.set_viewport_size(LAPTOP)
        self.page.emulate_media(color_scheme="light")

    def take_complaints(self):
        # A round trip, so that events still on their way are counted.
        self.page.evaluate("0")
        taken, self._complaints = self._complaints, []
        return taken

    def open(self, path, fragment=""):
        if self._file == path.as_uri():
            # Otherwise the browser would only move within the page that it has.
            self.page.goto("about:blank")
        self._file = path.as_uri()
        self.page.goto(self._file + fragment)
        return self

    def shown(self):
        return self.page.evaluate(_SHOWN)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self.shown()

    def click(self, selector):
        self.page.click(selector)
        return self.shown()

    def seek(self, entry):
        self.page.fill("#slider", str(entry))
        return self.shown()

    def walk(self, steps):
        """What is shown now, and after each press of Next."""
        script = f"""(steps) => Array.from({{ length: steps + 1 }}, (_, step) => {{
          if (step) document.getElementById("next").click();
          return ({_SHOWN})();
        }})"""
        return self.page.evaluate(script, steps)

    def text(self, selector):
        return self.page.inner_text(selector)

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def overflows_sideways(self):
        return self.page.evaluate("document.documentElement.scrollWidth > innerWidth")
