from itertools import combinations
from random import Random

import pytest

from match_api.v1 import tournament_log_pb2 as log
from match_api.v1.tournament_pb2 import TournamentStatus
from match_domain.engine.errors import MatchError
from match_domain.games import GAMES
from match_domain.tournament.place import concerned_by, place_of
from match_domain.tournament.plan import DRAW, KNOCKOUT, MAX_PLAYERS, MAX_ROUNDS, ROUND_ROBIN, WIN
from match_domain.tournament.procedure import departure, entrants, next_pairing
from match_domain.tournament.rank_explanation import explain_rank
from match_domain.tournament.signed_tournament import SignedTournament
from match_domain.tournament.standings import Standings
from match_domain.tournament.story import tell_entry
from match_domain.tournament.views import overview, standings_view, summary
from matchctl.files.tournament_log import read_tournament_file
from tests.support.matches import plan_for
from tests.support.tournaments import Run, write_tournament_log


@pytest.mark.parametrize("game", GAMES)
def test_every_game_has_a_tournament_that_ends(game):
    run = Run(7, game, rounds=2)
    run.finish()
    assert run.state.status == TournamentStatus.TOURNAMENT_STATUS_FINISHED
    assert (run.standings()[0].ranked.points, len(run.state.rounds)) == (6, 2)
    with pytest.raises(MatchError, match="Round 2 was the last"):
        run.pair()


def test_the_usual_number_of_rounds_is_fixed_by_round_1():
    run = Run(32, paper=True, cut=8)
    assert summary(run.state).rounds == 8
    run.pair()
    run.add("Late")
    assert (run.state.league_rounds, summary(run.state).rounds) == (5, 8)


def test_pairing_again_names_the_tables_that_are_out():
    run = Run(4)
    run.pair((1, 2), (3, 4))
    run.rule(run.table(1), 1)
    with pytest.raises(MatchError, match=r"1 table still out.*\ntable 2: Olive v Rust$"):
        run.pair()


def test_a_round_robin_has_every_meeting_once_and_takes_no_late_entry():
    run = Run(5, format=ROUND_ROBIN, paper=True)
    run.finish()
    met = sorted(tuple(sorted(table.players)) for paired in run.state.rounds for table in paired.tables)
    assert met == list(combinations(range(1, 6), 2))
    assert [line.number for line in run.standings()] == [1, 2, 3, 4, 5]
    with pytest.raises(MatchError, match="round robin has begun"):
        run.add("Late")


def test_a_knockout_gives_placings():
    run = Run(8, format=KNOCKOUT, paper=True)
    run.finish()
    assert [(line.rank, line.placing) for line in run.standings()] == [
        (1, "Winner"),
        (2, "Final"),
        *[(3, "Semi-finals")] * 2,
        *[(5, "Quarter-finals")] * 4,
    ]


def test_a_cut_is_seeded_by_the_standings_without_those_who_dropped_and_leaves_the_points_alone():
    run = Run(12, rounds=3, cut=4, paper=True)
    for _ in range(3):
        run.pair()
        run.finish_round()
    first, *rest = [line.number for line in run.standings()]
    points = run.points()
    run.record(first, player_dropped=log.PlayerDropped())
    assert [table.players for table in run.pair().tables] == [(rest[0], rest[3]), (rest[1], rest[2])]
    run.finish_round(lambda players: players[-1])
    run.finish(lambda players: players[-1])
    assert [line.number for line in run.standings()[:5]] == [rest[3], rest[2], rest[0], rest[1], first]
    assert run.points() == points


def test_a_finalist_whose_opponent_drops_is_the_winner():
    run = Run(4, format=KNOCKOUT, paper=True)
    run.pair((1, 2), (3, 4))
    run.finish_round()
    run.record(player_dropped=log.PlayerDropped(player=1))
    assert [(line.number, line.rank) for line in run.standings()] == [(3, 1), (1, 2), (2, 3), (4, 3)]
    assert not run.state.rounds_left


