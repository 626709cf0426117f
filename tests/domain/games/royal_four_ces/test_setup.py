import pytest

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.errors import MatchError
from match_domain.engine.playing_cards import PACK
from match_domain.games.royal_four_ces.board import board_problems, house_board
from match_domain.games.royal_four_ces.state import ROYALS
from tests.domain.games.royal_four_ces.judge import NARROW_BOARD
from tests.domain.games.royal_four_ces.table import HEARTS, SPADES, cards
from tests.support.playing_cards import card
from tests.support.scenario import Scenario


def hearts_against_spades(**plan):
    table = Scenario("royal-four-ces", **plan).begin(coin=1)
    table.do(1, pb.ChooseSuit(suit=HEARTS))
    table.do(2, pb.ChooseSuit(suit=SPADES))
    return table


def place_all(table, **dice):
    for seat in [1] * 12 + [2] * 11:
        table.do(seat, table.legal(seat)[0])
    return table.do(2, table.legal(2)[0], **dice)


def test_rf1_the_house_board_has_twelve_columns_six_gaps_and_a_side_each():
    board = Scenario("royal-four-ces").state.board
    assert board.marks == {1: [f"{c}2" for c in "abcdefghijkl"], 2: [f"{c}6" for c in "abcdefghijkl"]}
    assert {space: tuple(zone) for space, zone in board.zones.items()} == {
        "b1": (1, 1),
        "e1": (1, 2),
        "h1": (1, 3),
        "k1": (1, 4),
        "k7": (2, 1),
        "h7": (2, 2),
        "e7": (2, 3),
        "b7": (2, 4),
    }
    assert [c for c in "abcdefghijkl" if f"{c}4" not in board.rays] == list("adehil")


def test_rf1_another_board_is_played_as_drawn():
    table = hearts_against_spades(materials=NARROW_BOARD)
    place_all(table)
    assert {space for space, unit in table.state.grid.items() if unit.seat == 1} == {
        f"{column}{row}" for column in "abcdef" for row in (2, 3)
    }


@pytest.mark.parametrize(
    ("row", "drawn", "complaint"),
    [
        (1, "mmmmmmmmmmm.", "has 11 Symbol Marks and needs 12"),
        (6, ".1..2..3..3.", "zones 1, 2, 3 and 4 once each, and has 1, 2, 3, 3"),
        (3, "############", "cannot be reached"),
        (3, "#..##..##..", "Row 4 has 11 spaces, where the others have 12"),
        (3, "#..##x.##..#", "f4 is 'x'"),
        (3, "#..##m.##..#", "middle row"),
        (3, "." * 21, "rows of up to 20"),
    ],
)
def test_rf1_a_board_that_cannot_be_played_is_refused(row, drawn, complaint):
    board = house_board()
    board.rows[row] = drawn
    with pytest.raises(MatchError, match=complaint) as refusal:
        Scenario("royal-four-ces", materials=board)
    assert refusal.value.rule == "RF1"


def test_rf1_a_zone_behind_another_zone_is_out_of_reach():
    rows = ["1#####", "2.3.4.", "mmmmmm", "mmmmmm", "mmmmmm", "mmmmmm", "1.2.3.", ".....4"]
    (problem,) = board_problems(pb.Board(rows=rows))
    assert (problem.row, problem.column, problem.message[:13]) == (0, 0, "Zone 1 at a8 ")


def test_rf3_each_seat_has_a_pack_of_its_own_with_no_joker():
    same_eight = cards("Ac 2c 3c 4c 5c 6c 7c 8c")
    table = Scenario("royal-four-ces").begin(card=same_eight + same_eight)
    for side in table.state.sides.values():
        assert side.hand.known == same_eight
        assert sorted(side.hand.known + side.deck.known) == [one for one in PACK if one.rank < 10]


def test_rf4_setup_leaves_twelve_on_the_grid_four_in_hand_and_thirty_two_in_the_deck():
    table = hearts_against_spades()
    events = place_all(table, coin=1)
    waiting = table.state.sides[2]
    assert (len(waiting.hand), len(waiting.deck), list(waiting.markers.values())) == (4, 32, [1, 2, 3, 4])
    for seat in (1, 2):
        ranks = [unit.card.rank for unit in table.state.grid.values() if unit.seat == seat]
        assert (len(ranks), sum(rank in ROYALS for rank in ranks)) == (12, 4)
    assert [(type(event), event.seat) for event in events[1:4]] == [
        (pb.CardsDrawn, 1),
        (pb.CardsDrawn, 2),
        (pb.FirstPlayerDecided, 1),
    ]


def test_rf4_both_cannot_choose_hearts():
    table = Scenario("royal-four-ces").begin(coin=1)
    table.do(1, pb.ChooseSuit(suit=HEARTS))
    table.refused(2, pb.ChooseSuit(suit=HEARTS), "RF4")


def test_rf4_the_deck_and_hand_hold_the_royals_of_the_two_unchosen_suits_only():
    table = hearts_against_spades()
    place_all(table)
    side = table.state.sides[1]
    royals = sorted(one for one in side.deck.known + side.hand.known if one.rank in ROYALS)
    assert royals == cards("10c 10d Jc Jd Qc Qd Kc Kd")


@pytest.mark.parametrize("toss", [1, 2])
def test_rf5_g3_coins_decide_who_picks_a_suit_and_who_starts(toss):
    assert Scenario("royal-four-ces").begin(coin=toss).asked == {toss: "suit"}
    table = hearts_against_spades()
    place_all(table, coin=toss)
    assert table.asked == {toss: "turn"}


def test_rf5_g5_g6_both_place_at_once_face_down_and_space_by_space():
    table = hearts_against_spades()
    assert table.asked == {1: "place", 2: "place"}
    table.refused(1, pb.Place(card=card("Kh").shown, space="c2"), "RF5")
    table.refused(1, pb.Place(card=card("Ks").shown, space="a2"), "RF4")
    other_decision = table.match.decisions[2]
    table.do(1, pb.Place(card=card("Kh").shown, space="a2"))
    assert table.seen_by(2) == table.seen_by(0) == [pb.CardPlaced(seat=1, space="a2")]
    assert table.match.decisions[2] == other_decision


def test_g7_the_default_placement_is_drawn_at_random():
    table = hearts_against_spades()
    assert len({table.default(1).card.rank for _ in range(30)}) > 3


def test_rf6_the_first_turn_too_draws_a_card_and_then_rolls():
    table = hearts_against_spades()
    events = place_all(table, coin=2, field_die=4)
    assert [type(event) for event in events[-3:]] == [pb.TurnBegan, pb.CardsDrawn, pb.FieldDieRolled]
    assert (len(table.state.sides[2].hand), table.state.actions_left) == (5, 4)
