"""What each decision is about, for a player who may not see the table."""

from match_domain.engine.game import other
from match_domain.engine.questions import open_questions
from match_domain.engine.text import either
from match_domain.games.four789 import dealing, losses, reinforcing
from match_domain.games.four789.scene.words import battlements, units_on, with_effect
from match_domain.games.four789.state import State
from match_domain.games.four789.turns import QUESTIONS
from match_domain.scenes.parts import counted, listed, short


def situation(state: State, seat: int) -> str:
    question, _ = open_questions(QUESTIONS, state)[seat]
    side = state.sides[seat]
    match question.word:
        case "muster":
            cells = either(reinforcing.muster_cells(state, reinforcing.ready_units(state)))
            return f"It goes on {cells}, hidden until the Sevens have reinforced. {_goals(state)}"
        case "reinforce":
            left = f"{reinforcing.reinforcements_left(state)} left this turn."
            if reinforcing.unmanned(state):
                return f"{left} Only a 7 can man an empty battlement. The 7 that is left over will command."
            return f"{left} {_wall(state)}"
        case "taunt":
            return "The Sevens may refuse. If they accept, they fight nothing else in this turn."
        case "answer" | "engage":
            return _threats(state)
        case "call":
            return f"{_score(state, seat)} Calls only set the order of the deal."
        case "redraw" | "smokescreen":
            return _score(state, seat)
        case "spy":
            return "The draw lets you keep a 6 that you were dealt."
        case "commander" if side.commander:
            return f"Your loss allows one change. In command is {with_effect(side.commander.shown)}."
        case "commander":
            return "A commander gives you the effect of its suit."
    return f"Any unit but a King must get nearer if it can. {_wall(state)}"


def _goals(state: State) -> str:
    return (
        f"Kings slain: {len(state.slain_kings)} of {losses.KINGS_TO_SLAY}."
        f" Battlements destroyed: {len(state.destroyed)} of {losses.BATTLEMENTS_TO_DESTROY}."
    )


def _wall(state: State) -> str:
    heights = [f"{lane} {'destroyed' if lane in state.destroyed else len(stack)}" for lane, stack in state.wall.items()]
    return f"Units on the wall: {', '.join(heights)}."


def _threats(state: State) -> str:
    engaged = {cell for one in state.engagements for cell in one.cells}
    cells = losses.hitting(state, state.units.keys() - engaged)
    threat = f"Unless engaged, {units_on(state, cells)} will hit the wall." if cells else "No free unit is at the wall."
    declared = [f"{'+'.join(one.battlements)} v {' '.join(one.cells)}" for one in state.engagements]
    return f"{threat} Declared: {listed(declared)}." if declared else f"{threat} Each battlement can fight once."


def _score(state: State, seat: int) -> str:
    engagement = state.engagements[0]
    own, enemy = (dealing.total(state.sides[side], engagement).points for side in (seat, other(seat)))
    units = " ".join(short(state.units[cell]) for cell in engagement.cells)
    wall = battlements(engagement.battlements).capitalize()
    return f"{wall} against {units}: you have {counted(own, 'point')} to {enemy}."