def test_a_knockout_goes_on_after_drops_leave_a_round_with_only_byes():
    run = Run(8, format=KNOCKOUT, paper=True)
    first = run.pair()
    run.finish_round()
    for player in first.winners()[:2]:
        run.record(player, player_dropped=log.PlayerDropped())
    assert run.pair().tables == []
    with pytest.raises(MatchError, match="fewer players"):
        run.pair(first.winners()[2:], byes=[max(first.tables[0].players)])
    assert [sorted(table.players) for table in run.pair().tables] == [sorted(first.winners()[2:])]


def test_the_winner_of_a_final_stays_so_after_a_drop():
    run = Run(4, format=KNOCKOUT, paper=True)
    run.finish()
    run.record(1, player_dropped=log.PlayerDropped())
    assert (run.standings()[0].number, run.standings()[0].placing) == (1, "Winner")


def test_one_who_is_given_a_semi_final_afterwards_ranks_below_both_finalists():
    run = Run(4, format=KNOCKOUT, paper=True)
    run.pair((1, 2), (3, 4))
    run.finish_round()
    run.finish()
    run.slip(run.table(round=1), 2)
    assert [(line.number, line.rank, line.placing) for line in run.standings()] == [
        (1, 1, "Winner"),
        (3, 2, "Final"),
        (2, 3, "Semi-finals"),
        (4, 4, "Semi-finals"),
    ]


def test_pods_are_short_before_there_are_byes_and_their_cut_ends_at_one_table():
    run = Run(14, match=plan_for("rex", rules_version=2), rounds=2, cut=10, paper=True)
    assert sorted(len(table.players) for table in run.pair().tables) == [3, 3, 4, 4]
    run.finish_round()
    run.finish()
    assert (len(run.state.latest.tables), run.standings()[0].placing) == (1, "Winner")


def test_a_given_bye_keeps_a_player_out_and_a_late_entry_can_have_one_for_a_missed_round():
    run = Run(5, points="1,0.5,0", paper=True, rounds=3)
    run.record(bye_given=log.ByeGiven(player=5, outcome=DRAW))
    assert 5 not in run.pair()
    run.finish_round()
    run.add("Late")
    run.record(bye_given=log.ByeGiven(player=6, round=1, outcome=WIN))
    assert (run.points()[5], run.points()[6]) == (0.5, 1)
    assert {one.number: one.points / 100 for one in entrants(run.state)} == run.points()


def test_unpairing_voids_the_matches_and_the_same_round_comes_again_under_new_ids():
    run = Run(6)
    first = run.pair()
    run.rule(first.tables[0], first.tables[0].players[0])
    run.record(round_unpaired=log.RoundUnpaired())
    assert all(list(match.match.result.voided) == [1, 2] for match in run.matches.values())
    assert set(run.points().values()) == {0}
    assert run.pair().paired == first.paired
    assert len(run.matches) == 6


def test_a_pairing_that_is_not_the_procedures_is_told_from_one_that_is():
    for plan in ({}, {"format": ROUND_ROBIN}, {"format": KNOCKOUT}, {"game": "rex"}):
        run = Run(8, **plan)
        paired = next_pairing(run.state, run.seed)
        assert departure(run.state, paired) == ""
        one, two = paired.tables[0].players, paired.tables[1].players
        one[1], two[1] = two[1], one[1]
        assert departure(run.state, paired)


def test_closing_needs_every_result_and_the_seed_and_then_allows_only_corrections():
    run = Run(4, paper=True)
    run.pair((1, 2), (3, 4))
    with pytest.raises(MatchError, match="2 tables still out"):
        run.close()
    run.finish_round()
    with pytest.raises(MatchError, match="seed is not the one"):
        run.record(closed=log.TournamentClosed(seed=bytes(32)))
    run.close()
    with pytest.raises(MatchError, match="is closed"):
        run.add("Late")
    run.slip(run.table(), 2)
    assert run.points()[2] == 3


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_the_most_players_have_no_rematch_and_their_log_fits_a_file(tmp_path, pytestconfig):
    rounds = MAX_ROUNDS if pytestconfig.getoption("--long-faults") else 3
    run, path = Run(MAX_PLAYERS, rounds=rounds, paper=True), tmp_path / "tournament.jsonl"
    run.finish(run.rng.choice)
    run.close()
    meetings = {frozenset(table.players) for paired in run.state.rounds for table in paired.tables}
    assert len(meetings) == rounds * MAX_PLAYERS // 2
    assert sum(run.points().values()) == 3 * len(meetings)
    write_tournament_log(run.signed.entries, path)
    assert read_tournament_file(path).entries[-1] == run.state.last


