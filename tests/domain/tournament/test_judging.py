import pytest

from match_api.v1 import tournament_log_pb2 as log
from match_api.v1.log_pb2 import Cause, Resignation
from match_domain.engine.errors import MatchError
from match_domain.tournament.admission import MAX_OWN_ENTRIES
from match_domain.tournament.plan import KNOCKOUT
from match_domain.tournament.series import PENALTY, TIME
from match_domain.tournament.views import call_views, table_view
from tests.support.matches import START, plan_for
from tests.support.tournaments import Run

MINUTE = 60_000


def paired(**plan):
    run = Run(4, **plan)
    run.pair((1, 2), (3, 4))
    return run, run.table()


def pod(**plan):
    run = Run(4, match=plan_for("rex", rules_version=2), **plan)
    run.pair((1, 2, 3, 4))
    return run, run.table()


def told(run, table):
    return table_view(run.state, table).result.text


def test_a_warning_changes_nothing():
    run, table = paired()
    run.penalise(1, "warning")
    assert (table.out, run.state.waiting_penalties, len(run.logs[table.games[0].match_id])) == (True, [], 1)


def test_a_game_loss_is_ruled_in_the_open_game_and_the_series_goes_on():
    run, table = paired(best_of=3)
    entry = run.penalise(1, "game_loss")
    ruling = run.logs[table.games[0].match_id][1].entry.cause.ruling
    assert ruling.reason == f"A game loss (tournament entry {entry.number}): Marked cards"
    assert (list(ruling.result.winners), table.out, len(table.games)) == ([2], True, 2)


def test_a_game_loss_holds_even_if_the_game_ends_before_it_is_ruled():
    run, table = paired(best_of=3)
    run.join(table)
    penalty = log.PenaltyGiven(player=1, kind="PENALTY_KIND_GAME_LOSS")
    run.record(reason="Late", settle=False, penalty_given=penalty)
    run.cause(table, Cause(seat=2, resignation=Resignation()))
    assert list(table.games[0].result.winners) == [2]


def test_a_loss_between_rounds_waits_for_the_next_table_even_through_an_unpairing():
    run, _ = paired(rounds=3)
    run.finish_round()
    run.penalise(1, "match_loss")
    run.pair((1, 3), (2, 4))
    run.record(round_unpaired=log.RoundUnpaired())
    run.pair((1, 4), (2, 3))
    assert (told(run, run.table()), run.table().games) == ("Rust wins (penalty).", [])


def test_in_a_knockout_a_loss_waits_only_for_one_who_goes_on():
    run, table = paired(format=KNOCKOUT, paper=True)
    run.slip(table, 1)
    run.penalise(1, "match_loss")
    run.finish_round()
    with pytest.raises(MatchError, match="Indigo has nothing left to play"):
        run.penalise(2, "match_loss")
    run.pair()
    assert told(run, run.table()) == "Olive wins (penalty)."
    with pytest.raises(MatchError, match="Olive has nothing left to play"):
        run.penalise(3, "game_loss")


def test_a_slips_score_includes_a_game_loss_on_paper():
    run, table = paired(best_of=3, paper=True)
    run.penalise(1, "game_loss")
    run.penalise(3, "game_loss")
    run.penalise(3, "game_loss")
    with pytest.raises(MatchError, match="Amber has 1 game loss at table 1"):
        run.slip(table, 1, 2, 0)
    for result in ({"winner": 3}, {"drawn": (3, 4)}):
        with pytest.raises(MatchError, match="Olive has 2 game losses at table 2"):
            run.slip(run.table(2), **result)
    scores = []
    for result in ({"winner": 1}, {"winner": 2}, {"drawn": (1, 2)}, {"winner": 1, "forfeit": True}):
        run.slip(table, **result)
        scores.append(table.outcome.score)
    assert scores == [(2, 1, 0), (2, 0, 0), (1, 1, 1), (2, 0, 0)]


def test_a_match_loss_in_an_earlier_round_can_be_lifted():
    run, table = paired(best_of=3)
    run.finish_round()
    entry = run.penalise(1, "match_loss", round=1)
    assert told(run, table) == "Indigo wins 2-0 (penalty)."
    with pytest.raises(MatchError, match=f"penalty in entry {entry.number}"):
        run.slip(table, 1)
    run.record(reason="Wrong player", penalty_lifted=log.PenaltyLifted(entry=entry.number))
    assert table.outcome.winners == (1,)


def test_a_disqualified_player_loses_the_table_is_not_paired_and_is_ranked_last():
    run, _ = paired(rounds=3)
    run.finish_round()
    run.pair((1, 3), (2, 4))
    run.penalise(1, "disqualification")
    assert (run.table().outcome.source, run.table().outcome.winners) == (PENALTY, (3,))
    run.finish_round()
    assert 1 not in run.pair()
    assert (run.standings()[-1].number, run.standings()[-1].rank) == (1, 4)
    with pytest.raises(MatchError, match="disqualified"):
        run.record(player_returned=log.PlayerReturned(player=1))


