"""Pages written by the command line, and what a reader sees of them."""

import json
import re
from functools import cache

from match_domain.log.findings import Finding
from match_domain.log.replay import sights
from match_domain.review.story import Narrator
from match_service.pages.replay import replay_data
from matchctl.files.html.page import replay_page
from matchctl.files.log_file import log_text
from tests.support.matches import played
from tests.support.processes import matchctl

HOSTILE = "</script><img src=x onerror=alert(1)><!-- {data} &lt; \"'"
_SOONER = {"rex": {"max_turns": 30}}

# Whatever a reader can see of the entry that is shown.
_SHOWN = """() => {
  const texts = (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent);
  const labels = (selector) => [...document.querySelectorAll(selector)].map((element) => element.ariaLabel);
  const digest = (text) => text.split("").reduce((sum, letter) => (Math.imul(sum, 31) + letter.charCodeAt(0)) | 0, 0);
  return {
    entry: Number(document.getElementById("entry").value),
    table: digest(document.getElementById("table").innerHTML.replace(/ data-print="\\w+"| style=""/g, "")),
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


@cache
def four_friends():
    """The most crowded table."""
    return played("friends", seed=3, seats=4)


def quarters(log):
    return [len(log) * share // 4 for share in (1, 2, 3)]


def sentences(entries, viewer):
    seen = sights(entries, viewer)
    return {line.with_reason for told in map(Narrator(seen[0]).tell, seen) for line in told.lines}


@cache
def secretive_log(game, version=1):
    """The start of a match that keeps something from seat 2. Greedy bots seldom trade in secret, so these are not."""
    logs = (played(game, seed, "random", rules_version=version, **_SOONER.get(game, {}))[:80] for seed in range(10))
    return next(log for log in logs if sentences(log, None) - sentences(log, 2))


def saved(folder, entries, name="match.jsonl"):
    (folder / name).write_text(log_text(entries), encoding="utf-8")
    return folder / name


def page_of(folder, entries, *flags, code=0):
    matchctl("replay", saved(folder, entries), "--html", folder / "match.html", *flags, code=code)
    return folder / "match.html"


def replay_of(entries, viewer=None):
    """One viewpoint and no audit, which is far less work than the command does."""
    return replay_data({viewer: sights(entries, viewer)}, Finding(error="It was not asked for."))


def plain_page(folder, entries, viewer=None):
    (folder / "plain.html").write_text(replay_page(replay_of(entries, viewer)), encoding="utf-8")
    return folder / "plain.html"


def frames_in(data):
    """Each viewpoint's frames, unpacked as the page's script does it."""
    values = []
    for item in data["pool"]:
        if isinstance(item, list) and item and item[0] < 0:
            values.append(dict(zip(values[~item[0]], (values[place] for place in item[1:]), strict=True)))
        else:
            values.append([values[place] for place in item] if isinstance(item, list) else item)
    return {view["id"]: [values[place] for place in view["frames"]] for view in data["views"]}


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

    def resize(self, size):
        self._tab.resize(size)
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

    def go(self, fragment):
        """Follow a link within the page that is open."""
        change = "(to) => new Promise((done) => { onhashchange = () => done(); location.hash = to; })"
        self.page.evaluate(change, fragment)
        return self

    def seek(self, entry):
        self.page.fill("#slider", str(entry))
        return self.shown()

    def each_step(self, entries, script):
        """What a script gives at each of these entries, once the table has been fitted to the screen."""
        every = f"""async (entries) => {{
          const [found, slider] = [[], document.getElementById("slider")];
          for (const entry of entries) {{
            slider.value = entry;
            slider.dispatchEvent(new Event("input"));
            await new Promise(requestAnimationFrame);
            found.push(({script})(document.querySelector(".felt")));
          }}
          return found;
        }}"""
        return self.page.evaluate(every, list(entries))

    def overflow_at(self, entries):
        """By how many pixels the table is too large for its room."""
        script = "(felt) => Math.max(felt.scrollHeight - felt.clientHeight, felt.scrollWidth - felt.clientWidth)"
        return self.each_step(entries, script)

    def walk(self, steps):
        """What is shown now, and after each press of Next."""
        # As one text, since Playwright is slow to carry many small values.
        script = f"""(steps) => JSON.stringify(Array.from({{ length: steps + 1 }}, (_, step) => {{
          if (step) document.getElementById("next").click();
          return ({_SHOWN})();
        }}))"""
        return json.loads(self.page.evaluate(script, steps))
