"""The page of what the organisers did: the results that were replaced, and the log's entries in words."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from xml.etree.ElementTree import Element

from match_api.v1 import tournament_pb2 as api
from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.tournament.state import TournamentState
from match_domain.tournament.story import tell_entry
from match_service.pages.elements import tag
from match_service.pages.findings import when
from match_service.pages.results.parts import round_page
from matchctl.files.site.layout import AUDIT, TOP


def record_parts(
    state: TournamentState, entries: Iterable[TournamentEntry], rounds: Iterable[api.Round]
) -> Iterator[Element]:
    yield tag(
        "p.aside",
        "This is the tournament's log in words, apart from each game's first result, which is with its round."
        " Rulings inside a match are listed with the ",
        TOP.to(f"{AUDIT}#rulings", "audit"),
        ".",
    )
    if replaced := [line for paired in rounds for table in paired.tables for line in _replaced(paired, table)]:
        yield tag("section", tag("h2", "Results that were overturned"), tag("ul.lines", *replaced))
    first_results = {min(game.results) for _, game in state.games() if game.results}
    told = (entry for entry in entries if entry.number not in first_results)
    for day, of_day in groupby(told, lambda entry: when(entry.time)[:10]):
        lines = (
            tag(
                "li",
                tag("span.aside", f"{when(entry.time)[11:16]} · entry {entry.number:,}"),
                tag("div", tell_entry(state, entry)),
                id=f"entry-{entry.number}",
            )
            for entry in of_day
        )
        yield tag("section", tag("h2", f"{day} (UTC)"), tag("ul.lines", *lines))


def _replaced(paired: api.Round, table: api.RoundTable) -> Iterator[Element]:
    changes = [("", [one.text for one in table.earlier_results], table.result.text or "no result.")]
    changes += [(f", game {game.number}", list(game.earlier_results), game.result) for game in table.games]
    for game, earlier, now in changes:
        if earlier:
            page = f"{round_page(paired.number)}#table-{table.number}"
            before = (tag("div", "Before: ", tag("s", text)) for text in earlier)
            yield tag(
                "li",
                TOP.to(page, f"{paired.title}, table {table.number}{game}"),
                tag("div", *before, tag("div", "Now: ", tag("strong", now))),
            )
