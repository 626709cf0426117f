"""What version 2 changes in a turn, and when a seat runs out."""

import pytest

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.pile import Pile
from tests.domain.games.cosplay_battle.cards import DICE, HEAL, LOSS, POWER, SHIELD, SWAP, TEST_CARDS, deck
from tests.domain.games.cosplay_battle.table import ABILITY, BASIC, END, SPECIAL, Table, second
from tests.support.matches import of_kind
from tests.support.scenario import Scenario

WITCH = "Witch Knight Robot Knight"


def test_cb4_nobody_attacks_in_the_first_turn_and_the_second_is_open():
    table = second(turn=1, attached=[POWER, POWER])
    assert table.legal(1, pb.BasicAttack | pb.SpecialAttack) == []
    table.refused(1, BASIC, "CB4")
    table.refused(1, SPECIAL, "CB4")
    table.passes()
    assert table.damage() == 30


def test_cb4_cb8_the_first_turn_allows_all_else_and_costs_a_card():
    table = second([POWER, HEAL, "Trip", SHIELD, SHIELD], turn=1)
    assert len(table.legal(1, pb.Switch)) == 3
    table.attaches(POWER)
    table.plays(HEAL, "Trip")
    table.do(1, ABILITY)
    assert of_kind(table.passes(), pb.CardDiscarded) == [pb.CardDiscarded(seat=1, card=SHIELD)]
    assert (table.hp(1)[0], table.hp(2)[0]) == (130, 80)


def test_cb4_cb14_a_6_opens_no_attack_in_the_first_turn():
    table = second([DICE], turn=1)
    table.rolls(6)
    table.refused(1, SPECIAL, "CB4")


def test_cb4_cb23_every_round_opens_with_no_attack():
    table = second(best_of=3).set_hp(2, 30, 0, 0, 0)
    table.do(1, BASIC, player_card=["Knight", "Knight", "Witch", "Robot"] * 2)
    table.do(1, pb.ChooseActive(slot=1))
    table.do(2, pb.ChooseActive(slot=1))
    table.do(2, pb.DrawActionCard())
    table.refused(2, BASIC, "CB4")


def test_cb11_health_loss_adds_to_an_attack():
    table = second([LOSS, LOSS])
    table.plays(LOSS, LOSS)
    assert (table.damage(), table.hp(2)[0]) == (50, 50)


def test_cb11_it_does_nothing_for_a_seat_that_could_have_attacked_and_is_not_kept():
    table = second([LOSS])
    table.plays(LOSS)
    assert not of_kind(table.passes(), pb.HealthLossDealt)
    assert (table.hp(2)[0], table.own.discards.known) == (100, [LOSS])
    assert table.damage() == 30
    assert table.damage() == 30


def test_cb11_it_works_alone_and_past_defense_when_no_attack_is_paid_for():
    table = second([LOSS, LOSS], own=WITCH)
    table.enemy.defense = 30
    table.plays(LOSS, LOSS)
    table.passes()
    assert (table.hp(2)[0], table.enemy.defense) == (80, 30)


@pytest.mark.parametrize(("attach", "hp"), [([], 90), ([POWER], 100)])
def test_cb11_the_cards_attached_at_the_turns_end_decide_and_not_those_in_hand(attach, hp):
    table = second([LOSS, POWER, POWER, POWER], own=WITCH)
    table.plays(LOSS)
    table.attaches(*attach)
    table.passes()
    assert table.hp(2)[0] == hp


def test_cb4_cb11_it_works_alone_in_the_first_turn():
    table = second([LOSS], turn=1)
    table.plays(LOSS)
    table.passes()
    assert table.hp(2)[0] == 90


@pytest.mark.parametrize(("own", "hp"), [("Knight Witch Robot Knight", 90), (WITCH, 100)])
def test_cb11_cb12_a_borrowed_attack_is_the_one_that_counts(own, hp):
    table = second([LOSS, SWAP], own=own)
    table.plays(LOSS)
    table.do(1, pb.SwapAttack(card=SWAP, slot=2))
    table.passes()
    assert table.hp(2)[0] == hp


@pytest.mark.parametrize(("blocked", "hp"), [(False, 100), (True, 90)])
def test_cb11_cb14_a_free_special_attack_can_be_made_unless_it_is_blocked(blocked, hp):
    table = second([LOSS, DICE], ["Snag"], own=WITCH)
    table.do(1, pb.Switch(slot=2))
    if blocked:
        table.plays("Snag")
    table.passes()
    table.own.active = 1
    table.rearranged().rolls(6)
    table.plays(LOSS)
    table.passes()
    assert table.hp(2)[0] == hp


def test_cb13_a_turn_has_one_event_and_one_dice_roll_and_any_number_of_plain_cards():
    table = second(["Trip", "Trip", "Tea", DICE, DICE, HEAL, HEAL, HEAL])
    table.plays("Trip", HEAL, HEAL)
    table.refused(1, pb.Play(card="Trip"), "CB13")
    table.refused(1, pb.Play(card="Tea"), "CB13")
    table.rolls(4)
    table.refused(1, pb.Play(card=DICE), "CB13")
    assert table.legal(1, pb.Play) == [pb.Play(card=HEAL)]


