from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from tests.domain.games.cosplay_battle.cards import BREAK, DICE, HEAL, LOSS, POWER, SHIELD, SWAP
from tests.domain.games.cosplay_battle.table import ABILITY, BASIC, SPECIAL, Table
from tests.support.matches import of_kind


def shielded(count, hand=()):
    """Seat 1's turn, after seat 2 has played Defense Gains."""
    table = Table(enemy_hand=[SHIELD] * count)
    table.passes()
    table.plays(*[SHIELD] * count)
    table.passes()
    for card in hand:
        table.own.hand.add(card)
    return table.rearranged()


def test_cb9_a_health_gain_adds_10_to_the_active():
    table = Table([HEAL])
    table.plays(HEAL)
    table.passes()
    assert table.hp(1) == [110, 80, 120, 100]


def test_cb9_attack_30_against_one_defense_gain_does_20_and_the_next_does_30():
    table = shielded(1)
    assert table.damage() == 20
    table.passes()
    assert (table.damage(), table.hp(2)[0]) == (30, 50)


def test_cb9_defense_stacks_waits_for_an_attack_and_is_all_used_up():
    table = shielded(5)
    table.passes()
    table.passes()
    assert (table.enemy.defense, table.damage(), table.enemy.defense, table.hp(2)[0]) == (50, 0, 0, 100)


def test_cb9_defense_is_lost_on_a_switch():
    table = shielded(2)
    table.passes()
    table.do(2, pb.Switch(slot=2))
    assert table.damage() == 30


def test_cb9_defense_stops_nothing_but_attacks():
    table = shielded(3, ["Trip", DICE])
    table.plays("Trip")
    table.rolls(2)
    table.passes()
    assert (table.hp(2)[0], table.enemy.defense) == (70, 30)


def test_cb10_attack_30_against_one_defense_gain_with_a_defense_break_first_does_30():
    table = shielded(1, [BREAK])
    table.plays(BREAK)
    assert table.damage() == 30


def test_cb10_defense_does_not_go_below_0():
    table = shielded(2, [BREAK] * 3)
    assert [table.plays(BREAK)[-1].defense for _ in range(3)] == [10, 0, 0]
    assert table.damage() == 30


def test_cb11_attack_30_with_a_health_loss_does_40():
    table = Table([LOSS])
    table.plays(LOSS)
    assert (table.damage(), table.hp(2)[0]) == (40, 60)


def test_cb11_a_health_loss_alone_does_10_past_any_defense():
    table = shielded(2, [LOSS])
    table.plays(LOSS)
    table.passes()
    assert (table.hp(2)[0], table.enemy.defense) == (90, 20)


def test_cb11_in_an_attack_health_losses_meet_the_defense():
    table = shielded(4, [LOSS, LOSS])
    table.plays(LOSS, LOSS)
    assert (table.damage(), table.hp(2)[0]) == (10, 90)


def test_cb12_a_benched_cards_basic_attack_is_used_at_its_cost_for_this_turn():
    table = Table([SWAP, POWER])
    table.do(1, pb.SwapAttack(card=SWAP, slot=2))
    table.refused(1, BASIC, "CB5")
    table.attaches(POWER)
    assert table.damage() == 40
    table.passes()
    assert table.damage() == 30


def test_cb12_cb18_a_face_down_donor_is_revealed_and_counts_as_played():
    table = Table([SWAP])
    table.do(1, pb.SwapAttack(card=SWAP, slot=3))
    assert table.seen_by(2)[-1] == pb.AttackBorrowed(seat=1, slot=3, card="Robot")
    table.passes()
    table.passes()
    table.draws_player("Sprite")
    table.refused(1, pb.Replace(slot=3), "CB18")


def test_cb12_the_donor_must_be_living_and_benched_and_the_later_swap_stands():
    table = Table([SWAP, SWAP, HEAL]).set_hp(1, 100, 80, 120, 0)
    for card, slot in ((SWAP, 1), (SWAP, 4), (HEAL, 2)):
        table.refused(1, pb.SwapAttack(card=card, slot=slot), "CB12")
    table.refused(1, pb.Play(card=SWAP), "CB12")
    table.do(1, pb.SwapAttack(card=SWAP, slot=2))
    table.do(1, pb.SwapAttack(card=SWAP, slot=3))
    assert table.damage() == 20


def test_cb13_an_event_on_both_seats_lasts_until_its_owners_next_turn():
    table = Table(["Cheers"])
    table.plays("Cheers")
    assert [table.damage() for _ in range(3)] == [50, 50, 30]


def test_cb13_an_event_on_one_seat_follows_it_through_a_promotion():
    table = Table(["Nerves"]).set_hp(2, 30)
    table.plays("Nerves")
    assert table.damage() == 30
    table.do(2, pb.ChooseActive(slot=4))
    assert (table.damage(), table.hp(1)[0]) == (0, 100)


def test_cb13_blocks_hold_for_one_turn_even_against_a_6():
    table = Table(["Snag", "Hush", "Crowd"], [DICE])
    table.enemy.attached.add(POWER)
    table.enemy.attached.add(POWER)
    table.plays("Snag", "Hush", "Crowd")
    table.refused(1, ABILITY, "CB13")
    table.passes()
    table.refused(2, pb.Switch(slot=2), "CB13")
    table.refused(2, ABILITY, "CB13")
    table.rolls(6)
    table.refused(2, SPECIAL, "CB13")
    table.passes()
    table.passes()
    assert all(action in table.legal(2) for action in (SPECIAL, ABILITY, pb.Switch(slot=2)))


