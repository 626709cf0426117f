"""What each phase asks, and what follows once it has nothing left to ask."""

from collections.abc import Callable, Sequence

from google.protobuf.message import Message

from match_api.four789.v1 import four789_pb2 as pb
from match_api.v1.games_pb2 import Ending
from match_domain.engine.game import Game
from match_domain.engine.questions import Question, QuestionTable
from match_domain.games.four789 import advancing, dealing, declaring, losses, reinforcing
from match_domain.games.four789.state import ROYALS, SEVENS, Phase, State


def _ask(word: str, seat: int, choices: Callable[[State, int], list[Message]]) -> Question[State]:
    """A question for one side, which arises whenever that side has a way to answer it."""
    return Question(word, lambda state: (seat,), choices, min_choices=1)


QUESTIONS: QuestionTable[State] = {
    Phase.MUSTER: (_ask("muster", ROYALS, reinforcing.musters),),
    Phase.REINFORCE: (_ask("reinforce", SEVENS, reinforcing.reinforcements),),
    Phase.DECLARE: (
        _ask("taunt", ROYALS, declaring.taunts),
        _ask("answer", SEVENS, declaring.taunt_answers),
        _ask("engage", SEVENS, declaring.declarations),
    ),
    Phase.BETWEEN_DEALS: (),
    Phase.DEAL: (
        _ask("call", SEVENS, dealing.calls),
        _ask("call", ROYALS, dealing.calls),
        _ask("redraw", SEVENS, dealing.redraws),
        _ask("redraw", ROYALS, dealing.redraws),
        _ask("smokescreen", SEVENS, dealing.smokescreens),
    ),
    Phase.AFTERMATH: (
        _ask("spy", ROYALS, losses.spies),
        _ask("commander", ROYALS, losses.royal_commanders),
        _ask("commander", SEVENS, losses.seven_commanders),
    ),
    Phase.STORM: (_ask("commander", SEVENS, losses.seven_commanders),),
    Phase.ADVANCE: (_ask("advance", ROYALS, advancing.moves),),
    Phase.CHARGE: (_ask("commander", SEVENS, losses.seven_commanders),),
}


def take_forced_step(game: Game[State]) -> bool:
    asked = game.open_questions()
    if not asked:
        _end_phase(game)
        return True
    (seat,) = asked
    # Every question here has `min_choices`, so they are listed already.
    _, choices = asked[seat]
    if not _is_forced(game.state, choices):
        return False
    game.act(seat, choices[0], "")
    return True


def _is_forced(state: State, choices: Sequence[Message]) -> bool:
    """Whether public facts alone leave no real choice, so that the first is played without asking."""
    if state.phase is Phase.MUSTER:
        return len(choices) == 1 and reinforcing.last_unit_in_supply(state)
    return len(choices) == 1 or (state.phase is Phase.ADVANCE and advancing.only_tens_march(state, choices))


def _end_phase(game: Game[State]) -> None:
    match game.state.phase:
        case Phase.MUSTER:
            game.emit(pb.MusterEnded())
        case Phase.REINFORCE:
            reinforcing.reveal(game)
        case Phase.DECLARE | Phase.BETWEEN_DEALS:
            next_engagement(game)
        case Phase.DEAL:
            losses.decide(game)
        case Phase.AFTERMATH:
            game.emit(pb.EngagementEnded())
        case Phase.STORM:
            game.emit(pb.AdvanceBegan())
        case Phase.ADVANCE:
            end_advance(game)
        case Phase.CHARGE:
            _end_turn(game)


def end_advance(game: Game[State]) -> None:
    if game.state.version.charge:
        losses.charge(game)
    else:
        _end_turn(game)


def _end_turn(game: Game[State]) -> None:
    if game.state.turn >= game.state.rules.max_turns:
        # The Sevens have held out (SV31).
        game.finish([SEVENS], "wall_held", Ending.ENDING_CAP)
    else:
        begin_turn(game)


def begin_turn(game: Game[State]) -> None:
    game.emit(pb.TurnBegan(turn=game.state.turn + 1))


def next_engagement(game: Game[State]) -> None:
    """Go on to the next engagement in the order declared (SV10). A smokescreen may have emptied one side (SV29)."""
    engagements = game.state.engagements
    if not engagements:
        losses.storm(game)
    elif engagements[0].battlements and engagements[0].cells:
        dealing.begin_deal(game)
    else:
        game.emit(pb.EngagementAbandoned())
