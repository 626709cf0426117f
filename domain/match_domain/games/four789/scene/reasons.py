"""Why an event came about, from public facts only. The state is as it was before the event."""

from collections.abc import Sequence

from google.protobuf.message import Message

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.games.four789 import losses, reinforcing
from match_domain.games.four789.lanes import FRONT, lane_of, row_cells, row_of
from match_domain.games.four789.scene.words import battlements, shielded, with_effect
from match_domain.games.four789.state import ROYALS, SEVENS, State
from match_domain.scenes.parts import counted


def reason(state: State, event: Message) -> str:
    match event:
        case pb.UnitMustered() if row_of(event.cell) < state.rules.depth:
            return "Hearts bring an extra unit."
        case pb.MusterEnded():
            return _short_line(state)
        case pb.NinesAllowed() if reinforcing.all_upgraded(state):
            return "Every standing battlement has an 8."
        case pb.NinesAllowed():
            return "All the 8s are lost."
        case pb.EngagementDecided() if event.winner == ROYALS and not losses.besieged(state, state.engagements[0]):
            return "No damage, as no unit in it stands at a manned battlement."
        case pb.UnitFell(returns=True):
            return "A 10 returns while its King lives."
        case pb.WallStormed():
            return _unhurt(state, event.cells)
        case pb.BattlementDamaged() if (side := state.sides[SEVENS]).commander and side.commander_waits:
            return f"This first damage rouses the commander, {with_effect(side.commander.shown)}."
        case pb.CommanderAppointed() if state.sides[event.seat].commander_waits:
            return "It has no effect until the wall first takes damage."
        case pb.CommanderAppointed() if state.sides[event.seat].commander:
            return f"{'A slain King' if event.seat == ROYALS else 'Damage'} allows one change."
        case pb.SpyKept():
            return "A draw lets the Royals keep a 6."
    return ""


def _short_line(state: State) -> str:
    ready, placed = reinforcing.ready_units(state), len(state.mustered)
    if not reinforcing.may_muster(state):
        if state.turn == 1 or placed >= reinforcing.LINE:
            return ""
        if all(cell in state.units or cell in state.mustered for cell in row_cells(state.rules.depth)):
            return "The entry row is full."
        if placed == len(ready):
            return "The supply has no more."
        if placed == reinforcing.units_available(ready):
            return "Only one King may come in a turn."
    others = counted(reinforcing.units_owed(state, ready), "unit")
    return f"Kings are optional, and the supply has {others} of other ranks."


def _unhurt(state: State, hitting: Sequence[str]) -> str:
    """Why units that stand unfought before a manned battlement do it no damage."""
    if spared := shielded(state):
        return f"A draw shields {battlements(spared)} for this turn."
    idle = [cell for cell in row_cells(FRONT) if cell in state.units.keys() - state.fought and cell not in hitting]
    return "No battlement is damaged twice in a turn." * any(state.wall[lane_of(cell)] for cell in idle)
