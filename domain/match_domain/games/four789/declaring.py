"""The Taunt, and the Sevens' choice of engagements."""

from functools import cache

from google.protobuf.message import Message

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.playing_cards import TEN
from match_domain.games.four789.declining import optional
from match_domain.games.four789.lanes import FRONT, lane_cells, row_cells
from match_domain.games.four789.state import Engagement, State

Declaration = pb.EngageUnit | pb.EngageLane | pb.EngageRow

_TAUNT, _ACCEPT, _FIGHT = pb.Taunt(), pb.AcceptTaunt(), pb.Fight()


@cache
def _against_lane(battlement: str, foremost: str) -> tuple[Message, Message]:
    return (
        pb.EngageUnit(battlement=battlement, cell=foremost),
        pb.EngageLane(battlement=battlement, lane=battlement),
    )


@cache
def _against_row(row: int) -> pb.EngageRow:
    return pb.EngageRow(row=row)


def taunts(state: State, seat: int) -> list[Message]:
    """The Taunt, which is on offer only for a line of 10s that was just placed (SV20)."""
    line = row_cells(state.rules.depth)
    if state.taunted or not all(cell in state.revealed and state.units[cell].rank == TEN for cell in line):
        return []
    return optional(state, seat, pb.OFFER_TAUNT, [_TAUNT])


def taunt_answers(state: State, seat: int) -> list[Message]:
    return optional(state, seat, pb.OFFER_TAUNT, [_ACCEPT]) if state.taunted else []


def taunt_engagement(state: State) -> Engagement:
    return Engagement(pb.TARGET_TAUNT, state.manned, list(row_cells(state.rules.depth)))


def units_in_lane(state: State, lane: str) -> list[str]:
    """The foremost first."""
    return [cell for cell in lane_cells(lane, state.rules.depth) if cell in state.units]


def units_in_row(state: State, row: int) -> list[str]:
    return [cell for cell in row_cells(row) if cell in state.units]


def declared_row(state: State) -> Engagement | None:
    return next((one for one in state.engagements if one.target == pb.TARGET_ROW), None)


def free_battlements(state: State) -> list[str]:
    """The manned ones with no unit or lane of their own to fight. These fight the row, if one is declared."""
    busy = [one.battlements[0] for one in state.engagements if one.target != pb.TARGET_ROW]
    return [lane for lane in state.manned if lane not in busy]


def declarations(state: State, seat: int) -> list[Message]:
    """The engagements that the Sevens may add (SV10, SV11).

    No battlement and no unit is in two engagements, and a row keeps at least one battlement.
    """
    free, row = free_battlements(state), declared_row(state)
    engaged = {cell for one in state.engagements for cell in one.cells}
    actions: list[Message] = []
    if row is None or len(free) > 1:
        for lane in free:
            cells = units_in_lane(state, lane)
            if cells and cells[0] not in engaged:
                foremost, whole_lane = _against_lane(lane, cells[0])
                actions += [foremost, whole_lane] if engaged.isdisjoint(cells) else [foremost]
    if row is None and free:
        for number in range(FRONT, state.rules.depth + 1):
            cells = units_in_row(state, number)
            if cells and engaged.isdisjoint(cells):
                actions.append(_against_row(number))
    return [_FIGHT, *actions] if actions and state.engagements else actions


def engagement_of(state: State, action: Declaration) -> Engagement:
    match action:
        case pb.EngageUnit():
            return Engagement(pb.TARGET_UNIT, [action.battlement], [action.cell])
        case pb.EngageLane():
            return Engagement(pb.TARGET_LANE, [action.battlement], units_in_lane(state, action.lane))
    return Engagement(pb.TARGET_ROW, free_battlements(state), units_in_row(state, action.row))
