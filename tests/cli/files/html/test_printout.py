"""The sheets for printing."""

import re

import pytest

from match_api.v1.tournament_pb2 import PlayerLink
from match_domain.tournament.rank_explanation import explain_rank
from match_domain.tournament.standings import Standings
from match_domain.tournament.views import player_view, round_view, standings_view, summary
from match_service.pages import printouts
from match_service.web.qr import qr_path
from matchctl.files.html.printout import write_printout
from tests.support.published_tournaments import HOSTILE
from tests.support.tournaments import Run, names


def paired(*arguments, **plan):
    run = Run(*arguments, paper=True, **plan)
    return run, summary(run.state), round_view(run.state, run.pair())


def test_each_player_has_a_line_in_the_alphabets_order_with_the_table():
    _, tournament, view = paired(["zoë", "Émile", "Fay", "bo", "Dan"])
    rows = printouts.pairings_by_name(tournament, view).body.findall(".//tbody/tr")
    tables = {one.name: str(table.number) for table in view.tables for one in table.players}
    in_order = ["bo", "Dan", "Émile", "Fay", "zoë"]
    assert [(row[0].text, row[1].text) for row in rows] == [(name, tables.get(name, "Bye")) for name in in_order]


def test_a_table_that_has_its_result_gets_no_slip():
    run, tournament, _ = paired(8, "rex")
    run.slip(run.table(1), run.table(1).players[0])
    (slip,) = printouts.result_slips(tournament, round_view(run.state, run.state.latest)).body.iter("article")
    assert slip.findtext(".//h2") == "Table 2"
    assert [cell.text for cell in slip.findall(".//tbody//th")] == [
        run.state.roster.names[one] for one in run.table(2).players
    ]


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_every_sheet_for_33_players_fits_its_pages_and_keeps_names_as_text(tab, tmp_path, paper):
    run, tournament, view = paired([*HOSTILE, *names(28)], best_of=3)
    run.finish_round()
    state, standings, url = run.state, Standings(run.state), "http://hall.test/me#" + "a" * 110
    links = [PlayerLink(player=player_view(state, number), link=url) for number in range(1, 17)]
    sheets = [
        (printouts.round_printout(tournament, view), 1 + 1 + 4),
        (printouts.standings_printout(standings_view(state, standings)), 1),
        (printouts.player_printout(tournament, explain_rank(state, standings, 1)), 1),
        (printouts.link_cards(tournament, links, qr_path), 2),
        (printouts.sign_up_poster(tournament, url, qr_path), 1),
    ]
    for printout, most_pages in sheets:
        write_printout(tmp_path / "sheet.html", printout)
        tab.open(tmp_path / "sheet.html")
        assert 0 < len(re.findall(rb"/Type /Page\b", tab.page.pdf(format=paper))) <= most_pages, printout.title
        assert printout.title.endswith("Sign up") or HOSTILE[0] in tab.text("body")
        assert tab.page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
