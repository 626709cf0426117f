"""The names of the pieces, and those that each action is made of."""

from google.protobuf.message import Message

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.playing_cards import Card, card_of
from match_domain.games.four789.declaring import engagement_of
from match_domain.games.four789.state import State
from match_domain.scenes.parts import short


def card_piece(card: Card) -> str:
    """A card in a supply, on the wall or among the lost."""
    return f"card:{short(card)}"


def dealt_piece(seat: int, card: Card) -> str:
    """A card that went back to the deck still counts, so both sides may have it (SV19)."""
    return f"dealt:{seat}:{short(card)}"


def cell_piece(cell: str) -> str:
    return f"cell:{cell}"


def unit_piece(cell: str) -> str:
    """A unit on the field goes by its cell, as it may lie face down."""
    return f"unit:{cell}"


def battlement_piece(lane: str) -> str:
    return f"battlement:{lane}"


def taps(state: State, seat: int, action: Message) -> tuple[str, ...]:
    match action:
        case pb.Muster():
            return card_piece(card_of(action.card)), cell_piece(action.cell)
        case pb.Reinforce():
            return card_piece(card_of(action.card)), battlement_piece(action.battlement)
        case pb.Appoint():
            return (card_piece(card_of(action.card)),)
        case pb.EngageUnit() | pb.EngageLane():
            return battlement_piece(action.battlement), unit_piece(engagement_of(state, action).cells[0])
        case pb.EngageRow():
            # Every free battlement joins in, so there is none to pick.
            return (unit_piece(engagement_of(state, action).cells[0]),)
        case pb.Redraw() | pb.KeepSpy():
            return (dealt_piece(seat, card_of(action.card)),)
        case pb.FireSmokescreen():
            return dealt_piece(seat, card_of(action.card)), battlement_piece(action.battlement)
        case pb.Move():
            return unit_piece(action.origin), cell_piece(action.target)
    return ()
