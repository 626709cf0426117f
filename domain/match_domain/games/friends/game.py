"""The game's class: its setup, and which rule answers each action."""

from collections.abc import Callable, Mapping
from typing import Any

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

_RULES: dict[type[Message], Callable[[Game[State], int, Any], None]] = {
    pb.PlayFriend: plays.play_friend,
    pb.ImplementIdea: plays.implement_idea,
    pb.DrawCard: lambda game, seat, _: plays.draw_card(game, seat, pb.DRAW_REASON_CHOICE),
    pb.PassTurn: lambda game, seat, _: plays.pass_turn(game, seat, forced=False),
    pb.ChooseFriend: lambda game, _, action: rounds.resolve_opener(game, spot_of(action.chosen)),
    pb.Swap: swaps.choose_swap,
    pb.ConfirmSwaps: lambda game, seat, _: swaps.confirm_swaps(game, seat),
}


class Friends(Game[State]):
    handlers = HANDLERS
    question_table = turns.QUESTIONS
    passive_actions = (pb.PassTurn, pb.ConfirmSwaps)
    events_recur = True

    def __init__(self, setup: GameSetup) -> None:
        sides = {seat: Side() for seat in range(1, setup.seats + 1)}
        super().__init__(setup, State(setup.indexed(by_name), int(setup.options["rounds"]), sides, [*sides]))
        self._card_set: pb.CardSet = setup.materials
        self._ready_decks = setup.indexed(rounds.ready_decks)

    def start(self, decks: Mapping[int, Deck]) -> None:
        rounds.take_decks(self, decks, self._ready_decks)
        rounds.begin_round(self)

    def objection(self, seat: int, action: Message) -> MatchError:
        return objection(self.state, seat, action)

    def act(self, seat: int, action: Message, text: str) -> None:
        _RULES[type(action)](self, seat, action)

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
        return turns.FORCED_STEPS[self.state.phase](self)

    def view(self) -> pb.View:
        return view(self.state, self._card_set)
