import pytest

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_api.v1.games_pb2 import Ending, MatchEnded
from match_domain.engine.pile import Pile
from match_domain.games import scene_class
from tests.domain.games.cosplay_battle.cards import HEAL, POWER
from tests.domain.games.cosplay_battle.table import ABILITY, BASIC, Table
from tests.support.matches import of_kind


def won(seat, condition, ending=Ending.ENDING_RULES):
    return MatchEnded(winners=[seat], ending=ending, condition=condition)


def drawn(condition, ending=Ending.ENDING_RULES):
    return MatchEnded(drawn=[1, 2], ending=ending, condition=condition)


def end_round(table, winner):
    """Leave each team its Active alone, and let an Event fell the loser's, or both."""
    for seat, side in table.state.sides.items():
        table.set_hp(seat, *((50 if seat == winner else 10) * (slot == side.active) for slot in side.team))
    seat = table.state.turn.seat
    if table.asked == {seat: "draw"}:
        table.do(seat, pb.DrawActionCard())
    table.state.sides[seat].hand.add("Heatwave")
    table.rearranged().plays("Heatwave")
    return table.passes()


def open_round(table, **dice):
    table.do(1, pb.ChooseActive(slot=1))
    return of_kind(table.do(2, pb.ChooseActive(slot=1), **dice), pb.FirstPlayerDecided)[0]


def test_cb21_the_fourth_defeat_wins_the_round():
    table = Table().set_hp(2, 30, 0, 0, 0)
    table.do(1, BASIC)
    assert table.result == won(1, "team_defeated")


def test_cb21_a_seat_that_fells_its_own_last_card_loses():
    table = Table()
    end_round(table, 2)
    assert table.result == won(2, "team_defeated")


def test_cb21_both_teams_at_once_is_a_draw():
    table = Table()
    end_round(table, 0)
    assert table.result == drawn("team_defeated")


@pytest.mark.parametrize(
    ("own_hp", "result"),
    [(10, won(2, "ran_out")), (70, drawn("ran_out")), (80, won(1, "ran_out"))],
)
def test_cb22_when_a_seat_has_run_out_all_are_revealed_and_living_hp_decides(own_hp, result):
    table = Table().set_hp(1, own_hp, 0, 120, 100).set_hp(2, 120, 80, 120, 0)
    table.enemy.deck = Pile()
    events = table.do(1, BASIC)
    assert pb.CardsRanOut(seat=2) in events
    assert [(one.seat, one.slot) for one in of_kind(events, pb.CardRevealed)] == [(1, 3), (1, 4), (2, 2), (2, 3)]
    assert (list(of_kind(events, pb.RoundEnded)[0].living_hp), table.result) == ([own_hp + 220, 290], result)


@pytest.mark.parametrize(
    ("pile", "card", "question"),
    [("hand", POWER, "turn"), ("discards", POWER, "turn"), ("player_pile", "Robot", "replace")],
)
def test_cb22_one_card_to_play_recycle_or_draw_keeps_a_seat_in(pile, card, question):
    table = Table()
    table.enemy.deck = Pile()
    getattr(table.enemy, pile).add(card)
    events = table.do(1, BASIC)
    assert (table.asked, pb.DrawSkipped(seat=2) in events) == ({2: question}, pile == "hand")


def test_cb22_a_seat_that_attaches_its_last_card_runs_out_and_the_story_says_so():
    table = Table([POWER])
    table.own.deck = Pile()
    table.attaches(POWER)
    table.do(1, BASIC)
    events = table.passes()
    assert table.result == won(1, "ran_out")
    scene = scene_class("cosplay-battle")(table.state, table.match.players)
    assert [scene.tell(event).text for event in of_kind(events, pb.CardsRanOut | pb.RoundEnded)] == [
        "Amber has no card left to draw, recycle or play.",
        "Living HP: Amber 400, Indigo 370. Amber takes the round.",
    ]


def test_cb22_g2_the_turn_limit_is_decided_on_hp_after_that_turns_changes():
    table = Table(max_turns=2)
    table.passes()
    table.do(2, BASIC)
    assert table.result == won(2, "turn_limit", Ending.ENDING_CAP)
    level = Table(max_turns=1)
    level.passes()
    assert level.result == drawn("turn_limit", Ending.ENDING_CAP)


def test_cb21_cb22_a_fourth_defeat_in_the_last_turn_is_a_win_by_defeats():
    table = Table(max_turns=1).set_hp(2, 30, 0, 0, 0)
    table.do(1, BASIC)
    assert table.result == won(1, "team_defeated")


def test_cb23_everything_is_reset_between_rounds_and_the_loser_starts():
    table = Table([HEAL, "Nerves"], attached=[POWER], best_of=3)
    table.do(1, ABILITY)
    table.plays("Nerves")
    end_round(table, 1)
    assert (table.asked, table.state.effects) == ({1: "active", 2: "active"}, [])
    for side in table.game.view().sides:
        assert (side.hand_size, side.action_deck_size, side.player_pile_size) == (7, 25, 4)
        assert not [*side.attached, *side.discards]
        assert not any(slot.face_up or slot.hp_change or slot.ability_used for slot in side.team)
    assert open_round(table) == pb.FirstPlayerDecided(seat=2, by_coin=False)
    assert (table.state.round, table.state.turn.number) == (2, 1)


def test_cb23_after_a_drawn_round_a_coin_says_who_starts():
    table = Table(best_of=3)
    end_round(table, 0)
    assert open_round(table, coin=1) == pb.FirstPlayerDecided(seat=1, by_coin=True)


@pytest.mark.parametrize(
    ("winners", "result"),
    [
        ([1, 1], won(1, "best_of_three")),
        ([1, 2, 2], won(2, "best_of_three")),
        ([0, 2, 0], won(2, "best_of_three")),
        ([1, 0, 2], drawn("best_of_three")),
        ([0, 0, 0], drawn("best_of_three")),
    ],
)
def test_cb23_2_0_ends_a_best_of_three_and_after_three_rounds_more_wins_take_it(winners, result):
    table = Table(best_of=3)
    for winner in winners[:-1]:
        end_round(table, winner)
        open_round(table)
    end_round(table, winners[-1])
    assert (table.result, list(table.game.view().round_winners)) == (result, winners)
