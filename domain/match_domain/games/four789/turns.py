"""The frame of a turn: what each phase asks, in order, and what follows once it has nothing left to ask."""

from collections.abc import Callable
from typing import NamedTuple

from google.protobuf.message import Message

from match_api.four789.v1 import four789_pb2 as pb
from match_api.v1.games_pb2 import Ending
from match_domain.engine.game import Game
from match_domain.games.four789 import advancing, dealing, declaring, losses, reinforcing
from match_domain.games.four789.state import ROYALS, SEVENS, Phase, State


class Question(NamedTuple):
    word: str
    seat: int
    # Empty if the question does not arise now. G4: whether it is empty depends on public facts only.
    choices: Callable[[State, int], list[Message]]


_QUESTIONS: dict[Phase, tuple[Question, ...]] = {
    Phase.MUSTER: (Question("muster", ROYALS, reinforcing.musters),),
    Phase.REINFORCE: (Question("reinforce", SEVENS, reinforcing.reinforcements),),
    Phase.DECLARE: (
        Question("taunt", ROYALS, declaring.taunts),
        Question("answer", SEVENS, declaring.taunt_answers),
        Question("engage", SEVENS, declaring.declarations),
    ),
    Phase.LULL: (),
    Phase.DEAL: (
        Question("call", SEVENS, dealing.calls),
        Question("call", ROYALS, dealing.calls),
        Question("redraw", SEVENS, dealing.redraws),
        Question("redraw", ROYALS, dealing.redraws),
        Question("smokescreen", SEVENS, dealing.smokescreens),
    ),
    Phase.AFTERMATH: (
        Question("spy", ROYALS, losses.spies),
        Question("commander", ROYALS, losses.royal_commanders),
        Question("commander", SEVENS, losses.seven_commanders),
    ),
    Phase.STORM: (Question("commander", SEVENS, losses.seven_commanders),),
    Phase.ADVANCE: (Question("advance", ROYALS, advancing.moves),),
    Phase.CHARGE: (Question("commander", SEVENS, losses.seven_commanders),),
}


def open_question(state: State) -> tuple[Question, list[Message]] | None:
    for question in _QUESTIONS[state.phase]:
        if choices := question.choices(state, question.seat):
            return question, choices
    return None


def foregone(state: State, choices: list[Message]) -> bool:
    """Whether public facts alone leave no real choice, so that the first is played without asking."""
    if state.phase is Phase.MUSTER:
        return len(choices) == 1 and reinforcing.last_unit_in_supply(state)
    return len(choices) == 1 or (state.phase is Phase.ADVANCE and advancing.only_tens_march(state, choices))


def end_phase(game: Game[State]) -> None:
    state = game.state
    match state.phase:
        case Phase.MUSTER:
            game.emit(pb.MusterEnded())
        case Phase.REINFORCE:
            reinforcing.reveal(game)
        case Phase.DECLARE | Phase.LULL:
            next_engagement(game)
        case Phase.DEAL:
            losses.decide(game)
        case Phase.AFTERMATH:
            game.emit(pb.EngagementEnded())
        case Phase.STORM:
            game.emit(pb.AdvanceBegan())
        case Phase.ADVANCE:
            losses.charge(game)
        case Phase.CHARGE if state.turn >= state.rules.max_turns:
            # SV31.
            game.finish([SEVENS], "wall_held", Ending.ENDING_CAP)
        case Phase.CHARGE:
            begin_turn(game)


def begin_turn(game: Game[State]) -> None:
    game.emit(pb.TurnBegan(turn=game.state.turn + 1))


def next_engagement(game: Game[State]) -> None:
    """SV10: in the order declared. SV29: a smokescreen may have left one side of it with nobody."""
    engagements = game.state.engagements
    if not engagements:
        losses.storm(game)
    elif engagements[0].battlements and engagements[0].cells:
        dealing.begin_deal(game)
    else:
        game.emit(pb.EngagementAbandoned())