def test_cb13_an_ability_is_no_event_and_each_turn_has_its_own_one():
    table = second(["Trip", "Trip"], ["Trip"])
    table.do(1, ABILITY)
    for _ in range(3):
        table.plays("Trip")
        table.damage()
    assert (table.hp(1)[0], table.hp(2)[0]) == (70, 0)


def test_cb13_an_event_that_another_has_drawn_must_wait():
    table = second(["Shopping"])
    table.own.deck = Pile(["Trip"] * 9)
    table.plays("Shopping")
    table.refused(1, pb.Play(card="Trip"), "CB13")


def test_cb13_plays_free_lifts_both_limits():
    table = second(["Trip", "Trip", DICE, DICE], plays="free")
    table.plays("Trip", "Trip")
    table.rolls(2)
    table.rolls(2)
    table.passes()
    assert table.hp(2) == [40, 60, 100, 80]


def test_cb15_after_a_5_the_seat_may_play_on_but_has_to_make_that_attack():
    table = second([DICE, LOSS], enemy=WITCH, attached=[POWER, POWER])
    table.rolls(5)
    table.refused(1, END, "CB15")
    table.refused(1, SPECIAL, "CB15")
    table.refused(1, pb.Switch(slot=2), "CB16")
    table.plays(LOSS)
    assert table.damage() == 50
    assert END in table.legal(2)


def test_cb15_g7_a_timeout_after_a_5_makes_the_attack():
    table = second([DICE, HEAL, POWER, SHIELD])
    assert table.default(1) == END
    table.rolls(5)
    assert (table.default(1), table.game.chance.draws) == (BASIC, [])


def test_cb4_cb15_a_5_in_the_first_turn_forces_nothing():
    table = second([DICE], turn=1)
    table.rolls(5)
    table.refused(1, BASIC, "CB4")
    assert table.default(1) == END
    assert not of_kind(table.passes(), pb.AttackMade)


@pytest.mark.parametrize(("faces", "forced"), [((5, 6), False), ((6, 5), True), ((5, 1), True)])
def test_cb15_with_free_plays_the_later_of_a_5_and_a_6_stands(faces, forced):
    table = second([DICE, DICE], plays="free")
    for face in faces:
        table.rolls(face)
    assert (END not in table.legal(1), SPECIAL not in table.legal(1)) == (forced, forced)


def test_cb22_a_seat_with_no_action_card_has_run_out_whatever_its_player_pile_holds():
    table = second(turn=6)
    table.enemy.deck, table.enemy.player_pile = Pile(), Pile(["Robot"])
    events = table.do(1, BASIC)
    assert pb.CardsRanOut(seat=2) in events
    assert list(of_kind(events, pb.RoundEnded)[0].living_hp) == [400, 370]
    assert (list(table.result.winners), table.result.condition) == ([1], "ran_out")


@pytest.mark.parametrize("pile", ["hand", "deck", "discards"])
def test_cb22_one_action_card_to_play_draw_or_recycle_keeps_a_seat_in(pile):
    table = second(turn=6)
    table.enemy.deck = Pile()
    getattr(table.enemy, pile).add(POWER)
    table.do(1, BASIC)
    assert table.asked == {2: "turn"}


def test_cb22_attached_cards_do_not_keep_a_seat_in_until_a_defeat_discards_them():
    for hp, over in ((100, True), (30, False)):
        table = second(turn=6).set_hp(2, hp, 80, 0, 0)
        table.enemy.deck, table.enemy.attached = Pile(), Pile([POWER])
        table.do(1, BASIC)
        assert (table.result is not None) == over


@pytest.mark.parametrize(("first", "last_turn"), [(1, 7), (2, 8)])
def test_cb22_a_deck_of_player_cards_alone_runs_out_only_after_three_turns_each(first, last_turn):
    decks = {1: deck({"Robot": 40}), 2: deck({"Knight": 4, POWER: 36})}
    match = Scenario("cosplay-battle", materials=TEST_CARDS, rules_version=2).begin(decks)
    match.do(1, pb.ChooseActive(slot=1))
    match.do(2, pb.ChooseActive(slot=1), coin=first)
    while match.result is None:
        (seat,) = match.asked
        match.do(seat, match.default(seat))
    assert (match.state.turn.number, match.result.condition) == (last_turn, "ran_out")


def test_cb22_until_then_a_seat_with_no_card_at_all_plays_without_a_draw():
    table = second(turn=5)
    table.enemy.deck = Pile()
    assert pb.DrawSkipped(seat=2) in table.do(1, BASIC)
    assert table.damage() == 30


def test_version_1_has_none_of_these_limits():
    table = Table(["Trip", "Trip", DICE, DICE, LOSS])
    table.plays("Trip", "Trip", LOSS)
    table.rolls(4)
    table.rolls(5)
    assert BASIC in table.legal(1)
    table.passes()
    assert table.hp(2)[0] == 50