def test_a_loss_in_a_pod_removes_that_seat_and_the_others_play_on():
    run, table = pod()
    run.penalise(2, "match_loss")
    assert (table.out, run.matches[table.games[0].match_id].match.removed) == (True, {2})
    run.rule(table, drawn=(1, 2, 3, 4))
    assert run.points() == {1: 1, 3: 1, 4: 1, 2: 0}


@pytest.mark.parametrize(
    ("joined", "text"), [((1, 2), "Drawn (time ran out)."), ((2,), "Indigo wins by forfeit (time ran out).")]
)
def test_when_time_runs_out_a_seat_that_never_joined_loses_and_the_rest_draw(joined, text):
    run, table = paired(round_minutes=50)
    run.join(table, *joined)
    run.run_out_of_time(table)
    assert (run.now, told(run, table)) == (START + 55 * MINUTE, text)
    run.run_out_of_time(run.table(2))
    assert told(run, run.table(2)) == "Both lose by forfeit (time ran out)."


def test_when_time_runs_out_a_series_goes_to_its_leader_who_need_not_have_joined_the_next_game():
    run, table = paired(best_of=3, round_minutes=50)
    run.rule(table, 1)
    run.join(table, 2)
    run.run_out_of_time(table)
    assert (told(run, table), len(table.games)) == ("Amber wins 1-0-1 (time ran out).", 2)


def test_when_time_runs_out_in_a_pod_those_who_resigned_lose():
    run, table = pod(round_minutes=50)
    run.join(table)
    run.cause(table, Cause(seat=3, resignation=Resignation()))
    run.run_out_of_time(table)
    assert (table.outcome.drawn, table.outcome.source, table.outcome.forfeit) == ((1, 2, 4), TIME, False)


def test_a_level_knockout_table_is_left_for_a_judge_who_can_extend_it():
    run, table = paired(format=KNOCKOUT, round_minutes=50)
    run.join(table)
    run.run_out_of_time(table)
    assert (table.needs_judge, table.open_game is not None, run.state.latest.runs_out(table)) == (True, True, None)
    run.record(time_extended=log.TimeExtended(table=1, seconds=600))
    assert (table.needs_judge, run.state.latest.runs_out(table)) == (False, START + 65 * MINUTE)


def test_the_server_can_neither_call_time_nor_end_a_table_early():
    run, _ = paired(round_minutes=50)
    run.now = START + 50 * MINUTE - 1
    with pytest.raises(MatchError, match="not up"):
        run.record("", time_called=log.TimeCalled())
    run.record(time_extended=log.TimeExtended(table=1, seconds=60))
    run.record(time_called=log.TimeCalled())
    run.now += 5 * MINUTE
    with pytest.raises(MatchError, match="has not run out"):
        run.record("", time_ran_out=log.TimeRanOut(round=1, table=1))
    run.record("", time_ran_out=log.TimeRanOut(round=1, table=2))
    assert [table.out for table in run.state.latest.tables] == [True, False]


def test_a_paper_table_waits_for_its_slip():
    run, _ = paired(paper=True, round_minutes=50)
    run.record(time_called=log.TimeCalled())
    assert run.state.latest.next_due() is None


def test_a_call_waits_until_a_judge_answers_it():
    run, _ = paired()
    call = run.record(3, judge_called=log.JudgeCalled())
    assert [(one.entry, one.player.name, one.table) for one in call_views(run.state)] == [(call.number, "Olive", 2)]
    with pytest.raises(MatchError, match="is waiting"):
        run.record(3, judge_called=log.JudgeCalled())
    run.record(call_answered=log.CallAnswered(entry=call.number))
    assert call_views(run.state) == []


def test_a_link_cannot_fill_the_log():
    run, table = paired(paper=True)
    for attempt in range(MAX_OWN_ENTRIES):
        run.slip(table, 1 + attempt % 2, by=1)
    with pytest.raises(MatchError, match="Go to a judge"):
        run.record(1, judge_called=log.JudgeCalled())


@pytest.mark.parametrize(
    "event",
    [
        {"player_dropped": {"player": 2}},
        {"penalty_given": {"player": 2, "kind": "PENALTY_KIND_WARNING"}},
        {"player_renamed": {"player": 1, "name": "Other"}},
        {"round_unpaired": {}},
        {"time_extended": {"seconds": 60}},
        {"closed": {}},
    ],
)
def test_a_link_cannot_act_for_others_or_as_a_judge(event):
    run, _ = paired()
    with pytest.raises(MatchError) as refused:
        run.record(1, **event)
    assert refused.value.reason == "NOT_ALLOWED"
