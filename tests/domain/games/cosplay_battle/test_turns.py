from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.pile import Pile
from tests.domain.games.cosplay_battle.cards import DICE, HEAL, LOSS, POWER, SHIELD, SWAP
from tests.domain.games.cosplay_battle.table import ABILITY, BASIC, END, SPECIAL, Table
from tests.support.matches import of_kind


def test_cb3_a_turn_starts_with_one_card_from_either_pile():
    table = Table()
    table.enemy.player_pile.add("Sprite")
    table.do(1, BASIC)
    assert table.legal(2) == [pb.DrawActionCard(), pb.DrawPlayerCard()]
    table.refused(2, BASIC, "CB3")
    table.do(2, pb.DrawActionCard())
    assert (table.enemy.hand.known, table.seen_by(1)) == ([POWER], [pb.CardsDrawn(seat=2, count=1)])
    table.refused(2, pb.DrawPlayerCard(), "CB3")


def test_cb3_the_hand_is_refilled_to_seven_at_the_end_of_the_turn_and_not_before():
    table = Table([HEAL] * 7)
    table.plays(HEAL, HEAL, HEAL)
    assert len(table.own.hand) == 4
    table.do(1, BASIC)
    assert table.own.hand.known == [HEAL] * 4 + [POWER] * 3


def test_cb3_a_hand_has_no_maximum():
    table = Table([HEAL] * 12)
    table.do(1, BASIC)
    assert (len(table.own.hand), table.asked) == (12, {2: "turn"})


def test_cb4_an_attack_ends_the_turn():
    table = Table([HEAL])
    table.do(1, BASIC)
    assert (table.hp(2)[0], table.asked, table.own.discards.known) == (70, {2: "turn"}, [])


def test_cb5_attached_cards_pay_and_stay():
    table = Table([POWER, "Battery"])
    table.attaches(POWER)
    table.refused(1, SPECIAL, "CB5")
    assert "Attach another 1 Power Attack" in table.game.objection(1, SPECIAL).message
    table.attaches("Battery")
    assert table.damage(SPECIAL) == 60
    table.passes()
    assert table.damage(SPECIAL) == 60


def test_cb5_a_cost_needs_the_kinds_that_it_names():
    table = Table([POWER, POWER, SHIELD, HEAL], own="Witch Knight Knight Knight")
    table.refused(1, BASIC, "CB5")
    table.attaches(POWER, POWER)
    table.refused(1, SPECIAL, "CB5")
    table.refused(1, ABILITY, "CB5")
    table.attaches(SHIELD, HEAL)
    assert table.legal(1)[:3] == [BASIC, SPECIAL, ABILITY]


def test_cb5_consumed_costs_are_discarded_and_the_rest_stay():
    table = Table(own="Witch Knight Knight Knight", attached=[POWER, POWER, SHIELD, HEAL], costs="consumed")
    table.do(1, ABILITY)
    assert table.own.discards.known == [HEAL]
    table.do(1, SPECIAL)
    assert (table.own.attached.known, table.own.discards.known) == ([POWER], [SHIELD, HEAL, POWER])


def test_cb5_a_card_is_attached_or_played_and_never_both():
    table = Table([POWER, SHIELD, SHIELD, DICE, "Tea"], own="Witch Knight Knight Knight", attached=[POWER])
    table.plays(SHIELD)
    table.refused(1, SPECIAL, "CB5")
    table.attaches(SHIELD)
    assert table.own.defense == 10
    for action in (pb.Play(card=SHIELD), pb.Play(card=POWER), pb.Attach(card=DICE), pb.Attach(card="Tea")):
        table.refused(1, action, "CB5")


def test_cb6_a_second_use_of_an_ability_is_refused_for_the_whole_round():
    table = Table()
    table.do(1, ABILITY)
    table.refused(1, ABILITY, "CB6")
    table.passes()
    assert table.hp(1)[0] == 120
    for slot in (4, 1):
        table.passes()
        table.do(1, pb.Switch(slot=slot))
    table.passes()
    table.refused(1, ABILITY, "CB6")


def test_cb6_each_copy_of_a_card_has_its_own_use():
    table = Table()
    table.do(1, ABILITY)
    table.passes()
    table.passes()
    table.do(1, pb.Switch(slot=4))
    table.passes()
    table.do(1, ABILITY)
    assert [slot.ability_used for slot in table.game.view().sides[0].team] == [True, False, False, True]


def test_cb7_hp_is_netted_at_the_end_of_the_turn_before_defeats_are_checked():
    table = Table(["Heatwave", HEAL]).set_hp(1, 10)
    table.plays("Heatwave")
    assert (table.hp(1)[0], table.own.active) == (10, 1)
    table.plays(HEAL)
    assert not of_kind(table.passes(), pb.CardDefeated)
    assert table.hp(1) == [10, 70, 110, 90]


def test_cb7_healing_has_no_ceiling_and_never_revives():
    table = Table(["Lunch", HEAL]).set_hp(1, 100, 0)
    table.plays("Lunch", HEAL)
    table.passes()
    assert table.hp(1) == [120, 0, 130, 110]


def test_cb8_g7_a_turn_with_no_attack_or_switch_costs_a_card_of_the_seats_choice():
    table = Table([HEAL, LOSS])
    table.refused(1, pb.Discard(card=HEAL), "CB8")
    assert table.default(1) == END
    table.do(1, END)
    assert table.legal(1) == [pb.Discard(card=HEAL), pb.Discard(card=LOSS)]
    table.refused(1, pb.Discard(card=POWER), "CB8")
    table.refused(1, BASIC, "CB8")
    table.do(1, pb.Discard(card=LOSS))
    assert (table.own.discards.known, len(table.own.hand), table.asked) == ([LOSS], 7, {2: "turn"})


