"""What every page of the site has around its own contents."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from match_domain.tournament.standings import round_title
from match_domain.tournament.state import TournamentState
from match_domain.tournament.views import summary
from match_service.pages.elements import isolate_names, tag
from match_service.pages.findings import when
from match_service.pages.results.parts import Links, describe, round_page
from match_service.pages.text import page_text
from matchctl.files.html.assets import stylesheet
from matchctl.files.html.document import linking_document, markup
from matchctl.files.site.private_text import masked

INDEX, RECORD, AUDIT, STYLE = "index.html", "record.html", "audit.html", "assets/site.css"
# From a page at the top of the site, and from one in a folder.
TOP, BELOW = Links(""), Links("../")


def site_style() -> str:
    return stylesheet("results/site.css")


class Layout:
    def __init__(self, state: TournamentState) -> None:
        self.tournament = summary(state)
        self._names = tuple(
            name for name in (self.tournament.plan.name, *state.roster.names.values()) if not name.isascii()
        )
        self._sections = {INDEX: "Standings"}
        if state.rounds:
            self._sections[round_page(len(state.rounds))] = "Rounds"
        self._sections |= {RECORD: "Record", AUDIT: "Audit"}
        self._rounds = {one.number: round_title(state, one) if one.stage else str(one.number) for one in state.rounds}
        self._as_of = f"As of entry {state.number:,} of the tournament's log, {when(state.last.time)}."

    def page(self, name: str, heading: str, parts: Iterable[Element | None]) -> str:
        links, tournament = BELOW if "/" in name else TOP, self.tournament
        tabs = []
        for page, label in self._sections.items():
            tabs.append(links.to(page, label))
            if page.partition("/")[0] == name.partition("/")[0]:
                tabs[-1].set("aria-current", "true")
        body = tag(
            "div.site",
            tag(
                "header",
                tag("p.event", tournament.plan.name),
                tag("p.aside", describe(tournament)),
                tag("nav.tabs", *tabs, **{"aria-label": "Sections"}),
            ),
            tag("main", tag("h1", heading), *parts),
            tag("footer.aside", self._as_of),
        )
        title = page_text(f"{heading} · {tournament.plan.name}", self._names)
        return str(masked(linking_document(title, f"{links.root}{STYLE}", markup(isolate_names(body, self._names)))))

    def round_links(self, current: int) -> Element:
        links = {number: BELOW.to(round_page(number), label) for number, label in self._rounds.items()}
        links[current].set("aria-current", "page")
        return tag("nav.rounds", *links.values(), **{"aria-label": "Rounds"})
