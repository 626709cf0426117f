"""The names of the pieces, and those that each action is made of."""

from collections.abc import Iterable

from google.protobuf.message import Message

from match_api.cards.v1.playing_card_pb2 import PlayingCard
from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.playing_cards import Card, card_of
from match_domain.games.royal_four_ces.state import State
from match_domain.scenes.parts import short


def hand_piece(seat: int, card: Card) -> str:
    return f"hand:{seat}:{short(card)}"


def space_piece(space: str) -> str:
    return f"space:{space}"


def unit_piece(space: str) -> str:
    """A card on the grid goes by its space, which is all that some viewers know of it."""
    return f"unit:{space}"


def taps(state: State, seat: int, action: Message) -> tuple[str, ...]:
    match action:
        case pb.Place() | pb.Add():
            return *_held(seat, [action.card]), space_piece(action.space)
        case pb.Move():
            return unit_piece(action.origin), _topmost(state, action.target)
        case pb.Refresh():
            return _held(seat, action.cards)
        case pb.Discard() | pb.Counter():
            return _held(seat, [action.card])
        case pb.StrikeFromHand():
            return _royal(state, seat, action.striker), *_held(seat, action.cards)
        case pb.StrikeFromGrid():
            return (_royal(state, seat, action.striker),)
        case pb.Pledge() | pb.Aim():
            return (_topmost(state, action.space),)
        case pb.Spread():
            # The line's first space is settled, so its last gives its direction and length.
            return (_topmost(state, action.shares[-1].space),)
    return ()


def _held(seat: int, cards: Iterable[PlayingCard]) -> tuple[str, ...]:
    return tuple(hand_piece(seat, card_of(card)) for card in cards)


def _topmost(state: State, space: str) -> str:
    return unit_piece(space) if space in state.grid else space_piece(space)


def _royal(state: State, seat: int, rank: int) -> str:
    own = (space for space, unit in state.grid.items() if unit.seat == seat and unit.known.rank == rank)
    return unit_piece(next(own))
