import pytest

from match_api.rex.v1 import rex_pb2 as pb
from tests.domain.games.rex.table import (
    ATTACK,
    BITES,
    BLOCK,
    DECLINE,
    MISS,
    MISSES,
    A,
    B,
    C,
    D,
    Table,
    cast,
    monster,
    seat,
)
from tests.support.matches import of_kind


def test_rx8_spells_come_after_the_dice_and_before_the_damage():
    table = Table(hands={A: "Ward"})
    table.refused(A, cast("Ward", seat(A)), "RX8")
    table.fight(1, MISS, BITES)
    assert (table.asked, table.hp(A)) == ({A: "spell"}, (20,))
    table.do(A, cast("Ward", seat(A)))
    assert (table.asked, table.hp(A), table.hand(A)) == ({B: "turn"}, (17,), [])


def test_rx8_after_a_spell_each_other_seat_has_one_chance_in_the_round_s_order():
    table = Table(hands={A: "Bolt Bolt", B: "Bolt Bolt", D: "Bolt"})
    table.state.order = [A, D, C, B]
    table.fight(1, MISS, MISSES)
    table.do(A, cast("Bolt", monster(1)))
    assert (table.asked, table.state.monsters[1].hp) == ({D: "spell"}, 6)
    table.do(D, DECLINE)
    assert table.asked == {B: "spell"}
    table.do(B, cast("Bolt", seat(A)))
    assert (table.asked, table.hp(A)) == ({D: "turn"}, (17,))


@pytest.mark.parametrize("hand", ["", "Bolt"])
@pytest.mark.parametrize(("option", "asked"), [("after_active_spell", {B: "turn"}), ("always", {C: "spell"})])
def test_rx8_the_others_wait_for_a_spell_from_the_seat_in_turn(hand, option, asked):
    table = Table(hands={A: hand, C: "Bolt"}, interfere=option)
    table.fight(1, MISS, MISSES)
    if hand:
        table.do(A, DECLINE)
    assert table.asked == asked


def test_rx8_g4_a_seat_that_holds_only_a_curse_is_asked_like_any_other():
    table = Table(hands={A: "Hex"})
    table.fight(1, MISS, MISSES)
    assert (table.asked, table.legal(A)) == ({A: "spell"}, [DECLINE])
    table.refused(A, cast("Hex", monster(1)), "RX21")
    table.refused(A, pb.PlayCurse(card="Hex"), "RX21")
    table.refused(A, cast("Bolt", monster(1)), "RX8")


@pytest.mark.parametrize(
    ("spell", "target", "own", "theirs", "own_hp", "ogre_hp"),
    [
        ("Bolt", monster(1), BLOCK, MISSES, 18, 6),
        ("Salve", seat(A), MISS, BITES, 15, 9),
        ("Rage", seat(A), ATTACK, MISSES, 18, 2),
        ("Sap", monster(1), MISS, BITES, 17, 9),
        ("Ward", seat(A), BLOCK, BITES, 17, 9),
        ("Ward", monster(1), ATTACK, MISSES, 18, 7),
        ("Goad", seat(A), BLOCK, BITES, 13, 5),
        ("Trip", monster(1), MISS, BITES, 18, 9),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_rx8_rx23_what_each_effect_does(spell, target, own, theirs, own_hp, ogre_hp):
    table = Table(hands={A: spell}, hp={A: 18})
    table.fight(1, own, theirs)
    table.do(A, cast(spell, target))
    assert (*table.hp(A), table.state.monsters[1].hp) == (own_hp, ogre_hp)


def test_rx8_a_reroll_is_read_on_the_target_s_own_table():
    table = Table(hands={A: "Again"})
    table.fight(1, MISS, MISSES)
    table.do(A, cast("Again", monster(1)), monster_die=2)
    assert table.hp(A) == (15,)


def test_rx8_a_thief_takes_no_more_gold_than_there_is():
    table = Table(hands={B: "Filch"}, gold={A: 1}, interfere="always")
    table.fight(1, MISS, MISSES)
    table.do(B, cast("Filch", seat(A)))
    assert table.gold(A, B) == (0, 1)


def test_rx8_spells_reach_only_the_two_fighters_or_heal_their_caster():
    table = Table(hands={C: "Bolt Filch Rage Salve Sap"}, interfere="always")
    table.fight(1, MISS, MISSES)
    assert table.legal(C, pb.CastSpell) == [
        cast("Bolt", seat(A)),
        cast("Bolt", monster(1)),
        cast("Filch", seat(A)),
        cast("Salve", seat(C)),
        cast("Sap", monster(1)),
    ]
    table.refused(C, cast("Bolt", seat(B)), "RX8")


def test_rx9_rx10_an_instant_kill_earns_the_gold_and_the_monster_deals_no_damage():
    table = Table(hands={A: "Smite", C: "Bolt"})
    table.fight(1, MISS, BITES)
    table.refused(A, cast("Smite", seat(A)), "RX9")
    table.do(A, cast("Smite", monster(1)))
    assert (table.hp(A), table.gold(A), table.asked) == ((20,), (1,), {B: "turn"})


def test_rx9_an_instant_kill_on_another_s_monster_is_refused_while_one_s_own_lives():
    table = Table(hands={B: "Smite"}, interfere="always")
    table.fight(1, MISS, BITES)
    table.refused(B, cast("Smite", monster(1)), "RX9")


def test_rx9_a_seat_that_has_yet_to_draw_has_not_cleared():
    table = Table({A: "Ogre"}, hands={B: "Smite"}, interfere="always")
    table.state.cleared = []
    table.fight(1, MISS, BITES)
    table.refused(B, cast("Smite", monster(1)), "RX9")


def test_rx9_rx10_a_seat_that_has_cleared_may_steal_the_kill():
    table = Table({A: "Ogre Rat"}, hands={B: "Smite"}, interfere="always")
    table.fight(1, ATTACK, BITES)
    table.do(B, cast("Smite", monster(1)))
    assert (table.gold(A, B), table.hp(A)) == ((0, 1), (20,))


def test_rx9_an_instant_kill_has_no_target_in_pvp():
    table = Table(pvp=True, hands={A: "Smite"})
    table.duel(B, MISS, MISS)
    table.refused(A, cast("Smite", seat(B)), "RX9")


def test_rx10_a_damage_spell_that_kills_earns_the_gold():
    table = Table({A: "Rat Rat", C: "Ogre"}, hands={C: "Bolt"}, interfere="always")
    table.fight(1, ATTACK, BITES)
    table.do(C, cast("Bolt", monster(1)))
    assert table.gold(A, C) == (0, 1)


def test_rx21_a_seat_killed_by_a_spell_among_monsters_curses_the_caster_but_brings_no_auction():
    table = Table(hands={A: "Hex", C: "Bolt"}, hp={A: 3}, interfere="always")
    table.fight(1, ATTACK, MISSES)
    table.do(A, DECLINE)
    table.do(C, cast("Bolt", seat(A)))
    events = table.do(A, pb.PlayCurse(card="Hex"))
    assert (table.hp(C), table.asked, of_kind(events, pb.AuctionOpened)) == ((15,), {B: "turn"}, [])