def any_act(run, rng):
    """Something that an organiser, a player or the clock might do, whether or not it fits."""
    state, player = run.state, rng.randint(1, len(run.state.roster))
    acts = [
        run.pair,
        run.pair,
        lambda: run.add(rng.choice(["Amber", "Late", "Amber (1)"])),
        lambda: run.record(player, player_dropped=log.PlayerDropped()),
        lambda: run.record(player_returned=log.PlayerReturned(player=player)),
        lambda: run.record(player_renamed=log.PlayerRenamed(player=player, name="Indigo")),
        lambda: run.record(bye_given=log.ByeGiven(player=player, round=rng.randint(0, 2), outcome=rng.randint(0, 3))),
        lambda: run.penalise(player, rng.choice(["warning", "game_loss", "match_loss", "disqualification"])),
        lambda: run.record(reason="Mistake", penalty_lifted={"entry": rng.choice([0, *state.penalties])}),
        lambda: run.record(player, judge_called=log.JudgeCalled()),
    ]
    if tables := [table for paired in state.rounds[-2:] for table in paired.tables]:
        table = rng.choice(tables)
        seated = rng.choice(table.players)
        acts += [lambda: run.slip(table, seated), lambda: run.slip(table, drawn=table.players, by=seated)] * 2
        acts += [lambda: run.record(table_on_paper={"table": table.number}), lambda: run.record(round_unpaired={})]
        acts += [lambda: run.penalise(seated, "match_loss", round=table.round)]
        acts += [lambda: settle_round(run, rng)] * 3
        if table.games:
            game = rng.randrange(len(table.games))
            acts += [lambda: run.rule(table, seated, game=game), lambda: run.rule(table, void=True, game=game)] * 2
        if table.on_the_clock:
            acts += [lambda: run.run_out_of_time(table)] * 2
    rng.choice(acts)()


def settle_round(run, rng):
    for table in run.state.latest.tables_out() if run.state.latest else ():
        run.slip(table, rng.choice([one for one in table.players if one not in table.match_losses]))


@pytest.mark.parametrize("seed", range(12))
def test_whatever_is_done_the_tournament_can_be_shown_closed_and_folded_again(seed):
    rng = Random(seed)
    plans = (
        {"best_of": 3, "rounds": 3, "cut": 4},
        {"format": ROUND_ROBIN},
        {"format": KNOCKOUT, "best_of": 2},
        {"match": plan_for("rex", rules_version=2), "rounds": 3, "cut": 4},
    )
    run, refused = Run(9, seed=seed, round_minutes=30, **plans[seed % len(plans)]), 0
    for _ in range(70):
        try:
            any_act(run, rng)
        except MatchError:
            refused += 1
        state, standings = run.state, Standings(run.state)
        player = rng.randint(1, len(state.roster))
        assert place_of(state, overview(state).tournament, player).text
        explained = explain_rank(state, standings, player)
        assert sum(one.points for one in explained.rounds) == explained.standing.points
        assert all(not game.owed or game.owed[0].ruling.HasField("remove") for _, game in state.games())
    assert 0 < refused < 60
    settle_round(run, rng)
    run.close()
    again = SignedTournament.of(run.signed.entries).tournament
    assert standings_view(again, Standings(again)) == standings_view(run.state, Standings(run.state))
    assert all(tell_entry(again, entry) for entry in run.signed.entries)
    keepers = [concerned_by(again, entry) for entry in run.signed.entries]
    assert 0 < sum(players is None or 1 in players for players in keepers) < again.number
