import pytest

from match_api.cards.v1.deck_pb2 import Copies, Deck
from match_api.friends.v1 import friends_pb2 as pb
from match_domain.engine.decks import spelled_out
from match_domain.engine.errors import MatchError
from match_domain.games.friends.cards import house_set
from tests.domain.games.friends.judge import deck_of
from tests.domain.games.friends.table import DRAW, Table, at, deck, friend, opened, position
from tests.support.matches import join_cause, of_kind
from tests.support.scenario import Scenario


def decks_at(table):
    return [sorted(deck_of(side)) for side in table.state.sides.values()]


def test_fr1_a_seat_plays_the_deck_it_brings_and_the_others_get_ready_decks_in_order():
    ready = [spelled_out(one.cards) for one in house_set().decks]
    table = Scenario("friends", seats=4).begin({2: Deck(cards=[Copies(card="Snarky Wren", count=9)])})
    assert decks_at(table) == [ready[0], ["Snarky Wren"] * 9, ready[2], ready[3]]


def test_fr1_ready_decks_go_round():
    cards = house_set()
    del cards.decks[2:]
    first, second, third = decks_at(Scenario("friends", seats=3, materials=cards).begin())
    assert first == third != second


def test_fr1_without_ready_decks_each_seat_is_dealt_nine_and_nine():
    table = Table().begin()
    for side in table.state.sides.values():
        assert (len(deck_of(side)), len({*deck_of(side), *side.sideboard.known})) == (9, 18)
    lonely = Scenario("friends", materials=pb.CardSet(cards=[friend("Solo", cost=1)])).begin()
    assert decks_at(lonely) == [["Solo"] * 9] * 2


@pytest.mark.parametrize(
    ("brought", "complaint"),
    [
        (Deck(), "exactly 9 cards besides its sideboard, not 0"),
        (deck("Two " * 10), "exactly 9 cards besides its sideboard, not 10"),
        (deck("", "Two " * 10), "at most 9 cards, not 10"),
        (deck("Thre"), "Did you mean 'Three'"),
    ],
)
def test_fr1_a_wrong_deck_is_refused_at_the_join(brought, complaint):
    with pytest.raises(MatchError, match=complaint) as refusal:
        Table().play(join_cause(1, brought))
    assert refusal.value.rule == "FR1"


def test_fr1_with_more_seats_all_others_oppose_and_the_margin_is_over_the_runner_up():
    table = position("Slam Seven", "Four Extra", "Four Extra Extra")
    table.pass_out()
    assert (table.counters(2), table.counters(3)) == ([3, 0], [3, 0, 0])
    assert table.scores() == [8 - 2, 0, 0]


def test_fr2_a_deck_and_its_draws_are_told_to_their_owner_alone():
    table = Table().begin({1: deck("Two Seven Jab", "Slam"), 2: deck()}, opener=["Two", "Extra"], card=["Seven", "Jab"])
    assert table.state.sides[1].hand.known == ["Jab", "Seven"]
    for viewer in (0, 1, 2):
        sent = "".join(map(str, table.seen_by(viewer)))
        assert [name in sent for name in ("Two", "Seven", "Jab", "Slam")] == [True, *[viewer == 1] * 3]


def test_fr2_fr3_openers_of_cost_2_and_3_leave_stacks_of_6_and_5_and_the_first_starts():
    table = opened("Two", "Three")
    assert (table.stacks(), table.hands(), table.asked) == ([6, 5], [2, 3], {1: "turn"})
    assert opened("Three", "Two").asked == {2: "turn"}


@pytest.mark.parametrize("winner", [1, 3])
def test_fr3_a_coin_decides_among_the_largest_stacks(winner):
    table = opened("Two", "Three", "Two", coin=winner)
    assert table.asked == {winner: "turn"}
    assert table.game.chance.draws[-1][:2] == ("coin", 2)


def test_fr3_all_openers_are_up_before_each_acts_and_is_paid_for():
    table = opened("Rival", "Spender")
    story = of_kind(table.seen_by(0), pb.FriendPlayed | pb.EffectListed | pb.CardsDrawn)
    assert story == [
        pb.FriendPlayed(seat=1, card="Rival", opener=True),
        pb.FriendPlayed(seat=2, card="Spender", opener=True),
        pb.EffectListed(effect=pb.LastingEffect(source=at(1, 1), chosen=at(2, 1))),
        pb.CardsDrawn(seat=1, count=1, reason=pb.DRAW_REASON_COST),
        pb.CardsDrawn(seat=2, count=1, reason=pb.DRAW_REASON_EFFECT),
        pb.CardsDrawn(seat=2, count=2, reason=pb.DRAW_REASON_COST),
    ]


def test_fr3_a_seat_is_asked_when_its_opener_has_several_friends_to_choose_from():
    table = opened("Three", "Rival", "Two")
    assert (table.asked, table.stacks()) == ({2: "choose"}, [5, 8, 8])
    table.refused(2, DRAW, "FR3")
    table.refused(2, pb.ChooseFriend(chosen=at(2, 1)), "FR10")
    table.do(2, pb.ChooseFriend(chosen=at(3, 1)))
    assert (table.line(1, "prestige"), table.line(3, "prestige"), table.stacks()) == ([1], [0], [5, 7, 6])


def test_fr3_an_opener_whose_stack_was_run_down_is_paid_with_what_is_left():
    table = opened("Hustler", "Eight")
    assert (table.stacks()[1], table.hands()[1], table.line(2, "prestige")) == (0, 8, [20])
