"""Royal Four-Ces in the shared suite."""

from collections import Counter

from match_api.cards.v1.playing_card_pb2 import PlayingCard
from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.playing_cards import PACK, card_of
from match_domain.games.royal_four_ces.state import ROYALS, Phase
from tests.support.matches import parts_of

NARROW_BOARD = pb.Board(rows=["1.23.4", "mmmmmm", "mmmmmm", ".#..#.", ".#..#.", "mmmmmm", "mmmmmm", "4.32.1"])

VARIANTS = {
    1: {
        "house": {},
        "options": {"clashes_per_card": 1, "lock": "lifts_on_death", "max_turns": 40},
        "narrow board": {"materials": NARROW_BOARD, "max_turns": 60},
    }
}


def check_cards(game):
    state = game.state
    for seat, side in state.sides.items():
        on_grid = [unit.card for unit in state.grid.values() if unit.seat == seat]
        held = [*side.deck.known, *side.hand.known, *side.discards.known, *on_grid]
        if state.phase is Phase.SUITS:
            assert sorted(held) == [card for card in PACK if card.rank not in ROYALS]
            continue
        lent = state.sides[3 - seat].suit
        assert sorted(held) == [card for card in PACK if card.rank not in ROYALS or card.suit != lent]
        if state.turn:
            living = [(rank, side.suit) for rank, hp in side.markers.items() if hp]
            assert sorted(card for card in on_grid if card.rank in ROYALS) == living


def check_knowledge(game, known, viewer):
    truth, belief = game.state, known.state
    for name in ("locked", "phase", "active", "turn", "actions_left", "refreshed", "struck", "strike"):
        assert getattr(belief, name) == getattr(truth, name)
    assert belief.grid.keys() == truth.grid.keys()
    for space, unit in truth.grid.items():
        seen = belief.grid[space]
        assert (seen.seat, seen.face_up) == (unit.seat, unit.face_up)
        assert seen.card == (unit.card if unit.face_up or unit.seat == viewer else None)
    for seat, side in truth.sides.items():
        seen = belief.sides[seat]
        if seat == viewer:
            assert seen == side
            continue
        assert (seen.suit, seen.markers, seen.discards) == (side.suit, side.markers, side.discards)
        assert (len(seen.hand), len(seen.deck)) == (len(side.hand), len(side.deck))
        assert not Counter(seen.deck.known) - Counter(side.deck.known)
        # Until it places a card, everyone knows that a seat holds its own four Royals.
        nothing_placed = truth.phase is Phase.PLACING and len(side.hand) == 12
        assert seen.hand.known == [(rank, side.suit) for rank in ROYALS if nothing_placed]


def check_secrecy(game, events, viewer):
    restocked = any(isinstance(event, pb.DeckRestocked) for event in events)
    for event in events:
        for told in (event.attacker, event.defender) if isinstance(event, pb.FieldClash) else (event,):
            named = [card_of(part) for part in parts_of(told) if isinstance(part, PlayingCard)]
            if not named or told.seat == viewer:
                continue
            assert not isinstance(event, pb.CardsDrawn | pb.CardPlaced | pb.CardAdded)
            face_up = [unit.card for unit in game.state.grid.values() if unit.seat == told.seat and unit.face_up]
            # Cards discarded in a Refresh may be back in the deck by the end of the same entry.
            if not (restocked and isinstance(event, pb.HandRefreshed)):
                assert set(named) <= {*face_up, *game.state.sides[told.seat].discards.known}
