"""What each phase asks, and what happens when nobody has a choice."""

from google.protobuf.message import Message

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.engine.game import Game
from match_domain.engine.messages import shared
from match_domain.engine.questions import Question, QuestionTable
from match_domain.games.friends import plays, rounds, swaps
from match_domain.games.friends.state import Phase, Spot, State


def _active(state: State) -> list[int]:
    return [state.active]


def _opener_actions(state: State, seat: int) -> list[Message]:
    return [_choose(spot) for spot in rounds.opener_choices(state) if spot]


@shared
def _choose(spot: Spot) -> pb.ChooseFriend:
    return pb.ChooseFriend(chosen=spot.shown)


QUESTIONS: QuestionTable[State] = {
    Phase.OPENING: (Question("choose", _active, _opener_actions),),
    Phase.TURNS: (Question("turn", _active, plays.turn_actions),),
    Phase.BETWEEN_ROUNDS: (Question("swap", swaps.still_swapping, swaps.swap_actions),),
}


def _in_opening(game: Game[State]) -> bool:
    chosen, *others = rounds.opener_choices(game.state)
    if not others:
        rounds.resolve_opener(game, chosen)
    return not others


def _in_turns(game: Game[State]) -> bool:
    if not plays.all_passed(game.state):
        return plays.take_forced_turn(game)
    rounds.end_round(game)
    return True


def _between_rounds(game: Game[State]) -> bool:
    if game.open_questions():
        return False
    swaps.make_swaps(game)
    rounds.begin_round(game)
    return True


FORCED_STEPS = {Phase.OPENING: _in_opening, Phase.TURNS: _in_turns, Phase.BETWEEN_ROUNDS: _between_rounds}
