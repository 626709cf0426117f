"""The game's class: its setup, and which rule answers each action."""

from collections.abc import Mapping

from google.protobuf.message import Message

from match_api.cards.v1.deck_pb2 import Deck
from match_api.friends.v1 import friends_pb2 as pb
from match_domain.engine.errors import MatchError
from match_domain.engine.game import Game, GameSetup
from match_domain.games.friends import plays, rounds, swaps, turns
from match_domain.games.friends.calculation import recalculate
from match_domain.games.friends.cards import by_name
from match_domain.games.friends.events import HANDLERS
from match_domain.games.friends.objections import objection
from match_domain.games.friends.state import Phase, Side, State, spot_of
from match_domain.games.friends.view import view


class Friends(Game[State]):
    handlers = HANDLERS
    question_table = turns.QUESTIONS
    passive_actions = (pb.PassTurn, pb.ConfirmSwaps)
    events_recur = True

    def __init__(self, setup: GameSetup) -> None:
        sides = {seat: Side() for seat in range(1, setup.seats + 1)}
        super().__init__(setup, State(by_name(setup.materials), int(setup.options["rounds"]), sides, [*sides]))
        self._card_set: pb.CardSet = setup.materials

    def start(self, decks: Mapping[int, Deck]) -> None:
        rounds.take_decks(self, decks, self._card_set.decks)
        rounds.begin_round(self)

    def objection(self, seat: int, action: Message) -> MatchError:
        return objection(self.state, seat, action)

    def act(self, seat: int, action: Message, text: str) -> None:
        match action:
            case pb.PlayFriend():
                plays.play_friend(self, seat, action)
            case pb.ImplementIdea():
                plays.implement_idea(self, seat, action)
            case pb.DrawCard():
                plays.draw_card(self, seat, pb.DRAW_REASON_CHOICE)
            case pb.PassTurn():
                plays.pass_turn(self, seat, forced=False)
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
                plays.begin_next_turn(self)
            recalculate(self)
        elif seat == state.active:
            rounds.call_next_opener(self)

    def take_forced_step(self) -> bool:
        return turns.take_forced_step(self)

    def view(self) -> pb.View:
        return view(self.state, self._card_set)
