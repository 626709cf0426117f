"""The aggregate: who is asked what, and which rule answers each action."""

from collections.abc import Mapping, Sequence

from google.protobuf.message import Message

from match_api.cards.v1.deck_pb2 import Deck
from match_api.friends.v1 import friends_pb2 as pb
from match_domain.engine.errors import MatchError
from match_domain.engine.game import Game, GameSetup
from match_domain.games.friends import rounds, swaps, turns
from match_domain.games.friends.calculation import recalculate
from match_domain.games.friends.cards import by_name
from match_domain.games.friends.objections import objection
from match_domain.games.friends.state import Phase, Side, State, spot_of
from match_domain.games.friends.view import view


class Friends(Game[State]):
    passive_actions = (pb.PassTurn, pb.ConfirmSwaps)

    def __init__(self, setup: GameSetup) -> None:
        sides = {seat: Side() for seat in range(1, setup.seats + 1)}
        super().__init__(setup, State(by_name(setup.materials), int(setup.options["rounds"]), sides, [*sides]))
        self._card_set: pb.CardSet = setup.materials

    def start(self, decks: Mapping[int, Deck]) -> None:
        rounds.take_decks(self, decks, self._card_set.decks)
        rounds.begin_round(self)

    def questions(self) -> dict[int, str]:
        state = self.state
        if state.phase is Phase.BETWEEN_ROUNDS:
            return {seat: "swap" for seat in state.swappers if state.sides[seat].swaps_left}
        return {state.active: "turn" if state.phase is Phase.TURNS else "choose"}

    def legal_actions(self, seat: int) -> Sequence[Message]:
        state = self.state
        match state.phase:
            case Phase.TURNS:
                return turns.turn_actions(state, seat)
            case Phase.BETWEEN_ROUNDS:
                return swaps.swap_actions(state.sides[seat])
            case Phase.OPENING:
                return [pb.ChooseFriend(chosen=spot.shown) for spot in rounds.opener_choices(state) if spot]

    def objection(self, seat: int, action: Message) -> MatchError:
        return objection(self.state, seat, action)

    def act(self, seat: int, action: Message, text: str) -> None:
        match action:
            case pb.PlayFriend():
                turns.play_friend(self, seat, action)
            case pb.ImplementIdea():
                turns.implement_idea(self, seat, action)
            case pb.DrawCard():
                turns.draw_card(self, seat, pb.DRAW_REASON_CHOICE)
            case pb.PassTurn():
                turns.pass_turn(self, seat, forced=False)
            case pb.ChooseFriend():
                rounds.resolve_opener(self, spot_of(action.chosen))
            case pb.Swap():
                swaps.choose_swap(self, seat, action)
            case pb.ConfirmSwaps():
                self.emit(pb.SwapsConfirmed(seat=seat))

    def withdraw(self, seat: int) -> None:
        super().withdraw(seat)
        state = self.state
        if state.phase is Phase.TURNS:
            if seat == state.active:
                turns.begin_next_turn(self)
            recalculate(self)
        elif seat == state.active:
            rounds.call_next_opener(self)

    def view(self) -> pb.View:
        return view(self.state, self._card_set)

    def take_forced_step(self) -> bool:
        state = self.state
        match state.phase:
            case Phase.TURNS if turns.all_passed(state):
                rounds.end_round(self)
            case Phase.TURNS:
                return turns.take_forced_turn(self)
            case Phase.OPENING:
                chosen, *others = rounds.opener_choices(state)
                if others:
                    return False
                rounds.resolve_opener(self, chosen)
            case Phase.BETWEEN_ROUNDS:
                if self.questions():
                    return False
                swaps.make_swaps(self)
                rounds.begin_round(self)
        return True
