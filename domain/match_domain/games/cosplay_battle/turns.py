"""What each phase asks."""

from google.protobuf.message import Message

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.questions import Question, QuestionTable
from match_domain.games.cosplay_battle import attacks, between_turns, drawing, plays
from match_domain.games.cosplay_battle.state import Phase, State

_END_TURN = pb.EndTurn()


def _in_turn(state: State) -> list[int]:
    return [state.turn.seat]


def _first_choosers(state: State) -> list[int]:
    return [] if state.turn.number else between_turns.choosers(state)


def _turn_actions(state: State, seat: int) -> list[Message]:
    return [
        *attacks.attacks(state, seat),
        *plays.abilities(state, seat),
        *plays.card_uses(state, seat),
        *between_turns.switches(state, seat),
        *([] if attacks.must_attack(state) else [_END_TURN]),
    ]


QUESTIONS: QuestionTable[State] = {
    Phase.BETWEEN_TURNS: (
        Question("active", _first_choosers, between_turns.candidates),
        Question("promote", between_turns.choosers, between_turns.candidates),
    ),
    Phase.DRAWING: (Question("draw", _in_turn, drawing.piles),),
    Phase.REPLACING: (Question("replace", _in_turn, drawing.replacements),),
    Phase.PLAYING: (Question("turn", _in_turn, _turn_actions),),
    Phase.DISCARDING: (Question("discard", _in_turn, between_turns.discards),),
}
