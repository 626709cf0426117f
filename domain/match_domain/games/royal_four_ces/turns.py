"""What each phase asks, and the frame of a turn."""

from google.protobuf.message import Message

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_api.v1.games_pb2 import Ending
from match_domain.engine.game import Game, other
from match_domain.engine.playing_cards import naming_a_card
from match_domain.engine.questions import Question, QuestionTable
from match_domain.games.royal_four_ces import drawing, field, placing, strikes
from match_domain.games.royal_four_ces.state import Phase, State

HAND_LIMIT = 5

_END_TURN = pb.EndTurn()
_discard = naming_a_card(pb.Discard)


def _active(state: State) -> list[int]:
    return [state.active]


def _answering(state: State) -> list[int]:
    return [strikes.answering(state)]


def _turn_actions(state: State, seat: int) -> list[Message]:
    return [
        _END_TURN,
        *field.field_actions(state, seat),
        *strikes.declarations(state, seat),
        *drawing.refreshes(state, seat),
    ]


def _discards(state: State, seat: int) -> list[Message]:
    return [_discard(card) for card in state.sides[seat].hand.known]


QUESTIONS: QuestionTable[State] = {
    Phase.SUITS: (Question("suit", _active, placing.suit_choices),),
    Phase.PLACING: (Question("place", placing.placers, placing.placements),),
    Phase.TURN: (Question("turn", _active, _turn_actions),),
    Phase.PLEDGING: (Question("pledge", _active, strikes.pledges),),
    Phase.COUNTERING: (Question("counter", _answering, strikes.counters),),
    Phase.AIMING: (Question("aim", _active, strikes.aims),),
    Phase.SPREADING: (Question("spread", _active, strikes.spreads),),
    Phase.DISCARDING: (Question("discard", _active, _discards),),
}


def take_forced_step(game: Game[State]) -> bool:
    """Go on from the placing to the first turn, which is the one step that no action leads to by itself."""
    if game.state.phase is not Phase.PLACING or game.open_questions():
        return False
    placing.finish_setup(game)
    _begin_turn(game, game.state.active)
    return True


def _begin_turn(game: Game[State], seat: int) -> None:
    """Begin a turn: draw one card, then roll for Field Actions (RF6)."""
    game.emit(pb.TurnBegan(seat=seat, turn=game.state.turn + 1))
    drawing.draw(game, seat, 1)
    game.emit(pb.FieldDieRolled(seat=seat, roll=game.roll("field die", 6)))


def end_turn(game: Game[State], seat: int) -> None:
    """End the turn once the hand is down to five cards (RF10). The last turn ends in a draw (RF28)."""
    state = game.state
    if len(state.sides[seat].hand) > HAND_LIMIT:
        game.emit(pb.HandOverLimit(seat=seat))
    elif state.turn >= state.rules.max_turns:
        game.finish_drawn(game.seats, "turn_limit", Ending.ENDING_CAP)
    else:
        _begin_turn(game, other(seat))


def discard(game: Game[State], seat: int, action: pb.Discard) -> None:
    game.emit(pb.CardDiscarded(seat=seat, card=action.card))
    end_turn(game, seat)
