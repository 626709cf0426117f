"""A viewer's state as the typed message that clients get."""

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.games.friends.state import Spot, State, shown_figures


def view(state: State, card_set: pb.CardSet) -> pb.View:
    return pb.View(
        card_set=card_set,
        round=state.round,
        active_seat=state.active,
        passes=state.passes,
        sides=[_side(state, seat) for seat in state.sides],
        effects=[effect.shown for effect in state.effects],
    )


def _side(state: State, seat: int) -> pb.Side:
    side = state.sides[seat]
    return pb.Side(
        seat=seat,
        left=seat not in state.playing,
        lasting_prestige=side.lasting_prestige,
        line=[_friend(state, spot) for spot in state.figures if spot.seat == seat],
        stack_size=len(side.stack),
        stack=side.stack.known,
        hand_size=len(side.hand),
        hand=side.hand.known,
        sideboard_size=len(side.sideboard),
        sideboard=side.sideboard.known,
        swaps_left=side.swaps_left,
        swaps=[pb.Swap(leaving=old, entering=new) for old, new in zip(side.leaving, side.entering, strict=True)],
    )


def _friend(state: State, spot: Spot) -> pb.Friend:
    return pb.Friend(
        card=state.card_at(spot).name,
        figures=shown_figures(spot, state.figures[spot]),
        counters=state.counters[spot],
        idea_used=spot in state.ideas_used,
        abandoned=spot in state.abandoned,
    )
