import csv

import pytest

from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.engine.errors import MatchError
from match_domain.log.chain import BrokenChainError
from match_domain.tournament.chain import sign
from match_domain.tournament.standings import Standings
from match_domain.tournament.views import round_view, standings_view
from matchctl.files.published_sheets import check_sheet
from matchctl.files.tournament_log import (
    TournamentReceiptsFile,
    check_tournament_log_target,
    read_tournament_file,
    read_tournament_log,
)
from matchctl.files.tournament_sheets import sheet_text, standings_sheet, tables_sheet, write_sheet
from tests.support.matches import KEY
from tests.support.tournaments import Run, write_tournament_log


@pytest.fixture(scope="module")
def run():
    run = Run(["=1+1", "Indigo", "Olive", "Rust", "Zoë"], best_of=3)
    run.pair((1, 2), (3, 4), byes=[5])
    run.slip(run.table(1), 2, 2, 1, paper=True)
    run.penalise(3, "match_loss")
    return run


def test_a_log_is_read_as_written_and_only_an_earlier_copy_is_replaced(run, tmp_path):
    path, entries = tmp_path / "tournament.jsonl", run.signed.entries
    write_tournament_log(entries[:2], path)
    check_tournament_log_target(entries, path)
    write_tournament_log(entries, path)
    assert list(read_tournament_log(path).entries) == entries
    with pytest.raises(MatchError, match="is not a copy of this log"):
        check_tournament_log_target(entries[:2], path)


def test_receipts_outlive_a_torn_line_and_keep_both_versions_of_an_entry(run, tmp_path):
    first, _, third, fourth, *_ = run.signed.entries
    kept = TournamentReceiptsFile(tmp_path, run.state.id, 2)
    with pytest.raises(BrokenChainError, match="not the opening"):
        kept.keep(third)
    for entry in (first, third, first):
        kept.keep(entry)
    kept.path.write_text(kept.path.read_text() + '{"number":4,"ti')
    kept = TournamentReceiptsFile(tmp_path, run.state.id, 2)
    assert kept.last == 3
    kept.keep(fourth)
    other = TournamentEntry.FromString(third.SerializeToString())
    other.reason = "Another story"
    with pytest.raises(BrokenChainError, match="does not give its hash"):
        kept.keep(other)
    sign(other, run.state.id, KEY)
    for _ in range(2):
        with pytest.raises(BrokenChainError, match="not the one that was kept"):
            kept.keep(other)
    assert list(read_tournament_file(kept.path).entries) == [first, third, fourth, other]


def test_the_sheets_say_what_each_result_rests_on(run, tmp_path):
    tables = tables_sheet([round_view(run.state, run.state.latest)])
    match_id = run.table(2).games[0].match_id
    assert sheet_text(tables).lstrip("\ufeff").splitlines() == [
        "round,table,number_1,player_1,result_1,number_2,player_2,result_2,"
        "games_1,games_2,games_drawn,source,note,bye_points,matches",
        "1,1,1,'=1+1,loss,2,Indigo,win,1,2,0,reported,,,",
        f"1,2,3,Olive,loss,4,Rust,win,0,2,0,penalty,,,{match_id}",
        "1,,5,Zoë,bye,,,,,,,,,3,",
    ]
    path = tmp_path / "standings.csv"
    for _ in range(2):
        write_sheet(path, standings_sheet(standings_view(run.state, Standings(run.state))))
    indigo = next(row for row in csv.DictReader(path.read_text("utf-8-sig").splitlines()) if row["number"] == "2")
    assert (indigo["points"], indigo["gw"], indigo["reported"]) == ("3", "0.666667", "1")
    with pytest.raises(MatchError, match="not an earlier copy"):
        write_sheet(path, tables)


@pytest.mark.parametrize("match_id", ["1234567890123457", "12e4567890123456"])
def test_an_id_that_reads_as_a_number_stays_text_and_passes_with_or_without_its_guard(match_id, tmp_path, monkeypatch):
    monkeypatch.setattr("match_domain.tournament.table.match_id_for", lambda *_: match_id)
    run, path = Run(2), tmp_path / "tables.csv"
    text = sheet_text(tables_sheet([round_view(run.state, run.pair())]))
    assert text.rstrip().endswith(f",'{match_id}")
    for saved, faulty in ((text, False), (text.replace("'", ""), False), (text.replace("'12", "'13"), True)):
        path.write_text(saved)
        assert bool(check_sheet(path, run.state)) == faulty
