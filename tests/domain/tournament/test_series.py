import pytest

from match_api.v1 import tournament_log_pb2 as log
from match_api.v1.log_pb2 import Cause, Resignation
from match_domain.engine.errors import MatchError
from match_domain.tournament.plan import KNOCKOUT
from match_domain.tournament.series import PLAYED, REPORTED, RULED
from match_domain.tournament.views import table_view
from tests.support.tournaments import Run


def series(best_of=3, players=2, **plan):
    run = Run(players, best_of=best_of, **plan)
    run.pair(*[(one, one + 1) for one in range(1, players, 2)])
    return run, run.table()


def result_of(run, table, game=-1):
    return run.matches[table.games[game].match_id].match.result


@pytest.mark.parametrize(
    ("best_of", "games", "text"),
    [
        (1, "1", "Amber wins (ruled)."),
        (1, "d", "Drawn (ruled)."),
        (1, "v2", "Indigo wins (ruled)."),
        (1, "x", "Both lose (ruled)."),
        (2, "12", "Drawn 1-1 (ruled)."),
        (3, "22", "Indigo wins 2-0 (ruled)."),
        (3, "121", "Amber wins 2-1 (ruled)."),
        (3, "1dd", "Amber wins 1-0-2 (ruled)."),
        (3, "1d2", "Drawn 1-1-1 (ruled)."),
        (5, "d11d", "Amber wins 2-0-2 (ruled)."),
    ],
)
def test_a_series_goes_on_until_its_leader_is_beyond_reach(best_of, games, text):
    run, table = series(best_of)
    for game in games:
        assert table.out
        winners = [int(game)] if game.isdigit() else []
        run.rule(table, *winners, drawn=(1, 2) * (game == "d"), void=game == "v")
    assert table_view(run.state, table).result.text == text
    assert len(table.games) == len(games)


def test_seats_alternate_and_each_game_has_a_match_of_its_own():
    run, table = series()
    run.rule(table, 1)
    run.rule(table, 2)
    seated = [list(run.matches[game.match_id].match.players) for game in table.games]
    assert seated == [["Amber", "Indigo"], ["Indigo", "Amber"], ["Amber", "Indigo"]]


def test_a_played_game_gives_its_winner_the_table():
    run, table = series(1)
    run.play(table)
    assert table.outcome.source == PLAYED
    assert list(table.outcome.winners) == list(result_of(run, table).winners)


def test_a_knockout_plays_on_after_a_level_series():
    run, table = series(1, format=KNOCKOUT)
    run.rule(table, drawn=(1, 2))
    assert table.out
    run.rule(table, 2)
    assert table.outcome.winners == (2,)


def test_games_that_never_count_leave_the_table_to_a_judge():
    run, table = series(1)
    while table.open_game:
        run.rule(table, void=True)
    assert (len(table.games), table.needs_judge) == (11, True)


def test_an_overturned_game_reopens_the_series_while_its_round_is_the_latest():
    run, table = series()
    run.rule(table, 1)
    run.rule(table, 1)
    run.rule(table, 2, game=0)
    assert (table.out, len(table.games)) == (True, 3)
    run.rule(table, 1, game=0)
    assert table.outcome.winners == (1,)
    assert list(result_of(run, table).voided) == [1, 2]


def test_an_overturned_game_of_an_earlier_round_reaches_the_standings_and_both_results_show():
    run, table = series(players=4, rounds=2)
    run.finish_round()
    run.pair()
    run.rule(table, 2, game=0)
    view = table_view(run.state, table)
    assert (view.result.text, [one.text for one in view.earlier_results]) == (
        "Drawn 1-1 (ruled).",
        ["Amber wins 2-0 (ruled)."],
    )
    assert len(table.games) == 2
    assert run.points() == {3: 3, 1: 1, 2: 1, 4: 0}