def test_cb8_g4_a_seat_with_one_card_or_none_is_not_asked():
    for hand in ([HEAL], []):
        table = Table(hand)
        table.do(1, END)
        assert (table.own.discards.known, table.asked) == (hand, {2: "turn"})


def test_cb8_g2_a_played_card_cannot_be_drawn_again_before_the_turn_ends():
    table = Table(["Shopping"])
    table.own.deck = Pile()
    table.plays("Shopping")
    assert not table.own.hand
    assert not table.own.discards
    table.do(1, BASIC)
    assert table.own.hand.known == ["Shopping"]


def test_cb16_a_switch_is_the_whole_turn_and_discards_what_was_attached():
    table = Table([HEAL] * 7, attached=[POWER, LOSS])
    table.do(1, pb.Switch(slot=3))
    assert table.seen_by(2)[0] == pb.ActiveSwitched(seat=1, slot=3, card="Robot")
    assert (table.own.discards.known, len(table.own.attached), table.asked) == ([LOSS, POWER], 0, {2: "turn"})


def test_cb16_a_switch_after_attaching_playing_or_an_ability_is_refused():
    for action in (pb.Attach(card=HEAL), pb.Play(card=HEAL), pb.SwapAttack(card=SWAP, slot=2), ABILITY):
        table = Table([HEAL, SWAP])
        table.do(1, action)
        table.refused(1, pb.Switch(slot=2), "CB16")


def test_cb16_the_old_active_keeps_its_hp_stays_face_up_and_may_return():
    table = Table().set_hp(1, 40, 80, 0)
    for slot in (1, 3, 5):
        table.refused(1, pb.Switch(slot=slot), "CB16")
    table.do(1, pb.Switch(slot=2))
    table.passes()
    assert table.own.face_down() == [4]
    table.do(1, pb.Switch(slot=1))
    assert (table.own.active, table.hp(1)[0]) == (1, 40)


def test_cb17_a_promotion_is_at_once_and_leaves_the_next_turn_whole():
    table = Table().set_hp(2, 30)
    table.enemy.attached.add(SHIELD)
    table.do(1, BASIC)
    assert (table.asked, table.enemy.discards.known) == ({2: "promote"}, [SHIELD])
    table.refused(2, pb.ChooseActive(slot=1), "CB17")
    table.do(2, pb.ChooseActive(slot=3))
    assert (table.state.turn.number, table.asked, table.damage()) == (2, {2: "turn"}, 20)


def test_cb17_the_last_card_is_promoted_unasked():
    table = Table().set_hp(2, 30, 0, 120, 0)
    assert pb.ActiveEntered(seat=2, slot=3, card="Robot") in table.do(1, BASIC)
    assert table.asked == {2: "turn"}


def test_cb17_g6_when_both_actives_fall_neither_sees_the_others_choice_first():
    table = Table(["Heatwave"]).set_hp(1, 10).set_hp(2, 10)
    table.plays("Heatwave")
    table.passes()
    assert table.asked == {1: "promote", 2: "promote"}
    table.do(1, pb.ChooseActive(slot=2))
    assert table.seen_by(2) == [pb.ActiveChosen(seat=1)]
    table.do(2, pb.ChooseActive(slot=4))
    assert (table.own.active, table.enemy.active, table.asked) == (2, 4, {2: "turn"})


def test_cb18_a_drawn_player_card_replaces_a_face_down_one_which_goes_into_the_pile():
    table = Table().set_hp(1, 100, 60)
    table.draws_player("Robot")
    assert table.seen_by(2) == [pb.PlayerCardDrawn(seat=1)]
    table.refused(1, BASIC, "CB18")
    table.do(1, pb.Replace(slot=2))
    assert table.seen_by(2) == [pb.BenchReplaced(seat=1, slot=2)]
    assert (table.own.player_pile.known, table.hp(1)[1], table.own.face_down()) == (["Witch"], 100, [2, 3, 4])
    table.refused(1, pb.Replace(slot=3), "CB18")
    assert table.legal(1, pb.Switch)


def test_cb18_g7_replacing_a_face_up_or_defeated_card_or_leaving_no_hp_is_refused():
    table = Table().set_hp(1, 100, 0, 110)
    table.draws_player("Sprite")
    for slot in (1, 2, 3):
        table.refused(1, pb.Replace(slot=slot), "CB18")
    assert table.legal(1) == [pb.KeepBench(), pb.Replace(slot=4)]
    table.do(1, table.default(1))
    assert table.own.player_pile.known == ["Sprite"]


def test_cb18_g4_with_nothing_face_down_the_card_goes_straight_back():
    table = Table().set_hp(1, 100, 0, 0, 0)
    table.draws_player("Robot")
    assert (table.own.player_pile.known, table.asked) == (["Robot"], {1: "turn"})


def test_cb20_an_empty_action_deck_is_restocked_partway_through_a_draw():
    table = Table([HEAL] * 4)
    table.own.deck, table.own.discards = Pile([POWER]), Pile([LOSS] * 5)
    assert pb.DeckRestocked(seat=1) in table.do(1, BASIC)
    assert table.own.hand.known == [HEAL] * 4 + [LOSS] * 2 + [POWER]
    assert (len(table.own.deck), len(table.own.discards)) == (3, 0)


def test_cb20_an_empty_player_pile_stays_empty():
    table = Table().set_hp(2, 100, 0)
    table.enemy.deck, table.enemy.discards = Pile(), Pile([HEAL])
    table.do(1, BASIC)
    assert (table.asked, table.enemy.hand.known, len(table.enemy.player_pile)) == ({2: "turn"}, [HEAL], 0)
