"""How the Royals' units move."""

from collections.abc import Sequence
from functools import cache

from google.protobuf.message import Message

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.game import Game
from match_domain.engine.playing_cards import JACK, KING, QUEEN, TEN, Card
from match_domain.games.four789.events import recurring
from match_domain.games.four789.lanes import (
    AHEAD,
    ANY_WAY,
    BEHIND,
    FORWARDS,
    FRONT,
    SIDEWAYS,
    Step,
    lane_of,
    reached,
    row_of,
)
from match_domain.games.four789.state import State

_END_ADVANCE = pb.EndAdvance()
_TWO_BEHIND = (0, 2)
# Up or down its lane a Jack leaps whatever stands between, so only the cell that it ends on matters.
_ALONG_LANE = (AHEAD, (0, -2), BEHIND, _TWO_BEHIND)
_FIRST_STEPS = {TEN: (AHEAD,), JACK: (*_ALONG_LANE, *SIDEWAYS), QUEEN: FORWARDS, KING: ANY_WAY}
_ACROSS = ((-2, 0), (2, 0))


@cache
def _move(origin: str, target: str) -> pb.Move:
    return pb.Move(origin=origin, target=target)


def _empty(state: State, cell: str, steps: tuple[Step, ...]) -> list[str]:
    return [one for one in reached(cell, steps, state.rules.depth) if one not in state.units]


def reach(state: State, cell: str) -> list[str]:
    """The cells that a unit's way of moving can take it to (SV22, SV23)."""
    rank = state.units[cell].rank
    targets = _empty(state, cell, _FIRST_STEPS[rank])
    if rank == QUEEN:
        targets += sorted({second for first in targets for second in _empty(state, first, FORWARDS)})
    if rank == JACK and _empty(state, cell, SIDEWAYS):
        targets += _empty(state, cell, _ACROSS)
    sidesteps = rank == TEN or (rank == QUEEN and state.version.queens_sidestep)
    if sidesteps and row_of(cell) == FRONT and lane_of(cell) in state.destroyed:
        targets += _empty(state, cell, SIDEWAYS)
    return targets


def leaps_back(state: State, cell: str) -> list[str]:
    """Where a Jack lands if it leaps the unit behind it, which it may do in place of getting nearer (SV21)."""
    if state.version.jacks_leap_back and state.units[cell].rank == JACK and not _empty(state, cell, (BEHIND,)):
        return _empty(state, cell, (_TWO_BEHIND,))
    return []


def nearer_targets(state: State, cell: str, targets: Sequence[str]) -> list[str]:
    """The targets nearer the wall, of which any unit but a King must take one (SV21)."""
    if state.units[cell].rank == KING:
        return []
    row = row_of(cell)
    return [target for target in targets if row_of(target) < row]


def free_units(state: State) -> list[str]:
    """The units that no draw holds, and that have yet to move (SV18, SV21)."""
    return sorted(state.units.keys() - state.held - state.moved)


def moves(state: State, seat: int) -> list[Message]:
    actions: list[Message] = []
    may_end = True
    for cell in free_units(state):
        targets = reach(state, cell)
        nearer = nearer_targets(state, cell, targets)
        may_end = may_end and not nearer
        actions += [_move(cell, target) for target in (nearer + leaps_back(state, cell) if nearer else targets)]
    return [_END_ADVANCE, *actions] if actions and may_end else actions


def move(game: Game[State], action: pb.Move) -> None:
    origin = action.origin
    game.emit_recurring(_moved(game.state.units[origin], origin, action.target))


@recurring
def _moved(card: Card, origin: str, target: str) -> pb.UnitMoved:
    return pb.UnitMoved(card=card.shown, origin=origin, target=target)


def only_tens_march(state: State, actions: Sequence[Message]) -> bool:
    """Whether all that is left is for 10s to step forward, which comes to the same in any order."""
    return all(state.units[cell].rank == TEN for cell in free_units(state)) and all(
        isinstance(one, pb.Move) and lane_of(one.origin) == lane_of(one.target) for one in actions
    )