def test_an_earlier_series_that_a_voided_game_reopens_goes_to_its_leader_and_is_not_called_played():
    run, table = series(players=4, rounds=2)
    for seat in (2, 1):
        run.cause(table, Cause(seat=seat, resignation=Resignation()))
    assert (table.outcome.source, table.outcome.score) == (PLAYED, (2, 0, 0))
    run.finish_round()
    run.pair()
    run.rule(table, void=True)
    assert table_view(run.state, table).result.text == "Amber wins 1-0 (ruled)."


def test_a_judges_slip_on_an_online_series_ends_it_and_its_open_game():
    run, table = series()
    run.rule(table, 2)
    run.slip(table, 1)
    assert (table.outcome.source, table.outcome.score) == (RULED, (2, 1, 0))
    assert (len(table.games), table.games[-1].players_in(result_of(run, table).winners)) == (2, (1,))


def test_a_judges_slip_on_a_single_game_is_a_ruling_in_its_match_until_a_later_ruling_says_otherwise():
    run, table = series(1)
    run.join(table)
    run.cause(table, Cause(seat=1, resignation=Resignation()))
    run.slip(table, 1)
    assert (table.outcome.winners, list(result_of(run, table).winners)) == ((1,), [1])
    run.rule(table, 2)
    assert table.outcome.winners == (2,)
    assert [one.winners for one in table.earlier.values()] == [(2,), (1,)]


def test_a_paper_table_voids_its_match_and_counts_once_both_players_agree():
    run, table = series()
    run.record(table_on_paper=log.TableOnPaper(table=1))
    assert list(result_of(run, table).voided) == [1, 2]
    run.slip(table, 1, 2, 1, by=1)
    assert (table.out, table.needs_judge) == (True, False)
    run.slip(table, 1, 2, 0, by=2)
    assert (table.out, table.needs_judge) == (True, True)
    run.slip(table, 1, 2, 1, by=2)
    assert table_view(run.state, table).result.text == "Amber wins 2-1 (reported)."
    assert (table.outcome.source, len(table.games)) == (REPORTED, 1)
    with pytest.raises(MatchError, match="has its result"):
        run.slip(table, 2, by=2)


@pytest.mark.parametrize(
    ("slip", "problem"),
    [
        ({"winner": 3}, "Olive is not at table 1: Amber and Indigo are"),
        ({"winner": 9}, "no player 9"),
        ({"winner": 1, "score": {"won": 3}}, "best of 3, so 3-0 is not a score"),
        ({"winner": 1, "score": {"won": 1, "lost": 2}}, "winner's games first"),
        ({"drawn": [1, 2], "score": {"won": 1}}, "draw's score is level"),
        ({"winner": 1, "forfeit": True, "score": {"won": 2, "lost": 1}}, "not a forfeit's score"),
        ({"drawn": [1]}, "two or more players who drew"),
        ({"drawn": [1, 2], "forfeit": True}, "never drawn"),
        ({"winner": 1, "table": 7}, "no table 7"),
        ({"winner": 1, "round": 2}, "Round 2 has not been paired"),
    ],
)
def test_a_slip_that_cannot_be_true_changes_nothing(slip, problem):
    run, table = series(players=4, paper=True)
    before = run.state.number
    with pytest.raises(MatchError, match=problem):
        run.record(slip=log.Slip(**{"table": 1, "paper": True} | slip))
    assert (run.state.number, table.out) == (before, True)


@pytest.mark.parametrize(("paper", "table", "problem"), [(True, 2, "own player's table"), (False, 1, "is online")])
def test_a_player_reports_only_their_own_paper_table(paper, table, problem):
    run, _ = series(players=4, paper=paper)
    with pytest.raises(MatchError, match=problem):
        run.slip(run.table(table), run.table(table).players[0], by=1)


def test_a_table_that_was_played_online_cannot_go_on_paper():
    run, table = series()
    run.rule(table, 1)
    with pytest.raises(MatchError, match="played online"):
        run.record(table_on_paper=log.TableOnPaper(table=1))
    with pytest.raises(MatchError, match="is online"):
        run.slip(table, 2, paper=True)
