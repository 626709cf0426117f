"""The game's class: its setup, and which rule answers each action."""

from collections.abc import Mapping
from typing import Any

from google.protobuf.message import Message

from match_api.cards.v1.deck_pb2 import Deck
from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.errors import MatchError
from match_domain.engine.game import Game, GameSetup
from match_domain.games.royal_four_ces import drawing, field, placing, strikes, turns
from match_domain.games.royal_four_ces.board import board_of
from match_domain.games.royal_four_ces.events import HANDLERS
from match_domain.games.royal_four_ces.objections import objection
from match_domain.games.royal_four_ces.state import HouseRules, State
from match_domain.games.royal_four_ces.view import view


class RoyalFourCes(Game[State]):
    handlers = HANDLERS
    question_table = turns.QUESTIONS
    passive_actions = (pb.Decline, pb.EndTurn)

    def __init__(self, setup: GameSetup) -> None:
        rules = HouseRules(
            one_clash_a_card=setup.options["clashes_per_card"] == "1",
            lock_lifts=setup.options["lock"] == "lifts_on_death",
            max_turns=int(setup.options["max_turns"]),
        )
        super().__init__(setup, State(board_of(tuple(setup.materials.rows)), rules))

    def start(self, decks: Mapping[int, Deck]) -> None:
        placing.deal(self)

    def objection(self, seat: int, action: Message) -> MatchError:
        return objection(self.state, seat, action)

    def act(self, seat: int, action: Any, text: str) -> None:
        # A failed class pattern is slow on a message.
        match type(action):
            case pb.Move:
                field.move(self, seat, action)
            case pb.EndTurn:
                turns.end_turn(self, seat)
            case pb.Add:
                field.add(self, seat, action)
            case pb.Refresh:
                drawing.refresh(self, seat, action)
            case pb.StrikeFromHand:
                strikes.strike_from_hand(self, seat, action)
            case pb.StrikeFromGrid:
                self.emit(pb.GridStrikeDeclared(seat=seat, striker=action.striker))
            case pb.Pledge:
                strikes.pledge(self, seat, action)
            case pb.Counter:
                strikes.counter(self, seat, action)
            case pb.Decline:
                strikes.decline(self, seat)
            case pb.Aim:
                strikes.aim(self, seat, action)
            case pb.Spread:
                strikes.land(self, seat, action.shares)
            case pb.Discard:
                turns.discard(self, seat, action)
            case pb.ChooseSuit:
                placing.choose_suit(self, seat, action)
            case pb.Place:
                placing.place(self, seat, action)

    def take_forced_step(self) -> bool:
        return turns.take_forced_step(self)

    def view(self) -> pb.View:
        return view(self.state)
