"""The words that teach the game: offers, what a decision is about, and the story's reasons."""

import pytest

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.pile import Pile
from match_domain.games import scene_class
from tests.domain.games.cosplay_battle.cards import BREAK, DICE, HEAL, LOSS, POWER, SHIELD
from tests.domain.games.cosplay_battle.table import ABILITY, BASIC, END, SPECIAL, Table, second

WITCH = "Witch Knight Robot Knight"


def scene_of(table):
    return scene_class("cosplay-battle")(table.state, table.match.players)


def offered(table, action):
    assert action in table.legal(1)
    return ": ".join(scene_of(table).offer(1, action))


def story(table, action, **dice):
    """Seat 1's action as it is told, with each event's reason."""
    lines, scene, apply = [], scene_of(table), table.game.apply

    def tell_and_apply(event):
        if table.match.spec.owns(event):
            lines.append(scene.tell(event).with_reason)
        apply(event)

    table.game.apply = tell_and_apply
    table.do(1, action, **dice)
    del table.game.apply
    return " ".join(lines)


def test_the_die_is_offered_with_what_each_of_its_six_faces_then_does():
    def rolled(face):
        table = second([DICE], enemy=WITCH)
        table.rolls(face)
        assert [draw.bound for draw in table.game.chance.draws] == [6]
        return table

    def marked(side):
        return {slot.hp_marked for slot in side.team.values()}

    assert offered(second([DICE], enemy=WITCH), pb.Play(card=DICE)).split("1 in 6 each: ")[1].split("; ") == [
        f"your team {marked(rolled(1).own).pop():+} HP",
        f"theirs {marked(rolled(2).enemy).pop():+} HP",
        f"next hit on you {rolled(3).own.exposure:+}",
        f"{rolled(4).own.defense:+} defense",
        f"must copy their basic attack ({rolled(5).damage()})",
        "free special attack" * (SPECIAL in rolled(6).legal(1)),
    ]


def test_the_dies_offer_follows_the_table_and_the_version():
    table = second([DICE], turn=1)
    table.own.defense = 20
    assert offered(table, pb.Play(card=DICE)).endswith("-10 defense; +10 defense; nothing; nothing")
    assert "can only copy" in offered(Table([DICE]), pb.Play(card=DICE))


def test_an_attack_is_offered_with_the_hp_that_it_leaves():
    table = second(["Trip", LOSS], enemy=WITCH, attached=[POWER, POWER], costs="consumed")
    table.plays("Trip", LOSS)
    assert offered(table, SPECIAL).endswith("70 damage (60 + 10 Health Loss), defeats Witch; uses up 2 Power Attack")
    words = offered(table, BASIC)
    table.do(1, BASIC)
    assert words.endswith(f"leaves Witch {table.hp(2)[0]} HP")


def test_an_attachment_is_offered_with_what_it_pays_for():
    table = second([POWER, BREAK, HEAL], own=WITCH, costs="consumed")
    assert offered(table, pb.Attach(card=POWER)).endswith(
        "pays for Witch's Jab; Witch's Finale will still need 1 Defense Gain"
    )
    assert offered(table, pb.Attach(card=BREAK)).endswith("Witch has no need of it")
    assert "does nothing" in offered(table, pb.Play(card=BREAK))
    table.attaches(HEAL)
    assert offered(table, ABILITY).endswith("uses up 1 Health Gain")


def test_a_switch_is_offered_with_all_that_it_costs():
    table = second(attached=[POWER, POWER])
    table.own.defense = 10
    assert "costs the turn, 2 attached cards and 10 defense" in offered(table, pb.Switch(slot=2))


@pytest.mark.parametrize(
    ("table", "words", "told"),
    [
        (second, "is wasted", "Health Loss does nothing. It works on its own only when no attack can be made"),
        (lambda hand: second(hand, own=WITCH), "takes 10 HP", "on its own, as no attack could be made."),
        (Table, "takes 10 HP", "on its own, as the turn had no attack."),
    ],
)
def test_ending_the_turn_says_what_becomes_of_a_health_loss_and_so_does_the_story(table, words, told):
    table = table([LOSS])
    table.plays(LOSS)
    assert offered(table, END).endswith(words)
    assert told in story(table, END)
    assert (table.hp(2)[0] == 100) == (words == "is wasted")


def test_a_turn_keeps_both_actives_in_view_and_says_what_stands_in_the_way():
    table = second([DICE, HEAL], own=WITCH)
    assert scene_of(table).situation(1) == "Witch (80 HP) faces Knight (100 HP). To attack, attach 1 Power Attack."
    table.plays(HEAL)
    table.rolls(5)
    assert scene_of(table).situation(1) == "Witch (80 HP, +10 due) faces Knight (100 HP). After a 5 you must attack."
    assert scene_of(second(turn=1)).situation(1).endswith("No attack in turn 1.")
    assert scene_of(second(attached=[POWER])).situation(1).endswith("special attack (60), attach 1 Power Attack.")


def test_a_barred_special_attack_is_put_down_to_the_card_that_bars_it():
    table = second(["Snag"])
    table.plays("Snag")
    table.do(1, BASIC)
    assert scene_of(table).situation(2).endswith("Snag bars your special attack.")


def test_a_promotion_names_the_card_to_face():
    table = second(own="Robot Knight Witch Knight").set_hp(2, 20)
    table.do(1, BASIC)
    assert scene_of(table).situation(2) == "It will face Robot (120 HP)."


def test_a_seat_that_can_only_end_its_turn_is_told_why():
    table = second(["Trip", "Trip"], own=WITCH)
    table.plays("Trip")
    assert table.legal(1) == [END]
    assert scene_of(table).why_no_choice(1).startswith("You have no card that can be used, no attack is open and paid")


def test_a_seat_that_can_only_keep_its_bench_is_told_why():
    table = second().set_hp(1, 100, 70, 110, 90)
    table.draws_player("Sprite")
    assert table.legal(1) == [pb.KeepBench()]
    assert "the new card would have none" in scene_of(table).why_no_choice(1)


@pytest.mark.parametrize(
    ("turn", "face", "reason"),
    [(3, 5, "Amber has to make it."), (1, 5, "nobody attacks in the first turn."), (1, 6, "That does nothing")],
)
def test_the_story_says_what_a_5_or_a_6_means_in_this_turn(turn, face, reason):
    assert reason in story(second([DICE], turn=turn), pb.Play(card=DICE), game_die=face)


def test_the_story_says_why_a_turn_had_no_attack_only_where_the_table_shows_it():
    assert "Nobody attacks in the first turn. A turn with" in story(second([SHIELD], turn=1), END)
    assert "paid for no attack" in story(second([POWER], own=WITCH), END)
    assert "discards Defense Gain. A turn with no attack costs a card." in story(second([SHIELD]), END)


def test_the_story_explains_a_free_special_attack_and_an_exposed_target():
    table = second([DICE])
    table.enemy.exposure = 10
    table.rolls(6)
    assert "The 6 waived its cost. A 3 on the die left Knight exposed." in story(table, SPECIAL)
    assert "waived" not in story(second(attached=[POWER, POWER]), SPECIAL)


def test_the_story_explains_a_last_promotion_a_recycling_and_running_out():
    table = second().set_hp(2, 30, 80, 0, 0)
    table.own.deck, table.own.discards = Pile(), Pile([POWER])
    told = story(table, BASIC)
    assert ["the team's last card" in told, "the deck was empty" in told] == [True, True]
    table = second(turn=6)
    table.enemy.deck = Pile()
    assert "has no Action Card left to draw, recycle or play. That ends the round" in story(table, BASIC)
