"""A viewer's state as the typed message that clients get."""

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.games.royal_four_ces.state import Phase, State

STRIKE_PHASES = (Phase.PLEDGING, Phase.COUNTERING, Phase.AIMING, Phase.SPREADING)


def view(state: State) -> pb.View:
    message = pb.View(
        board=pb.Board(rows=state.board.rows),
        locked_zones=sorted(state.locked),
        turn=state.turn,
        active_seat=state.active,
        actions_left=state.actions_left,
        refreshed=state.refreshed,
        struck=sorted(state.struck),
    )
    for space in sorted(state.grid):
        unit = state.grid[space]
        message.units.add(
            space=space,
            seat=unit.seat,
            card=unit.card.shown if unit.card else None,
            face_up=unit.face_up,
            attacked=0 < unit.attacked_in_turn == state.turn,
        )
    for seat, side in state.sides.items():
        message.sides.add(
            seat=seat,
            suit=side.suit,
            markers=side.markers.values(),
            hand_size=len(side.hand),
            hand=[card.shown for card in side.hand.known],
            deck_size=len(side.deck),
            discards=[card.shown for card in side.discards.known],
        )
    if state.phase in STRIKE_PHASES:
        strike = state.strike
        message.strike.CopyFrom(
            pb.Strike(
                striker=strike.striker,
                pledged=strike.pledged,
                standing_roll=strike.standing_roll,
                standing_seat=strike.standing_seat,
                aimed_at=strike.aimed_at,
            )
        )
    return message
