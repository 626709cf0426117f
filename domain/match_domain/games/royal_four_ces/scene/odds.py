"""Chances that a player could work out from what it sees."""

from match_domain.games.royal_four_ces.state import ROYALS, State
from match_domain.games.royal_four_ces.strikes import RANGE_DIE


def faces_above(roll: int) -> int:
    """How many of the range die's ten faces beat a roll."""
    return sum(face > roll for face in RANGE_DIE)


def hidden_royals(state: State, seat: int) -> list[int]:
    """The ranks of the seat's living Royals that lie face down. The Soul markers tell everyone."""
    shown = {unit.known.rank for unit in state.grid.values() if unit.seat == seat and unit.face_up}
    return [rank for rank in ROYALS if state.sides[seat].markers[rank] and rank not in shown]


def face_down_cards(state: State, seat: int) -> int:
    return sum(unit.seat == seat and not unit.face_up for unit in state.grid.values())
