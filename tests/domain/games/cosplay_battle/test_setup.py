import pytest

from match_api.cards.v1.deck_pb2 import Copies
from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.decks import spelled_out
from match_domain.engine.errors import MatchError
from match_domain.games.cosplay_battle import GAME
from tests.domain.games.cosplay_battle.cards import HEAL, POWER, TEST_CARDS, deck, player
from tests.domain.games.cosplay_battle.table import END
from tests.support.matches import of_kind
from tests.support.scenario import Scenario

FORTY = deck({"Knight": 2, "Witch": 1, "Robot": 1, "Sprite": 1, POWER: 20, HEAL: 15})


def begun(own=FORTY, enemy=FORTY, **dice):
    return Scenario("cosplay-battle", materials=TEST_CARDS).begin({1: own, 2: enemy}, **dice)


@pytest.mark.parametrize(
    ("cards", "complaint"),
    [
        ({"Knight": 4, POWER: 35}, "40 to 60 cards, not 39"),
        ({"Knight": 4, POWER: 57}, "40 to 60 cards, not 61"),
        ({"Knight": 3, POWER: 37}, "at least 4 Player Cards, not 3"),
        ({"Knigt": 4, POWER: 36}, "Did you mean 'Knight'"),
    ],
)
def test_cb1_a_deck_outside_the_limits_is_refused_with_the_count(cards, complaint):
    with pytest.raises(MatchError, match=complaint) as refusal:
        begun(deck(cards))
    assert refusal.value.rule == "CB1"


def test_cb1_there_is_no_sideboard():
    brought = deck({"Knight": 4, POWER: 36})
    brought.sideboard.append(Copies(card=HEAL, count=1))
    with pytest.raises(MatchError, match="no sideboard"):
        begun(brought)


def test_cb1_each_seat_plays_its_own_secret_deck_with_any_number_of_copies():
    match = begun(deck({"Knight": 4, POWER: 56}), deck({"Witch": 10, HEAL: 30}))
    assert [side.hand.known for side in match.state.sides.values()] == [[POWER] * 7, [HEAL] * 7]
    own, enemy = of_kind(match.seen_by(1), pb.DeckPresented)
    assert spelled_out(own.cards) == ["Knight"] * 4 + [POWER] * 56
    assert enemy == pb.DeckPresented(seat=2, player_cards=10, action_cards=30)


def test_cb1_a_seat_with_no_deck_gets_the_ready_deck_of_its_number_going_round():
    house = GAME.materials.house()
    ready = [tuple(spelled_out(one.cards)) for one in house.decks]
    assert [one.cards for one in Scenario("cosplay-battle").begin().state.deck_lists.values()] == ready
    del house.decks[1]
    assert Scenario("cosplay-battle", materials=house).begin().state.deck_lists[2].cards == ready[0]


def test_cb1_a_set_with_no_ready_deck_gives_a_default_that_can_pay_its_costs():
    cards = Scenario("cosplay-battle", materials=TEST_CARDS).begin().state.deck_lists[1].cards
    assert (len(cards), set(cards)) == (40, {card.name for card in TEST_CARDS.cards})
    assert cards.count(POWER) >= 2


def test_cb1_the_default_deck_of_a_set_of_player_cards_alone_repeats_the_first_eight():
    match = Scenario("cosplay-battle", materials=pb.CardSet(cards=map(player, "ABCDEFGHIJ"))).begin()
    assert match.state.deck_lists[1].cards == tuple(sorted("ABCDEFGH" * 5))


def test_cb1_cb3_a_deck_of_player_cards_alone_can_be_played():
    match = Scenario("cosplay-battle", materials=pb.CardSet(cards=[player("Solo")])).begin()
    match.do(1, pb.ChooseActive(slot=1))
    match.do(2, pb.ChooseActive(slot=1), coin=1)
    assert match.asked == {1: "replace"}
    match.do(1, pb.KeepBench())
    match.do(1, END)
    assert match.asked == {2: "replace"}


def test_cb2_forty_cards_with_five_players_leave_bench_4_pile_1_hand_7_deck_28():
    for side in begun().state.sides.values():
        assert [len(side.face_down()), len(side.player_pile), len(side.hand), len(side.deck)] == [4, 1, 7, 28]


def test_cb2_only_its_owner_sees_a_team():
    match = begun(player_card=["Witch", "Knight", "Sprite", "Robot"])
    assert of_kind(match.seen_by(1), pb.TeamDealt) == [
        pb.TeamDealt(seat=1, cards=["Witch", "Knight", "Sprite", "Robot"]),
        pb.TeamDealt(seat=2),
    ]


def test_cb2_g3_g6_both_choose_an_active_at_once_and_then_a_coin_is_tossed():
    match = begun(player_card=["Witch", "Knight", "Sprite", "Robot", "Robot", "Witch", "Knight", "Knight"])
    assert match.asked == {1: "active", 2: "active"}
    match.refused(2, pb.ChooseActive(slot=5), "CB2")
    match.refused(2, END, "CB2")
    match.do(2, pb.ChooseActive(slot=2))
    assert (match.seen_by(1), match.asked) == ([pb.ActiveChosen(seat=2)], {1: "active"})
    match.do(1, pb.ChooseActive(slot=4), coin=2)
    assert match.seen_by(0) == [
        pb.ActiveEntered(seat=1, slot=4, card="Robot"),
        pb.ActiveEntered(seat=2, slot=2, card="Witch"),
        pb.FirstPlayerDecided(seat=2, by_coin=True),
        pb.TurnBegan(seat=2, turn=1),
    ]
    assert (len(match.state.sides[1].team), match.state.sides[1].face_down()) == (4, [1, 2, 3])
