"""What a sample remembers of all that its viewer saw."""

from random import Random

import pytest

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_api.v1.log_pb2 import Cause, Resignation
from match_domain.analysis.knowledge import Knowledge, asked_in
from match_domain.analysis.position import Position
from match_domain.engine.playing_cards import TEN, card_of
from match_domain.games.royal_four_ces.field import attack_value
from match_domain.games.royal_four_ces.state import Phase
from match_domain.log.replay import replay
from match_domain.log.sight import sight_of
from match_domain.match.opening import draft_opening
from tests.domain.games.royal_four_ces.judge import NARROW_BOARD, check_cards, check_knowledge
from tests.support.matches import START, join_cause, open_match, plan_for


def walk(seed, liked=(), **plan):
    """A match of random actions, half of them of the kinds that are liked. Gives the position after each."""
    rng = Random(seed)
    position = Position.dealt(draft_opening(plan_for("royal-four-ces", **plan)), {}, bytes([seed]))
    while asked := asked_in(position.game):
        legal = position.game.legal_actions(asked[0])
        wanted = [action for action in legal if isinstance(action, liked)]
        action = rng.choice(wanted if wanted and rng.random() < 0.5 else legal)
        position.apply(asked[0], action)
        yield position, asked[0], action


def samples(position, viewer, count=4):
    guess, rng = position.seen_by(viewer).guesser(), Random(0)
    return [guess(rng) for _ in range(count)]


def face_down(state, seat):
    return {space: unit for space, unit in state.grid.items() if unit.seat == seat and not unit.face_up}


def test_a_card_that_was_added_is_never_a_royal_wherever_it_goes():
    added, checked = [], 0
    for position, seat, action in walk(1, (pb.Add, pb.Move), max_turns=30):
        state = position.game.state
        if seat == 2 and isinstance(action, pb.Add):
            added.append(state.grid[action.space])
        spaces = [space for space, unit in face_down(state, 2).items() if any(unit is one for one in added)]
        if spaces and seat == 2 and isinstance(action, pb.Move):
            checked += 1
            assert all(game.state.grid[at].card.rank < TEN for game in samples(position, 1) for at in spaces)
    assert checked > 5


@pytest.mark.parametrize("plan", [{}, {"materials": NARROW_BOARD, "lock": "lifts_on_death"}], ids=["house", "own"])
def test_the_cards_of_a_restocked_deck_are_only_where_they_could_have_gone(plan):
    checked = {"old hand": 0, "new hand": 0}
    for seed in range(3):
        restocked, stood, old_hand, gone = set(), [], False, set()
        for position, seat, action in walk(seed, (pb.Add, pb.Refresh), max_turns=70, **plan):
            state = position.game.state
            side = state.sides[2]
            if any(isinstance(one.full, pb.DeckRestocked) and one.full.seat == 2 for one in position.game.emitted):
                restocked = gone | {card_of(card) for card in getattr(action, "cards", ())}
                stood, old_hand = list(face_down(state, 2).values()), True
            elif seat == 2 and isinstance(action, pb.Refresh) and len(action.cards) == len(side.hand):
                old_hand = False
            gone = set(side.discards.known)
            if not (restocked and seat == 2 and isinstance(action, pb.Refresh)):
                continue
            checked["old hand" if old_hand else "new hand"] += 1
            spaces = [space for space, unit in face_down(state, 2).items() if any(unit is one for one in stood)]
            for game in samples(position, seed % 2):
                check_cards(game)
                guessed = game.state.sides[2]
                assert set(guessed.deck.known) <= restocked
                assert not {game.state.grid[space].card for space in spaces} & restocked
                assert old_hand or set(guessed.hand.known) <= restocked
    assert all(checked.values())


def test_a_payment_from_the_grid_that_is_under_way_can_be_finished():
    checked = 0
    for seed in range(3):
        for position, seat, _ in walk(seed, pb.StrikeFromGrid, max_turns=20):
            if position.game.state.phase is not Phase.PLEDGING:
                continue
            for game in samples(position, 3 - seat):
                strike, checked = game.state.strike, checked + 1
                assert game.legal_actions(seat)
                assert strike.striker not in [game.state.grid[space].card.rank for space in strike.pledged]
    assert checked > 100


def test_a_card_that_has_moved_is_likelier_to_be_strong():
    position, seat, move = next(step for step in walk(2, pb.Move) if isinstance(step[2], pb.Move))
    games = samples(position, 3 - seat, 200)
    totals = {
        space: sum(attack_value(game.state.grid[space].card) for game in games)
        for space in face_down(position.game.state, seat)
    }
    assert totals.pop(move.target) > 1.15 * max(totals.values())


def test_a_match_can_be_sampled_after_a_seat_has_resigned():
    signed_match, log = open_match(plan_for("royal-four-ces"), Random(0))
    for cause in (join_cause(1), join_cause(2), Cause(seat=2, resignation=Resignation())):
        log += signed_match.record(cause, START)
    entries = [sealed.entry for sealed in log]
    for viewer in (0, 1, 2):
        known = Knowledge.of(replay(entries, viewer), viewer, [sight_of(entry, viewer) for entry in entries])
        game = known.guesser()(Random(0))
        check_cards(game)
        check_knowledge(game, known.game, viewer)
        assert list(game.result.winners) == [1]
