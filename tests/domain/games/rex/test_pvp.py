import pytest

from match_api.rex.v1 import rex_pb2 as pb
from match_api.v1.games_pb2 import Ending
from match_domain.games.rex.exchanges import attack_of, block_of
from match_domain.games.rex.pieces import WEAPON, Fighter
from tests.domain.games.rex.table import ATTACK, BLOCK, DECLINE, MISS, PASS, A, B, C, D, Table, cast, seat
from tests.support.matches import of_kind


def curse(name):
    return pb.PlayCurse(card=name)


def slain(hand, killer_hp=20, **plan):
    """A has just killed B, who holds `hand`."""
    table = Table(pvp=True, hands={B: hand}, hp={A: killer_hp, B: 4}, **plan)
    table.duel(B, ATTACK, MISS)
    return table


def cursed(name, killer_hp=20):
    """B has cursed A, and a new lap begins: C, D, A."""
    table = slain(name, killer_hp)
    table.do(B, curse(name), order_die=[1, 6, 5])
    return table


def misses(table, turns, **dice):
    """Turns in which both fighters miss. The dice are for what follows the last."""
    for left in reversed(range(turns)):
        table.duel(table.state.after(table.state.active)[0], MISS, MISS, **({} if left else dice))


def test_rx20_the_seat_in_turn_must_fight_another_seat():
    table = Table(pvp=True)
    table.refused(A, PASS, "RX20")
    table.refused(A, pb.Fight(opponent=seat(A)), "RX20")
    assert [fight.opponent.seat for fight in table.legal(A, pb.Fight)] == [B, C, D]


@pytest.mark.parametrize(
    ("own", "theirs", "hp"),
    [
        (ATTACK, MISS, (20, 16)),
        (ATTACK, BLOCK, (20, 18)),
        (ATTACK, ATTACK, (16, 16)),
        (BLOCK, ATTACK, (18, 20)),
        (MISS, ATTACK, (16, 20)),
        (BLOCK, BLOCK, (20, 20)),
    ],
)
def test_rx20_both_roll_on_the_player_s_table(own, theirs, hp):
    table = Table(pvp=True)
    table.duel(C, own, theirs)
    assert table.hp(A, C) == hp


def test_rx20_the_defender_may_answer_a_spell():
    table = Table(pvp=True, hands={A: "Rage", C: "Trip"})
    table.duel(C, ATTACK, MISS)
    table.do(A, cast("Rage", seat(A)))
    table.do(C, cast("Trip", seat(A)))
    assert table.hp(C) == (20,)


def test_rx20_the_order_is_rolled_again_after_each_lap():
    table = Table(pvp=True)
    misses(table, 4, order_die=[1, 5, 6, 2])
    assert (table.state.round, table.state.order, table.state.monsters) == (2, [C, B, A, D], {})


def test_rx20_rx22_a_death_starts_an_auction_and_then_a_new_order():
    table = Table(pvp=True, hp={A: 4}, gold={D: 1})
    events = table.duel(C, MISS, ATTACK, lot_count=1)
    assert of_kind(events, pb.AuctionDieRolled) == [pb.AuctionDieRolled(seat=C, roll=1)]
    table.do(D, PASS, order_die=[1, 2, 6])
    assert (table.state.order, table.asked) == ([D, C, B], {D: "turn"})


def test_rx21_a_curse_for_5_leaves_a_killer_with_3_hp_at_1():
    assert cursed("Hex", killer_hp=3).hp(A) == (1,)


def test_rx21_the_dead_play_any_of_their_curses_and_discard_the_rest():
    table = slain("Bolt Hex Hex Levy Rot", gold={A: 2, B: 7})
    table.state.mats[B].gear[WEAPON].upgrades.append("Gem")
    table.refused(B, curse("Bolt"), "RX21")
    table.refused(B, curse("Hush"), "RX21")
    for name in ("Hex", "Levy", "Hex"):
        table.do(B, curse(name))
    table.do(B, DECLINE)
    assert (table.hp(A), table.gold(A, B), table.hand(B), table.state.mats[A].curses) == (
        (10,),
        (0, 0),
        [],
        [],
    )
    assert table.state.auction_deck.used.known == ["Bolt", "Gem", "Hex", "Hex", "Levy", "Rot"]


def test_rx21_a_kill_earns_no_gold():
    assert slain("", gold={B: 7}).gold(A, B) == (0, 0)


def test_rx21_g4_a_dead_seat_without_a_curse_is_asked_like_any_other():
    table = slain("Bolt")
    assert (table.asked, table.legal(B)) == ({B: "curse"}, [DECLINE])


@pytest.mark.parametrize(("killer_hp", "by_turn"), [(20, [18, 16, 16]), (4, [2, 1, 1])])
def test_rx21_a_lasting_curse_bites_at_the_start_of_each_turn_and_never_kills(killer_hp, by_turn):
    table = cursed("Rot", killer_hp)
    assert table.hp(A) == (killer_hp,)
    for hp in by_turn:
        misses(table, 2)
        assert (table.state.active, table.hp(A)) == (A, (hp,))
        misses(table, 1, order_die=[1, 6, 5])


def test_rx21_rx23_a_weakened_killer_has_attack_1_until_its_next_turn_ends():
    table = cursed("Palsy")
    misses(table, 2)
    table.duel(C, ATTACK, MISS)
    assert (table.hp(C), attack_of(table.state, Fighter(A))) == ((19,), 4)


def test_rx21_corroded_armour_blocks_no_less_than_nothing():
    table = cursed("Rust")
    table.duel(A, ATTACK, BLOCK)
    assert (table.hp(A), block_of(table.state, A)) == ((16,), 0)


def test_rx21_a_silenced_seat_is_not_asked_for_spells():
    table = cursed("Hush")
    table.state.mats[A].hand.add("Bolt")
    misses(table, 3, order_die=[6, 1, 2])
    assert table.asked == {A: "turn"}
    misses(table, 1)
    assert table.asked == {A: "spell"}


def test_rx21_rx22_a_double_death_brings_no_curse_and_one_auction_by_the_next_living_seat():
    table = Table(pvp=True, hands={B: "Hex"}, hp={A: 4, B: 4}, gold={D: 1})
    events = table.duel(B, ATTACK, ATTACK, lot_count=2)
    assert of_kind(events, pb.AuctionDieRolled) == [pb.AuctionDieRolled(seat=C, roll=2)]
    assert table.asked == {D: "bid"}


def final_duel(own, theirs):
    table = Table(pvp=True, hands={B: "Hex"}, hp={A: 4, B: 4})
    table.state.living = [A, B]
    return table, table.rearranged().duel(B, own, theirs)


def test_rx22_rx23_the_last_death_ends_the_match_with_no_curse_or_auction():
    table, events = final_duel(ATTACK, MISS)
    assert (list(table.result.winners), table.result.ending) == ([A], Ending.ENDING_RULES)
    assert of_kind(events, pb.AuctionOpened) == []


def test_rx23_the_last_two_dying_together_draw():
    table, _ = final_duel(ATTACK, ATTACK)
    assert (list(table.result.drawn), table.result.condition) == ([A, B], "fell_together")


def test_rx23_g2_the_living_draw_at_the_turn_limit():
    table = Table(pvp=True, hp={C: 1}, max_turns=2)
    misses(table, 1)
    table.duel(C, ATTACK, MISS)
    assert (list(table.result.drawn), table.result.ending) == ([A, B, D], Ending.ENDING_CAP)
