"""The game's class: its setup, and which rule answers each action."""

from collections.abc import Mapping
from typing import Any

from google.protobuf.message import Message

from match_api.cards.v1.deck_pb2 import Deck
from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.errors import MatchError
from match_domain.engine.game import Game, GameSetup
from match_domain.games.four789 import advancing, dealing, declaring, declining, losses, reinforcing, turns
from match_domain.games.four789.events import HANDLERS
from match_domain.games.four789.objections import objection
from match_domain.games.four789.state import SEVENS, HouseRules, State
from match_domain.games.four789.versions import VERSIONS
from match_domain.games.four789.view import view


class Four789(Game[State]):
    handlers = HANDLERS
    question_table = turns.QUESTIONS
    passive_actions = (pb.Decline, pb.Fight, pb.EndAdvance)

    def __init__(self, setup: GameSetup) -> None:
        rules = HouseRules(
            depth=int(setup.options["depth"]),
            sevens_per_turn=int(setup.options["sevens_per_turn"]),
            any_range=setup.options["siege"] == "any_range",
            max_turns=int(setup.options["max_turns"]),
        )
        state = State(rules, VERSIONS[setup.rules_version])
        state.sides[SEVENS].commander_waits = state.version.commander_waits
        super().__init__(setup, state)

    def start(self, decks: Mapping[int, Deck]) -> None:
        """Begin turn 1, whose reinforcement is all the setup that there is (SV3)."""
        turns.begin_turn(self)

    def objection(self, seat: int, action: Message) -> MatchError:
        return objection(self.state, seat, self.questions()[seat], action)

    def act(self, seat: int, action: Any, text: str) -> None:
        state = self.state
        # A failed class pattern is slow on a message.
        match type(action):
            case pb.Call:
                dealing.call(self, seat, action)
            case pb.Move:
                advancing.move(self, action)
            case pb.Muster:
                reinforcing.muster(self, action)
            case pb.EngageUnit | pb.EngageLane | pb.EngageRow:
                self.emit(pb.EngagementDeclared(engagement=declaring.engagement_of(state, action).shown))
            case pb.Reinforce:
                reinforcing.reinforce(self, action)
            case pb.Decline:
                declining.decline(self, seat)
            case pb.Fight:
                turns.next_engagement(self)
            case pb.EndAdvance:
                turns.end_advance(self)
            case pb.Redraw:
                dealing.redraw(self, seat, action)
            case pb.Appoint:
                grounds = losses.appointment(state, seat)
                self.emit(pb.CommanderAppointed(seat=seat, card=action.card, appointment=grounds))
            case pb.FireSmokescreen:
                self.emit(pb.SmokescreenFired(card=action.card, battlement=action.battlement))
            case pb.KeepSpy:
                self.emit(pb.SpyKept(card=action.card))
            case pb.Taunt:
                self.emit(pb.TauntIssued())
            case pb.AcceptTaunt:
                self.emit(pb.EngagementDeclared(engagement=declaring.taunt_engagement(state).shown))
                turns.next_engagement(self)

    def take_forced_step(self) -> bool:
        return turns.take_forced_step(self)

    def view(self) -> pb.View:
        return view(self.state)
