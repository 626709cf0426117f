"""The aggregate: who is asked what, and which rule answers each action."""

from collections.abc import Mapping, Sequence

from google.protobuf.message import Message

from match_api.cards.v1.deck_pb2 import Deck
from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.errors import MatchError
from match_domain.engine.game import Game, GameSetup
from match_domain.games.royal_four_ces import field, strikes, turns
from match_domain.games.royal_four_ces.board import board_of
from match_domain.games.royal_four_ces.objections import objection
from match_domain.games.royal_four_ces.state import HouseRules, Phase, State
from match_domain.games.royal_four_ces.view import view

_END_TURN = pb.EndTurn()
_QUESTIONS = {
    Phase.SUITS: "suit",
    Phase.TURN: "turn",
    Phase.PLEDGING: "pledge",
    Phase.AIMING: "aim",
    Phase.SPREADING: "spread",
    Phase.DISCARDING: "discard",
}


class RoyalFourCes(Game[State]):
    passive_actions = (pb.Decline, pb.EndTurn)

    def __init__(self, setup: GameSetup) -> None:
        rules = HouseRules(
            one_clash_a_card=setup.options["clashes_per_card"] == "1",
            lock_lifts=setup.options["lock"] == "lifts_on_death",
            max_turns=int(setup.options["max_turns"]),
        )
        super().__init__(setup, State(board_of(tuple(setup.materials.rows)), rules))

    def start(self, decks: Mapping[int, Deck]) -> None:
        turns.deal(self)

    def questions(self) -> dict[int, str]:
        state = self.state
        if state.phase is Phase.PLACING:
            return {seat: "place" for seat, side in state.sides.items() if side.hand}
        if state.phase is Phase.COUNTERING:
            return {strikes.answering(state): "counter"}
        return {state.active: _QUESTIONS[state.phase]}

    def legal_actions(self, seat: int) -> Sequence[Message]:
        state = self.state
        hand = state.sides[seat].hand.known
        match state.phase:
            case Phase.TURN:
                refreshes = () if state.refreshed else turns.refreshes(tuple(hand))
                return [
                    _END_TURN,
                    *field.field_actions(state, seat),
                    *strikes.declarations(state, seat),
                    *refreshes,
                ]
            case Phase.SUITS:
                return turns.suit_choices(state, seat)
            case Phase.PLACING:
                return turns.placements(state, seat)
            case Phase.PLEDGING:
                return strikes.pledges(state, seat)
            case Phase.COUNTERING:
                return strikes.counters(state, seat)
            case Phase.AIMING:
                return strikes.aims(state.board)
            case Phase.SPREADING:
                return strikes.spreads(state.board, state.strike.aimed_at, strikes.range_points(state))
            case Phase.DISCARDING:
                return [pb.Discard(card=card.shown) for card in hand]

    def objection(self, seat: int, action: Message) -> MatchError:
        return objection(self.state, seat, action)

    def act(self, seat: int, action: Message, text: str) -> None:
        match action:
            case pb.Move():
                field.move(self, seat, action)
            case pb.EndTurn():
                turns.end_turn(self, seat)
            case pb.Add():
                field.add(self, seat, action)
            case pb.Refresh():
                turns.refresh(self, seat, action)
            case pb.StrikeFromHand():
                strikes.strike_from_hand(self, seat, action)
            case pb.StrikeFromGrid():
                self.emit(pb.GridStrikeDeclared(seat=seat, striker=action.striker))
            case pb.Pledge():
                strikes.pledge(self, seat, action)
            case pb.Counter():
                strikes.counter(self, seat, action)
            case pb.Decline():
                strikes.decline(self, seat)
            case pb.Aim():
                strikes.aim(self, seat, action)
            case pb.Spread():
                strikes.land(self, seat, action.shares)
            case pb.Discard():
                turns.discard(self, seat, action)
            case pb.ChooseSuit():
                turns.choose_suit(self, seat, action)
            case pb.Place():
                turns.place(self, seat, action)

    def view(self) -> pb.View:
        return view(self.state)
