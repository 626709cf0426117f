"""The names of the pieces, and those that each action is made of."""

from google.protobuf.message import Message

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.games.friends.state import Spot, State, spot_if_given, spot_of


def hand_piece(seat: int, card: str) -> str:
    return f"hand:{seat}:{card}"


def deck_piece(seat: int, card: str) -> str:
    return f"deck:{seat}:{card}"


def sideboard_piece(seat: int, card: str) -> str:
    return f"sideboard:{seat}:{card}"


def friend_piece(spot: Spot) -> str:
    return f"friend:{spot.seat}:{spot.position}"


def taps(state: State, seat: int, action: Message) -> tuple[str, ...]:
    match action:
        case pb.PlayFriend():
            return hand_piece(seat, action.card), *_another(action.chosen, state.next_spot(seat))
        case pb.ImplementIdea():
            spot = Spot(seat, action.position)
            return friend_piece(spot), *_another(action.chosen, spot)
        case pb.ChooseFriend():
            return (friend_piece(spot_of(action.chosen)),)
        case pb.Swap():
            return deck_piece(seat, action.leaving), sideboard_piece(seat, action.entering)
    return ()


def _another(chosen: pb.Spot, source: Spot) -> tuple[str, ...]:
    """The Friend that is chosen, unless it is the one that was just tapped."""
    spot = spot_if_given(chosen)
    return (friend_piece(spot),) if spot and spot != source else ()
