"""The aggregate: who is asked what, which rule answers each action, and what happens in between."""

from collections.abc import Mapping, Sequence

from google.protobuf.message import Message

from match_api.cards.v1.deck_pb2 import Deck
from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.errors import MatchError
from match_domain.engine.game import Game, GameSetup, until_next_event
from match_domain.games.four789 import dealing, declaring, losses, reinforcing, turns
from match_domain.games.four789.objections import objection
from match_domain.games.four789.state import HouseRules, State
from match_domain.games.four789.view import view

# What Decline turns down, by question.
OFFERS = {
    "reinforce": pb.OFFER_COMMANDER,
    "taunt": pb.OFFER_TAUNT,
    "answer": pb.OFFER_TAUNT,
    "redraw": pb.OFFER_REDRAW,
    "smokescreen": pb.OFFER_SMOKESCREEN,
    "spy": pb.OFFER_SPY,
    "commander": pb.OFFER_COMMANDER,
}


class Four789(Game[State]):
    passive_actions = (pb.Decline, pb.Fight, pb.EndAdvance)

    def __init__(self, setup: GameSetup) -> None:
        rules = HouseRules(
            depth=int(setup.options["depth"]),
            sevens_per_turn=int(setup.options["sevens_per_turn"]),
            any_range=setup.options["siege"] == "any_range",
            max_turns=int(setup.options["max_turns"]),
        )
        super().__init__(setup, State(rules))

    def start(self, decks: Mapping[int, Deck]) -> None:
        """SV3: setup is the first turn's reinforcement."""
        turns.begin_turn(self)

    @until_next_event
    def _open_question(self) -> tuple[turns.Question, list[Message]] | None:
        return turns.open_question(self.state)

    def questions(self) -> dict[int, str]:
        asked = self._open_question()
        return {asked[0].seat: asked[0].word} if asked else {}

    def legal_actions(self, seat: int) -> Sequence[Message]:
        asked = self._open_question()
        return asked[1] if asked and asked[0].seat == seat else ()

    def objection(self, seat: int, action: Message) -> MatchError:
        return objection(self.state, seat, self.questions()[seat], action)

    def act(self, seat: int, action: Message, text: str) -> None:
        state = self.state
        match action:
            case pb.Call():
                dealing.call(self, seat, action)
            case pb.Move():
                card = state.units[action.origin].shown
                self.emit(pb.UnitMoved(card=card, origin=action.origin, target=action.target))
            case pb.Muster():
                reinforcing.muster(self, action)
            case pb.EngageUnit() | pb.EngageLane() | pb.EngageRow():
                self.emit(pb.EngagementDeclared(engagement=declaring.engagement_of(state, action).shown))
            case pb.Reinforce():
                reinforcing.reinforce(self, action)
            case pb.Decline():
                self.emit(pb.OfferDeclined(seat=seat, offer=OFFERS[self.questions()[seat]]))
            case pb.Fight():
                turns.next_engagement(self)
            case pb.EndAdvance():
                losses.charge(self)
            case pb.Redraw():
                dealing.redraw(self, seat, action)
            case pb.Appoint():
                grounds = losses.appointment(state, seat)
                self.emit(pb.CommanderAppointed(seat=seat, card=action.card, appointment=grounds))
            case pb.FireSmokescreen():
                self.emit(pb.SmokescreenFired(card=action.card, battlement=action.battlement))
            case pb.KeepSpy():
                self.emit(pb.SpyKept(card=action.card))
            case pb.Taunt():
                self.emit(pb.TauntIssued())
            case pb.AcceptTaunt():
                self.emit(pb.EngagementDeclared(engagement=declaring.taunt_engagement(state).shown))
                turns.next_engagement(self)

    def take_forced_step(self) -> bool:
        asked = self._open_question()
        if asked is None:
            turns.end_phase(self)
            return True
        question, choices = asked
        if not turns.foregone(self.state, choices):
            return False
        self.act(question.seat, choices[0], "")
        return True

    def view(self) -> pb.View:
        return view(self.state)
