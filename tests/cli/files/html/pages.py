"""Pages written by the command line, and what a reader sees of them."""

import json
import re
from functools import cache

from match_domain.log.replay import sights
from match_domain.review.story import Narrator
from matchctl.files.log_file import log_text
from tests.support.matches import played
from tests.support.processes import matchctl

HOSTILE = "</script><img src=x onerror=alert(1)><!-- {data} &lt; \"'"

# Whatever a reader can see of the entry that is shown.
_SHOWN = """() => {
  const texts = (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent);
  const labels = (selector) => [...document.querySelectorAll(selector)].map((element) => element.ariaLabel);
  const digest = (text) => text.split("").reduce((sum, letter) => (Math.imul(sum, 31) + letter.charCodeAt(0)) | 0, 0);
  return {
    entry: Number(document.getElementById("entry").value),
    table: digest(document.getElementById("table").innerHTML.replace(/ data-print="\\w+"/g, "")),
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


class Reader:
    """A tab with a replay in it."""

    def __init__(self, tab):
        self._tab = tab

    def __getattr__(self, name):
        return getattr(self._tab, name)

    def open(self, *where, **options):
        self._tab.open(*where, **options)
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
        # As one text, since Playwright is slow to carry many small values.
        script = f"""(steps) => JSON.stringify(Array.from({{ length: steps + 1 }}, (_, step) => {{
          if (step) document.getElementById("next").click();
          return ({_SHOWN})();
        }}))"""
        return json.loads(self.page.evaluate(script, steps))
