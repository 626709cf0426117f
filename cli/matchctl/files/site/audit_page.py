"""The page with the publisher's verdict on the tournament, and with what a reader needs to repeat the audit."""

from collections import Counter, defaultdict
from xml.etree.ElementTree import Element

from match_domain.log.findings import CLEAN, Finding
from match_domain.review.outcomes import tell_intervention
from match_domain.tournament.audit import TournamentReport
from match_service.pages.elements import tag
from match_service.pages.results.parts import match_page
from matchctl.files.html.tournament_report import limits_list, verdict_section
from matchctl.files.receipts import seal_text
from matchctl.files.site.layout import AUDIT, TOP, Layout
from matchctl.files.site.match_pages import OWN_RUN, MatchPlace
from matchctl.files.tournament_log import LOG_NAME

_MOST_LISTED = 500
_LISTS = {
    "doubtful": "Matches that did not pass every check",
    "left-out": "Matches whose logs are not released yet",
    "rulings": "Rulings and looks inside matches",
    "others": "Matches that count for nothing",
}


class AuditPage:
    """Add every match, and then draw it."""

    def __init__(self) -> None:
        self._lines: dict[str, list[Element]] = defaultdict(list)
        self._counts: Counter[str] = Counter()

    def add(self, match_id: str, finding: Finding | None, place: MatchPlace) -> None:
        def note(kind: str, text: str) -> None:
            self._counts[kind] += 1
            if self._counts[kind] <= _MOST_LISTED:
                self._lines[kind].append(tag("li", TOP.to(match_page(match_id), place.title), tag("div", text)))

        if finding is None:
            note("left-out", f"Match {match_id}")
            return
        if finding.verdict != CLEAN:
            note("doubtful", f"Its log is {finding.verdict}.")
        if place.remark or (finding.history and finding.history.superseded_by):
            note("others", place.remark or "It was rewound, and went on as another match.")
        if finding.report is None or finding.history is None or place.paper:
            return
        for sight in finding.report.interventions:
            is_act = sight.cause.HasField("look") or sight.cause.ruling.WhichOneof("kind") not in (None, "release")
            if is_act and sight.number >= finding.history.own.first:
                note("rulings", tell_intervention(finding.report.players, sight.cause))

    def draw(self, layout: Layout, report: TournamentReport) -> str:
        parts = [
            tag("p.notice", f"{OWN_RUN} ", tag("a", "Check it yourself.", href="#check")),
            tag("section", tag("h2", "Verdict"), verdict_section(report, most_places=6)),
            _how_to_check(report),
            tag("section", tag("h2", "What an audit does not prove"), limits_list()),
            *(self._list(kind) for kind in _LISTS if self._counts[kind] or kind == "rulings"),
        ]
        return layout.page(AUDIT, "Audit", parts)

    def _list(self, kind: str) -> Element:
        lines, more = self._lines[kind], self._counts[kind] - _MOST_LISTED
        return tag(
            "section",
            tag("h2", _LISTS[kind]),
            tag("ul.lines", *lines) if lines else tag("p", "The published logs have none."),
            tag("p", f"And {more:,} more, each on its match's page.") if more > 0 else None,
            id=kind,
        )


def _how_to_check(report: TournamentReport) -> Element:
    assert report.seal is not None
    steps = (
        tag("li", "Get a copy of this whole folder, with ", TOP.to(LOG_NAME, LOG_NAME), " and all of logs/."),
        tag("li", "Get the organiser's key from somewhere other than this site. Anyone can sign a made-up log."),
        tag(
            "li",
            "Install matchctl, and run ",
            tag("code", "matchctl audit FOLDER --server-key KEY"),
            ". It needs no server. It pairs each round and plays each game again, and checks the standings here.",
        ),
        tag("li", "If you played, add ", tag("code", "--receipts"), " and your receipts. They expose a rewritten log."),
    )
    terms = (("Tournament", report.id), ("Key", report.server_key.hex()), ("Seal", seal_text(report.id, report.seal)))
    return tag(
        "section",
        tag("h2", "Check it yourself"),
        tag("ol", *steps),
        tag("dl.terms", *(one for term, text in terms for one in (tag("dt", term), tag("dd", tag("code", text))))),
        tag("p.aside", "Save the seal in a file. Given to --receipts, it exposes any later change to the log so far."),
        id="check",
    )
