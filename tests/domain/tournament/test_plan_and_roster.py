import pytest

from match_api.v1 import tournament_log_pb2 as log
from match_api.v1.log_pb2 import Setting
from match_api.v1.service_pb2 import MatchPlan
from match_domain.engine.errors import MatchError
from match_domain.tournament.plan import KNOCKOUT, MAX_PLAYERS, ROUND_ROBIN, as_planned, draft_opened
from match_domain.tournament.roster import find_player
from tests.support.tournaments import Run, names


@pytest.mark.parametrize(
    ("plan", "problem"),
    [
        ({"points": "3,1"}, "a win, a draw and a loss"),
        ({"points": "1,2,0"}, "a draw lies between"),
        ({"points": "3,0.333,0"}, "a win, a draw and a loss"),
        ({"rounds": 31}, "1 to 30 Swiss rounds"),
        ({"cut": 1}, "A cut takes 2 to"),
        ({"best_of": 10}, "best of 1 to 9"),
        ({"tie_breaks": ["bucholz"]}, "Did you mean 'buchholz'"),
        ({"format": KNOCKOUT, "cut": 4}, "Only a Swiss"),
        ({"format": KNOCKOUT, "tie_breaks": ["omw"]}, "takes no tie-breaks"),
        ({"game": "rex", "best_of": 3}, "for tables of two"),
        ({"game": "rex", "format": ROUND_ROBIN}, "for tables of two"),
        ({"game": "rex", "cut": 8}, "A knockout of 7 would work"),
        ({"match": MatchPlan(game="4789", labels=[Setting(name="Round", value="1")])}, "gives each match those"),
        ({"match": MatchPlan(game="4789", players=["Amber"])}, "names no players"),
    ],
)
def test_a_plan_that_cannot_work_is_refused_in_a_sentence(plan, problem):
    with pytest.raises(MatchError, match=problem):
        Run(**plan)


@pytest.mark.parametrize("points", ["1,0.5,0", "1, .5, 0", "1;0.50;0", "1 1/2 0", "1-½-0"])
def test_points_are_read_as_they_are_typed(points):
    opened = Run(points=points).state.plan.opened
    assert as_planned(opened).points == "1,0.5,0"
    assert draft_opened(as_planned(opened)).points == opened.points


def test_only_a_game_with_decks_holds_its_logs():
    assert [Run(game=game).state.plan.opened.hold for game in ("cosplay-battle", "4789")] == [True, False]


def test_namesakes_are_told_apart_and_seated_so():
    run = Run(["Alex", "alex ", "Alex (2)", "Spectator", "Bryn"])
    assert list(run.state.roster.names.values()) == ["Alex (1)", "alex (2)", "Alex (2) (3)", "Spectator (4)", "Bryn"]
    run.pair((1, 2), (3, 4))
    run.record(player_renamed=log.PlayerRenamed(player=2, name="Cleo"))
    assert list(run.matches[run.table().games[0].match_id].match.players) == ["Alex (1)", "alex (2)"]
    assert run.state.roster.names[1] == "Alex"


@pytest.mark.parametrize(("typed", "number"), [("BRYN", 3), ("alex (2)", 2), ("2", 2), ("#1", 1), ("Bryn (3)", 3)])
def test_a_player_is_found_by_name_or_number(typed, number):
    assert find_player(Run(["Alex", "Alex", "Bryn"]).state.roster.names, typed) == number


@pytest.mark.parametrize(
    ("typed", "problem"),
    [("Alex", r"Write 'Alex \(1\)' or 'Alex \(2\)'"), ("Brynn", "Did you mean 'Bryn'"), ("3", "another's number")],
)
def test_a_name_that_fits_no_one_player_is_refused(typed, problem):
    with pytest.raises(MatchError, match=problem):
        find_player(Run(["Alex", "Alex", "Bryn", "3"]).state.roster.names, typed)


@pytest.mark.parametrize("text", ["Ask kit@example.org", "token." + "0a" * 24, f"seat1.{'0' * 16}.{'f' * 32}"])
def test_no_email_address_or_credential_enters_the_log(text):
    run = Run()
    for attempt in (lambda: run.add(text), lambda: run.record(reason=text, player_dropped={"player": 1})):
        with pytest.raises(MatchError, match="log is public") as refused:
            attempt()
        assert text not in refused.value.message


def test_the_roster_has_a_limit():
    run = Run(names(MAX_PLAYERS))
    with pytest.raises(MatchError, match="at most 2,048 players"):
        run.add("One more")


def test_players_sign_up_only_while_that_is_open():
    run = Run()
    one = log.PlayersAdded(players=[log.AddedPlayer(name="Late")])
    run.record(sign_up_set=log.SignUpSet(open=True))
    run.record("", players_added=one)
    run.pair()
    with pytest.raises(MatchError, match="Sign-up is closed"):
        run.record("", players_added=one)
    assert len(run.state.roster) == 5