def test_cb13_events_heal_and_hurt_actives_and_teams():
    table = Table(["Tea", "Lunch", "Trip", "Heatwave", "Heatwave"])
    table.plays("Tea", "Lunch", "Trip", "Heatwave", "Heatwave")
    table.passes()
    assert (table.hp(1), table.hp(2)) == ([110, 70, 110, 90], [80, 60, 100, 80])


def test_cb13_events_change_defense_and_draw_cards():
    table = shielded(3, ["Padding", "Tear", "Shopping"])
    held = len(table.own.hand)
    table.plays("Padding", "Tear", "Shopping")
    assert (table.own.defense, table.enemy.defense, len(table.own.hand)) == (5, 10, held - 3 + 2)


def test_cb13_an_event_detaches_cards_at_random_as_far_as_there_are_any():
    table = Table(["Inspection"] * 3)
    for card in (POWER, HEAL, LOSS):
        table.enemy.attached.add(card)
    table.plays("Inspection", attached_card=[POWER, HEAL])
    assert (table.enemy.attached.known, table.enemy.discards.known) == ([LOSS], [HEAL, POWER])
    assert [list(table.plays("Inspection")[-1].cards) for _ in range(2)] == [[LOSS], []]


def test_cb6_cb13_an_ability_lasts_as_an_event_does():
    table = Table(own="Witch Knight Knight Knight", attached=[HEAL])
    table.do(1, ABILITY)
    table.passes()
    assert table.damage() == 10
    table.passes()
    assert table.damage() == 30


def test_cb14_a_1_heals_all_own_living_cards():
    table = Table([DICE]).set_hp(1, 100, 0)
    table.rolls(1)
    table.passes()
    assert (table.hp(1), table.hp(2)) == ([110, 0, 130, 110], [100, 80, 120, 100])


def test_cb14_a_2_hurts_all_living_opposing_cards_and_reveals_one_that_it_defeats():
    table = Table([DICE], enemy="Knight Witch Sprite Robot").set_hp(2, 100, 0)
    assert list(table.rolls(2)[-1].slots) == [1, 3, 4]
    table.passes()
    assert of_kind(table.seen_by(0), pb.CardDefeated) == [pb.CardDefeated(seat=2, slot=3, card="Sprite")]
    assert (table.hp(2), table.enemy.face_down(), table.asked) == ([90, 0, 0, 110], [4], {2: "turn"})


def test_cb19_others_see_only_how_much_a_face_down_cards_hp_has_changed():
    table, watcher = Table([DICE]), Table([DICE])
    for number in (2, 3, 4):
        watcher.enemy.team[number].card = None
    for step in (lambda: table.rolls(2), table.passes):
        step()
        for event in table.seen_by(1):
            watcher.game.apply(event)
    team = watcher.game.view().sides[1].team
    assert list(team) == [
        pb.Slot(card="Knight", face_up=True, hp=90, hp_change=-10),
        *[pb.Slot(hp_change=-10)] * 3,
    ]


def test_cb14_a_4_gives_10_defense():
    table = Table([DICE])
    table.rolls(4)
    table.passes()
    assert table.damage() == 20


def test_cb14_a_6_makes_the_special_attack_free_for_this_turn():
    table = Table([DICE], attached=[POWER], costs="consumed")
    table.rolls(6)
    assert (table.damage(SPECIAL), table.own.attached.known) == (60, [POWER])
    table.passes()
    table.refused(1, SPECIAL, "CB5")


def test_cb15_a_3_takes_the_rollers_defense_if_it_has_any():
    table = Table([SHIELD, "Padding", DICE, DICE])
    table.plays(SHIELD, "Padding")
    assert [table.rolls(3)[-1].defense for _ in range(2)] == [5, 0]
    table.passes()
    assert table.damage() == 30


def test_cb15_with_no_defense_each_3_adds_10_to_the_next_attack_only():
    table = Table([DICE, DICE])
    table.rolls(3)
    table.rolls(3)
    assert [table.damage() for _ in range(4)] == [30, 50, 30, 30]


def test_cb15_the_extra_damage_of_a_3_ends_with_a_switch():
    table = Table([DICE])
    table.rolls(3)
    table.passes()
    table.passes()
    table.do(1, pb.Switch(slot=2))
    assert table.damage() == 30


def test_cb15_after_a_5_the_only_attack_is_the_opposing_basic_one_free():
    table = Table([DICE, SWAP], enemy="Witch Knight Knight Knight", attached=[POWER] * 2, costs="consumed")
    table.rolls(5)
    table.do(1, pb.SwapAttack(card=SWAP, slot=3))
    table.refused(1, SPECIAL, "CB15")
    assert (table.damage(), len(table.own.attached)) == (40, 2)
    table.passes()
    assert table.damage() == 30


def test_cb15_of_5_and_6_the_later_stands():
    table = Table([DICE] * 4, enemy="Robot Knight Knight Knight")
    table.rolls(6)
    table.rolls(5)
    table.refused(1, SPECIAL, "CB15")
    table.rolls(6)
    table.rolls(4)
    assert (SPECIAL in table.legal(1), table.damage()) == (True, 30)
