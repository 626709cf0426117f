"""Totals of simulated matches."""

import pytest

from match_api.v1.games_pb2 import Ending, MatchEnded
from match_api.v1.service_pb2 import MatchSummary, SimulateMatchesResponse
from match_domain.review.summaries import Share, totals


def simulated(winners, ending=Ending.ENDING_RULES, **facts):
    result = MatchEnded(winners=winners, ending=ending)
    return SimulateMatchesResponse(match=MatchSummary(players=["Ada", "Bo"], result=result), **facts)


# The worked examples in Newcombe, "Two-sided confidence intervals for the single proportion" (1998).
@pytest.mark.parametrize(
    ("count", "of", "interval"),
    [(81, 263, (0.2553, 0.3662)), (15, 148, (0.0624, 0.1605)), (0, 20, (0, 0.1611)), (1, 29, (0.0061, 0.1718))],
)
def test_an_interval_is_wilsons(count, of, interval):
    assert Share(count, of).interval == pytest.approx(interval, abs=5e-5)


def test_neither_a_draw_nor_a_win_at_the_limit_is_won_by_the_book():
    second = {"first_mover": 2, "turns": 9}
    total = totals([simulated([1], **second), simulated([], **second), simulated([2], Ending.ENDING_CAP, **second)])
    assert [total.won_by_the_book, total.first_mover_wins, total.drawn, *total.wins_by_seat] == [Share(1, 3)] * 5


def test_a_server_that_reports_no_turns_gives_no_share_for_the_first_mover():
    assert totals([simulated([1])]).first_mover_wins is None
