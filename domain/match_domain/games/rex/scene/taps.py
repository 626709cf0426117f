"""The names of the pieces, and those that each action is made of."""

from google.protobuf.message import Message

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.games.rex.scene.words import SLOTS
from match_domain.games.rex.state import State
from match_domain.scenes.parts import seat_piece

LOT_PIECE = "lot"


def draft_piece(card: str) -> str:
    return f"draft:{card}"


def hand_piece(seat: int, card: str) -> str:
    return f"hand:{seat}:{card}"


def gear_piece(seat: int, slot: pb.Slot.ValueType) -> str:
    return f"{SLOTS[slot]}:{seat}"


def monster_piece(number: int) -> str:
    return f"monster:{number}"


def taps(state: State, seat: int, action: Message) -> tuple[str, ...]:
    match action:
        case pb.PickGear():
            return (draft_piece(action.card),)
        case pb.Fight():
            return (_fighter(action.opponent),)
        case pb.CastSpell():
            return hand_piece(seat, action.card), _fighter(action.target)
        case pb.ProposeTrade():
            return (seat_piece(action.partner),)
        case pb.OfferCards():
            return tuple(hand_piece(seat, card) for card in action.cards)
        case pb.Bid():
            return (LOT_PIECE,)
        case pb.PlaceUpgrade():
            return LOT_PIECE, gear_piece(seat, action.slot)
        case pb.PlayCurse():
            return hand_piece(seat, action.card), seat_piece(state.departing[seat])
    return ()


def _fighter(fighter: pb.Fighter) -> str:
    return seat_piece(fighter.seat) if fighter.seat else monster_piece(fighter.monster)
