from collections import Counter
from itertools import product

import pytest

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.engine.pile import Pile
from match_domain.games.rex.state import Phase
from tests.domain.games.rex.table import ATTACK, BITES, BLOCK, MISS, MISSES, PASS, A, B, C, D, Table, monster, seat
from tests.support.matches import of_kind


def test_rx5_a_turn_is_one_exchange_and_wounds_stay():
    table = Table()
    table.fight(1, ATTACK, MISSES)
    assert table.asked == {B: "turn"}
    table.idle(3)
    table.fight(1, ATTACK, MISSES)
    assert table.state.monsters[1].hp == 1


def test_rx5_rx11_rx19_a_seat_with_monsters_must_fight_one_of_them():
    table = Table()
    table.refused(A, PASS, "RX5")
    table.refused(A, pb.Fight(opponent=monster(9)), "RX5")
    table.refused(A, pb.Fight(opponent=monster(2)), "RX11")
    table.refused(A, pb.Fight(opponent=seat(B)), "RX19")


def test_rx6_all_36_pairs_of_dice_make_six_outcomes_of_six_pairs():
    outcomes = Counter()
    for own, theirs in product(range(1, 7), repeat=2):
        rolled = Table().fight(1, own, theirs)[0]
        assert rolled.attacker.stance == (pb.STANCE_MISS, pb.STANCE_BLOCK, pb.STANCE_ATTACK)[(own - 1) // 2]
        assert rolled.defender.stance == (pb.STANCE_ATTACK if theirs <= 3 else pb.STANCE_MISS)
        outcomes[rolled.attacker.stance, rolled.defender.stance] += 1
    assert list(outcomes.values()) == [6] * 6


@pytest.mark.parametrize(
    ("own", "theirs", "own_hp", "ogre_hp"),
    [
        (MISS, MISSES, 20, 9),
        (MISS, BITES, 15, 9),
        (BLOCK, MISSES, 20, 9),
        (BLOCK, BITES, 17, 9),
        (ATTACK, MISSES, 20, 5),
        (ATTACK, BITES, 15, 5),
    ],
)
def test_rx7_armour_counts_only_on_a_block(own, theirs, own_hp, ogre_hp):
    table = Table()
    table.fight(1, own, theirs)
    assert (*table.hp(A), table.state.monsters[1].hp) == (own_hp, ogre_hp)


def test_rx7_a_block_above_the_attack_heals_nothing():
    table = Table({A: "Rat"}, hp={A: 10})
    table.fight(1, BLOCK, BITES)
    assert table.hp(A) == (10,)


def test_rx7_rx10_a_dying_monster_still_hits_and_is_worth_one_gold():
    table = Table({A: "Rat Rat"})
    table.fight(1, ATTACK, BITES)
    assert (table.hp(A), table.gold(A), list(table.state.monsters)) == ((19,), (1,), [2])


def test_rx10_rx11_an_invader_that_kills_takes_the_gold_and_the_blow():
    table = Table({B: "Rat Ogre"})
    table.fight(1, ATTACK, BITES)
    assert (table.gold(A, B), table.hp(A, B)) == ((1, 0), (19, 20))


def test_rx11_a_seat_passes_or_invades_from_the_turn_after_clearing():
    table = Table({A: "Rat", B: "Ogre", C: "Ogre", D: "Ogre"})
    table.fight(1, ATTACK, MISSES)
    assert table.asked == {B: "turn"}
    table.idle(3)
    assert [fight.opponent.monster for fight in table.legal(A, pb.Fight)] == [2, 3, 4]
    table.do(A, PASS)
    assert table.asked == {B: "turn"}


def test_rx11_a_seat_whose_last_monster_an_invader_kills_has_cleared_too():
    table = Table({B: "Rat", C: "Ogre"})
    table.fight(1, ATTACK, MISSES)
    assert table.legal(B, (pb.PassUp, pb.Fight)) == [PASS, pb.Fight(opponent=monster(2))]


def test_rx12_an_empty_monster_deck_is_restocked_in_the_middle_of_a_draw():
    table = Table({A: "Ogre"})
    table.state.cleared.remove(B)
    table.state.monster_deck.cards, table.state.monster_deck.used = Pile(["Ogre"]), Pile(["Rat"] * 3)
    table.fight(1, MISS, MISSES, monster_count=3)
    assert [table.state.monsters[number].card for number in (2, 3, 4)] == ["Ogre", "Rat", "Rat"]
    assert table.state.monster_deck.cards.known == ["Rat"]


def test_rx12_a_seat_killed_by_a_monster_leaves_with_its_monsters_and_no_curse_or_auction():
    table = Table({A: "Ogre Rat", B: "Ogre"}, hp={A: 5}, gold={A: 3})
    table.state.mats[A].hand.add("Hex")
    table.fight(1, MISS, BITES)
    table.do(A, pb.Decline())
    assert (table.asked, table.state.living, list(table.state.monsters)) == ({B: "turn"}, [B, C, D], [3])
    assert (table.hand(A), table.gold(A), table.state.auction_deck.used.known) == ([], (0,), ["Hex"])


@pytest.mark.parametrize(("option", "hp"), [("none", 7), ("full", 20)])
def test_rx12_healing_between_rounds_is_an_option(option, hp):
    table = Table({A: "Rat"}, hp={C: 7}, heal_between_rounds=option)
    table.fight(1, ATTACK, MISSES, lot_count=1)
    table.do(A, PASS)
    assert (table.state.round, table.hp(C)) == (2, (hp,))


def test_rx12_nobody_heals_between_laps_of_pvp():
    table = Table(pvp=True, hp={C: 7}, heal_between_rounds="full")
    table.idle(4)
    assert (table.state.round, table.hp(C)) == (2, (7,))


def test_rx14_the_first_to_clear_rolls_for_lots_once_all_monsters_are_dead():
    table = Table({A: "Rat", B: "Rat", D: "Rat"})
    table.fight(1, ATTACK, MISSES)
    table.fight(2, ATTACK, MISSES)
    assert table.state.phase is Phase.TURN
    events = table.fight(3, ATTACK, MISSES, lot_count=3)
    assert of_kind(events, pb.AuctionDieRolled) == [pb.AuctionDieRolled(seat=C, roll=3)]
    assert len(of_kind(events, pb.LotsDrawn)[0].cards) == 3


def test_rx14_a_round_goes_on_while_a_seat_has_yet_to_draw():
    table = Table({A: "Rat"})
    table.state.cleared = []
    table.fight(1, ATTACK, MISSES, monster_count=1)
    assert table.asked == {B: "turn"}


def test_rx14_if_the_first_to_clear_is_dead_the_second_rolls():
    table = Table({B: "Ogre"}, hp={A: 1})
    table.fight(1, MISS, BITES)
    table.state.monsters[1].hp = 1
    assert of_kind(table.fight(1, ATTACK, MISSES), pb.AuctionDieRolled)[0].seat == C


def test_rx23_the_last_seat_standing_wins_among_monsters_too():
    table = Table(hp={A: 1, B: 1, C: 1})
    for number in (1, 2, 3):
        table.fight(number, MISS, BITES)
    assert (list(table.result.winners), table.result.condition) == ([D], "last_standing")


def test_g7_the_default_is_to_pass_or_else_to_fight_and_never_to_trade():
    assert Table({B: "Rat"}).default(A) == PASS
    table = Table({A: "Rat Rat"})
    assert {table.default(A).opponent.monster for _ in range(30)} == {1, 2}
