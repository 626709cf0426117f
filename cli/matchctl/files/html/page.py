"""The replay page. Every table and sentence is worked out here; its scripts only draw them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from match_api.v1.log_pb2 import Sight
from match_domain.engine.errors import MatchError
from match_domain.log.findings import Finding
from match_domain.match.match import Match
from match_domain.match.state import SPECTATOR
from matchctl.files.html import findings
from matchctl.files.html.document import asset, document, markup, tag
from matchctl.files.html.frames import view_data
from matchctl.files.html.pool import Pool

_STYLES = ("theme.css", "findings.css", "page.css", "table.css", "panels.css")
_SCRIPTS = ("dom.js", "data.js", "changes.js", "pieces.js", "table.js", "story.js", "chart.js", "luck.js", "main.js")


@dataclass(frozen=True)
class Page:
    text: str
    match_id: str
    entries: int
    # Why it stops before the log does.
    damage: MatchError | None


def replay_page(views: Mapping[int | None, Sequence[Sight]], finding: Finding) -> Page:
    """A match's page. `views` has the sights of each viewer to offer, the first to open with. None is the full view."""
    pool = Pool()
    by_viewer = {viewer: view_data(pool, sights) for viewer, sights in views.items()}
    first = next(iter(by_viewer.values()))
    shortest = min(by_viewer.values(), key=lambda one: len(one.frames))
    match, entries = first.match, len(shortest.frames)
    title = f"{match.spec.title}: {' v '.join(match.players)}"
    facts = _facts(match)
    if shortest.damage:
        facts.insert(0, f"The log is damaged after entry {entries}, so the page stops there")
    data = {
        "about": pool.add((match.spec.title, match.id, tuple(match.players), tuple(facts), _offers_forks(match))),
        "fault": finding.report.fault.entry if finding.report else 0,
        "views": [
            {
                "id": "full" if viewer is None else "spectator" if viewer == SPECTATOR else str(viewer),
                "frames": one.frames[:entries],
                "story": one.story,
            }
            for viewer, one in by_viewer.items()
        ],
        "pool": pool.items,
    }
    # Only a "<" can end the element that holds the data.
    packed = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    body = asset("page.html").format(
        badge=markup(findings.badge(finding)),
        caveats=findings.caveat_count(finding),
        audit=markup(_audit(finding, entries, in_full=None in views)),
        data=packed,
    )
    return Page(document(title, asset(*_STYLES), body, asset(*_SCRIPTS)), match.id, entries, shortest.damage)


def _facts(match: Match) -> list[str]:
    defaults = {option.name: option.default for option in match.spec.options}
    return [
        f"Match {match.id}",
        *filter(None, [findings.when(match.era.opened)]),
        *(f"{label.name}: {label.value}" for label in match.era.opening.labels),
        *(f"{name}: {value}" for name, value in match.setup.options.items() if value != defaults[name]),
    ]


def _offers_forks(match: Match) -> int:
    """Whether the page may suggest a fork.

    The id goes into a command for the reader to copy, and a log can be anyone's.
    """
    return int(match.id.isalnum())


def _audit(finding: Finding, entries: int, *, in_full: bool) -> Element:
    """The audit's part of the page.

    A fault's words, and even the counts of draws and events, can tell of what a viewer did not see.
    """
    report = finding.report
    if report is None:
        why = finding.error if in_full else "The log could not be audited from where this page was made."
        return tag("div", tag("div.verdict.unreadable", tag("h3", "Not audited"), tag("p", why)))
    verdict, bad = findings.verdict(finding), report.fault.entry
    if 0 < bad <= entries:
        verdict.append(tag("p", tag("a", f"Show entry {bad:,}", href=f"#entry={bad}")))
    if not in_full:
        kept_back = "The details are left out, as they could tell of cards that this viewer did not see."
        return tag("div", verdict, tag("p", kept_back), findings.key_check(finding))
    return tag(
        "div",
        verdict,
        findings.fault(report) if report.HasField("fault") else None,
        findings.checks(report, explained=False),
        findings.key_check(finding),
    )
