"""The pages that follow from the tournament's log alone, so that an audit can draw them again."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple
from xml.etree.ElementTree import Element

from match_api.v1 import tournament_pb2 as api
from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.log.findings import CLEAN, FAULTY, INCOMPLETE
from match_domain.scenes.parts import counted
from match_domain.tournament.rank_explanation import explain_rank
from match_domain.tournament.standings import Standings
from match_domain.tournament.state import TournamentState
from match_domain.tournament.views import round_view, standings_view
from match_service.pages.elements import tag
from match_service.pages.results.parts import player_page, round_page, standings_title
from match_service.pages.results.player import player_sections
from match_service.pages.results.standings import standings_table
from matchctl.files.site.layout import AUDIT, BELOW, INDEX, RECORD, STYLE, TOP, Layout, site_style
from matchctl.files.site.record import record_parts
from matchctl.files.site.rounds import bracket, round_parts
from matchctl.files.site.stamps import edition
from matchctl.files.tournament_sheets import STANDINGS_NAME, TABLES_NAME

_VERDICTS = {
    CLEAN: ("notice", "The publisher's own audit found no fault."),
    INCOMPLETE: ("notice.warning", "The publisher's own audit found no fault, but could not be finished."),
    FAULTY: ("notice.error", "The publisher's own audit found a fault, so do not rely on these pages."),
}


class Claim(NamedTuple):
    """All that these pages say beyond the log. It is their stamp."""

    edition: str
    verdict: str
    # The matches whose logs are not in the folder.
    left_out: int

    def __str__(self) -> str:
        return f"{self.edition} {self.verdict} {self.left_out}"

    @classmethod
    def read(cls, stamp: str) -> "Claim":
        match stamp.split():
            case [drawn_by, verdict, left_out] if verdict in _VERDICTS and left_out.isdecimal():
                return cls(drawn_by, verdict, int(left_out))
        return cls(edition() if edition() in stamp else "", CLEAN, 0)


class LogPages:
    def __init__(self, state: TournamentState, entries: Sequence[TournamentEntry], claim: Claim) -> None:
        self._state, self._entries, self._claim = state, entries, claim
        self._ranking = Standings(state)
        self.layout = Layout(state)
        self.standings = standings_view(state, self._ranking)
        self.rounds = [round_view(state, paired) for paired in state.rounds]
        opened = state.plan.opened
        self._best_of = opened.best_of if opened.seats == 2 else 1
        # By its name in the folder, what draws each file.
        self.files: dict[str, Callable[[], str]] = {STYLE: site_style, RECORD: self._record}
        self.files |= {round_page(one.number): partial(self._round, one) for one in self.rounds}
        self.files |= {player_page(one.number): partial(self._player, one.number) for one in state.roster}
        self.files[INDEX] = self._index

    def _index(self) -> str:
        files = (TOP.to(STANDINGS_NAME, "the standings"), " and ", TOP.to(TABLES_NAME, "every table"))
        parts = [
            *self._notices(),
            bracket([one for one in self.rounds if one.knockout], self._best_of),
            tag(
                "section",
                tag("h2", "All players") if self._state.knockout else None,
                standings_table(self.standings, TOP),
                tag("p.aside", "A player's name leads to each round and each tie-break's sum."),
                tag("p.aside", "For a spreadsheet: ", *files, "."),
            ),
        ]
        return self.layout.page(INDEX, standings_title(self.layout.tournament), parts)

    def _notices(self) -> Iterator[Element]:
        told = []
        if not self._state.closed:
            told.append("The tournament is not closed, so all of this may change.")
        if left_out := self._claim.left_out:
            told.append(f"Left out, as not yet released: {counted(left_out, 'match log')}.")
        if told:
            yield tag("p.notice.warning", " ".join(told))
        tables = (table for paired in self.rounds for table in paired.tables)
        reported = sum(table.result.source == api.RESULT_SOURCE_REPORTED for table in tables)
        kind, verdict = _VERDICTS[self._claim.verdict]
        unchecked = f" It cannot check {counted(reported, 'reported result')}." * bool(reported)
        yield tag(f"p.{kind}", verdict, unchecked, " ", TOP.to(AUDIT, "Read its caveats, or check it yourself."))

    def _record(self) -> str:
        parts = record_parts(self._state, self._entries[: self._state.number], self.rounds)
        return self.layout.page(RECORD, "What the organisers did", parts)

    def _round(self, paired: api.Round) -> str:
        parts = [self.layout.round_links(paired.number), *round_parts(paired, self._best_of)]
        return self.layout.page(round_page(paired.number), paired.title, parts)

    def _player(self, number: int) -> str:
        view = explain_rank(self._state, self._ranking, number)
        return self.layout.page(player_page(number), view.standing.player.name, player_sections(view, BELOW))
