"""What a sample remembers of a seat's hidden cards."""

from collections import Counter
from random import Random

import pytest

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_api.v1.games_pb2 import PlayBegan
from match_api.v1.log_pb2 import Cause, Resignation
from match_domain.analysis.knowledge import Knowledge, asked_in
from match_domain.analysis.position import Position
from match_domain.engine.decks import deck_problems, spelled_out
from match_domain.match.opening import draft_opening, read_setup
from tests.domain.games.cosplay_battle.cards import DICE, HEAL, LOSS, POWER, SHIELD, TEST_CARDS, deck
from tests.domain.games.cosplay_battle.judge import check_cards, check_knowledge
from tests.support.matches import START, join_cause, open_match, plan_for


def opening(**plan):
    return draft_opening(plan_for("cosplay-battle", rules_version=2, **plan))


def samples(known, count=30):
    guess, rng = known.guesser(), Random(0)
    return [guess(rng) for _ in range(count)]


def new_round(number):
    deals = [(pb.TeamDealt(seat=seat), pb.CardsDrawn(seat=seat, count=7)) for seat in (1, 2)]
    return [pb.RoundBegan(round=number), *deals[0], *deals[1]]


def guesses_after(*events, players=6, actions=34):
    """Whole states for a spectator who was sent a deal on the test cards, and then these events."""
    spec, setup = read_setup(opening(materials=TEST_CARDS, best_of=3))
    decks = [pb.DeckPresented(seat=seat, player_cards=players, action_cards=actions) for seat in (1, 2)]
    game, sent = spec.game_class(setup), [PlayBegan(), *decks, *new_round(1), *events]
    for event in sent:
        game.apply(event)
    wholes = samples(Knowledge(spec, setup, 0, game, lambda: sent))
    for whole in wholes:
        check_cards(whole)
    return [whole.state for whole in wholes]


def discarded(*cards):
    return [pb.CardDiscarded(seat=1, card=card) for card in cards]


def team_gains(amount):
    return pb.HpSettled(changes=[pb.HpChange(seat=1, slot=slot, amount=amount) for slot in (1, 2, 3, 4)])


def team(state):
    return [slot.card for slot in state.sides[1].team.values()]


def test_a_seat_is_taken_to_play_its_ready_deck():
    position = Position.dealt(opening(), {}, b"key")
    wholes = samples(position.seen_by(1))
    assert {whole.state.deck_lists[2] for whole in wholes} == {position.game.state.deck_lists[2]}
    assert len({tuple(whole.state.sides[2].hand.known) for whole in wholes}) > 20


def test_cards_shown_in_an_earlier_round_stay_in_the_deck():
    sprites = [pb.CardRevealed(seat=1, slot=slot, card="Sprite") for slot in (1, 2, 3, 4)]
    for state in guesses_after(*discarded(*["Tea"] * 7), *sprites, *new_round(2)):
        assert Counter(state.deck_lists[1].cards) >= Counter({"Tea": 7, "Sprite": 4})


def test_a_restocked_deck_holds_only_what_was_discarded():
    events = [*discarded(HEAL, HEAL, LOSS), pb.DeckRestocked(seat=1), pb.CardsDrawn(seat=1, count=1)]
    states = guesses_after(*events, players=33, actions=7)
    assert {tuple(state.sides[1].deck.known) for state in states} == {(HEAL, HEAL), (HEAL, LOSS)}
    assert all(Counter(state.sides[1].hand.known + state.sides[1].deck.known)[HEAL] >= 2 for state in states)


def test_cards_shown_before_they_could_be_drawn_again_are_further_copies():
    restock = [*discarded(*["Tea"] * 3), pb.DeckRestocked(seat=1), pb.CardsDrawn(seat=1, count=1)]
    events = [*restock, *discarded(*["Tea"] * 3), pb.CardsDrawn(seat=1, count=2)]
    states = guesses_after(*events, players=33, actions=7)
    assert min(state.deck_lists[1].cards.count("Tea") for state in states) == 5


def test_a_face_down_card_has_survived_its_worst_losses():
    assert {card for state in guesses_after(team_gains(-90), team_gains(90)) for card in team(state)} == {
        "Knight",
        "Robot",
    }


def test_a_team_that_survived_an_earlier_round_stays_in_the_deck():
    assert all(
        state.deck_lists[1].cards.count("Robot") >= 4 for state in guesses_after(team_gains(-110), *new_round(2))
    )


def test_a_replaced_card_takes_what_it_survived_to_the_pile():
    replacing = [pb.TurnBegan(seat=1, turn=1), pb.PlayerCardDrawn(seat=1), pb.BenchReplaced(seat=1, slot=2)]
    states = guesses_after(team_gains(-110), team_gains(100), *replacing, players=5, actions=35)
    assert {team(state)[1] for state in states} == {"Knight", "Witch", "Robot"}
    assert all(state.sides[1].player_pile.known == ["Robot"] for state in states)


def test_a_choice_not_yet_shown_may_be_any():
    assert {state.sides[1].chosen for state in guesses_after(pb.ActiveChosen(seat=1))} == {1, 2, 3, 4}


@pytest.mark.parametrize(
    ("cards", "options"),
    [
        ({"Knight": 15, "Sprite": 15, POWER: 3, HEAL: 2, LOSS: 2, DICE: 1, "Heatwave": 2}, {"best_of": 3}),
        ({"Knight": 2, "Witch": 2, "Robot": 1, POWER: 20, SHIELD: 11, "Shopping": 2, "Tea": 2}, {"max_copies": 2}),
        ({"Robot": 40}, {}),
    ],
)
def test_a_brought_deck_is_guessed_as_a_legal_one_from_start_to_end(cards, options):
    decks = dict.fromkeys((1, 2), deck(cards))
    position, rng = Position.dealt(opening(materials=TEST_CARDS, max_turns=10, **options), decks, b"key"), Random(1)
    spec, setup, lists = position.spec, position.setup, set()
    while asked := asked_in(position.game):
        position.apply(asked[0], rng.choice(position.game.legal_actions(asked[0])))
        known = position.seen_by(1)
        whole = known.guesser()(rng)
        check_cards(whole)
        check_knowledge(whole, known.game, 1)
        lists.add(whole.state.deck_lists[2].cards)
    assert lists - {tuple(spelled_out(decks[2].cards))}
    assert not any(deck_problems(spec, TEST_CARDS, deck(Counter(listed)), setup.options) for listed in lists)


def test_a_match_that_a_seat_resigned_can_be_sampled():
    signed_match, log = open_match(plan_for("cosplay-battle", rules_version=2), Random(0))
    for cause in (join_cause(1), join_cause(2), Cause(seat=2, resignation=Resignation())):
        log += signed_match.record(cause, START)
    known = Position.after([sealed.entry for sealed in log], b"key").seen_by(1)
    [whole] = samples(known, 1)
    check_cards(whole)
    assert whole.result.winners == [1]
