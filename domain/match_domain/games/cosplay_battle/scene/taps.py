"""The names of the pieces, and those that each action is made of."""

from google.protobuf.message import Message

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.game import other
from match_domain.games.cosplay_battle.state import State

DRAWN_PIECE = "drawn"


def hand_piece(seat: int, card: str) -> str:
    return f"hand:{seat}:{card}"


def slot_piece(seat: int, number: int) -> str:
    """A member of a team goes by its slot, as it may lie face down."""
    return f"slot:{seat}:{number}"


def taps(state: State, seat: int, action: Message) -> tuple[str, ...]:
    match action:
        case pb.ChooseActive() | pb.Switch():
            return (slot_piece(seat, action.slot),)
        case pb.Replace():
            return DRAWN_PIECE, slot_piece(seat, action.slot)
        case pb.Attach() | pb.Play() | pb.Discard():
            # A card's two uses share their taps, so that the player reads them side by side.
            return (hand_piece(seat, action.card),)
        case pb.SwapAttack():
            return hand_piece(seat, action.card), slot_piece(seat, action.slot)
        case pb.UseAbility():
            return (_active(state, seat),)
        case pb.BasicAttack() | pb.SpecialAttack():
            return _active(state, seat), _active(state, other(seat))
    return ()


def _active(state: State, seat: int) -> str:
    return slot_piece(seat, state.sides[seat].active)
