import pytest

from match_api.friends.v1 import friends_pb2 as pb
from match_api.v1.games_pb2 import Ending
from match_domain.engine.errors import MatchError
from tests.domain.games.friends.judge import deck_of
from tests.domain.games.friends.table import CONFIRM, PASS, Table, position, swap
from tests.support.matches import of_kind


def scored(*lines, **layout):
    table = position(*lines, **layout)
    table.pass_out()
    return table


def play_rounds(table, *rounds):
    """Each round is given as its lines. With no sideboards, the next one begins at once."""
    for lines in rounds:
        assert table.result is None
        table.arrange(*lines, hand="Two " * 8, sideboard="").pass_out()
    return table


def test_fr14_totals_of_7_and_4_give_3_and_0():
    table = position("Seven", "Four")
    totals = [pb.Total(seat=1, prestige=7), pb.Total(seat=2, prestige=4)]
    assert of_kind(table.pass_out(), pb.RoundScored) == [pb.RoundScored(totals=totals, leader=1, gain=3)]
    assert table.scores() == [3, 0]


@pytest.mark.parametrize("lines", [("Four", "Four"), ("Seven", "Extra", "Seven")])
def test_fr14_fr15_a_tie_gives_nothing_and_allows_no_swap(lines):
    table = scored(*lines, hand="Two Two Two")
    assert (any(table.scores()), table.state.round) == (False, 2)
    assert not of_kind(table.seen_by(0), pb.SwapsOffered)


def test_fr15_after_7_to_4_the_loser_may_swap_3_not_4_and_the_winner_none():
    table = scored("Seven", "Four", hand="Extra Extra Extra Extra")
    for entering in ("Two", "Three", "Jab"):
        assert table.asked == {2: "swap"}
        table.do(2, swap("Extra", entering))
    side = table.state.sides[2]
    assert (table.state.round, "swap" in table.asked.values()) == (2, False)
    assert sorted(deck_of(side)) == ["Extra", "Four", "Jab", "Three", "Two"]
    assert side.sideboard.known == ["Extra", "Extra", "Extra", "Four", "Seven"]


def test_fr15_a_swap_is_of_a_card_in_the_deck_for_another_in_the_sideboard():
    table = scored("Seven", "Four")
    table.do(2, swap("Extra", "Two"))
    for wrong in (swap("Extra", "Jab"), swap("Two", "Jab"), swap("Four", "Two"), swap("Four", "Four"), PASS):
        table.refused(2, wrong, "FR15")
    assert table.default(2) == CONFIRM


def test_fr15_the_sideboard_limits_the_swaps():
    assert of_kind(scored("Seven", "Four", sideboard="Two").seen_by(0), pb.SwapsOffered)[0].limit == 1
    assert scored("Seven", "Four", sideboard="", hand="Two Two").state.round == 2


def test_fr15_g6_swaps_are_made_when_the_last_seat_confirms_and_others_see_how_many():
    table = scored("Seven", "Four", "Four")
    assert table.asked == {2: "swap", 3: "swap"}
    table.do(2, swap("Four", "Jab"))
    assert table.seen_by(3) == [pb.SwapChosen(seat=2)]
    table.do(2, CONFIRM)
    assert (table.asked, sorted(deck_of(table.state.sides[2]))) == ({3: "swap"}, ["Extra", "Four"])
    table.do(3, CONFIRM, opener=["Seven", "Jab", "Four"])
    assert of_kind(table.seen_by(1), pb.CardsSwapped) == [
        pb.CardsSwapped(seat=2, count=1),
        pb.CardsSwapped(seat=3),
    ]


def test_fr16_the_most_lasting_prestige_wins_after_three_rounds_however_many_were_won():
    table = play_rounds(position("Extra", "Extra"), ("Extra", "Four"), ("Eight", "Four"), ("Four", "Seven"))
    assert (table.scores(), table.result.winners, table.result.ending) == ([20, 6], [1], Ending.ENDING_RULES)


def test_fr16_more_rounds_can_be_agreed_but_not_fewer():
    assert play_rounds(position("Extra", "Extra", rounds=5), *[("Four", "Seven")] * 5).result.winners == [2]
    with pytest.raises(MatchError, match="takes 3 to 20"):
        Table(rounds=2)


def test_fr16_a_tied_lead_brings_another_round():
    rounds = ("Seven", "Four"), ("Four", "Seven"), ("Four", "Four"), ("Extra", "Four")
    assert play_rounds(position("Extra", "Extra"), *rounds).result.winners == [2]


def test_fr16_after_three_extra_rounds_the_leaders_draw():
    rounds = ("Seven", "Four", "Four"), ("Four", "Four", "Seven"), *[("Four", "Four", "Four")] * 4
    result = play_rounds(position("Extra", "Extra", "Extra"), *rounds).result
    assert (result.drawn, result.ending, result.condition) == ([1, 3], Ending.ENDING_CAP, "round_limit")
