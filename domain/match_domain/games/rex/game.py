"""The game's class: its setup, and which rule answers each action."""

from collections.abc import Mapping

from google.protobuf.message import Message

from match_api.cards.v1.deck_pb2 import Deck
from match_api.rex.v1 import rex_pb2 as pb
from match_domain.engine.errors import MatchError
from match_domain.engine.game import Game, GameSetup
from match_domain.games.rex import auctions, curses, exchanges, order, spells, trades, turns
from match_domain.games.rex.cards import catalogue_of
from match_domain.games.rex.events import HANDLERS
from match_domain.games.rex.objections import objection
from match_domain.games.rex.state import HouseRules, Phase, State
from match_domain.games.rex.versions import VERSIONS
from match_domain.games.rex.view import view


class Rex(Game[State]):
    handlers = HANDLERS
    question_table = turns.QUESTIONS
    passive_actions = (pb.Decline, pb.PassUp)
    actions_with_text = (pb.StateTerms,)
    secret_numbers = ((pb.TermsStated, "gold"),)

    def __init__(self, setup: GameSetup) -> None:
        options = setup.options
        rules = HouseRules(
            start_hp=int(options["start_hp"]),
            always_interfere=options["interfere"] == "always",
            heal_between_rounds=options["heal_between_rounds"] == "full",
            refund_losing_bids=options["losing_bids"] == "refunded",
            upgrades_to_complete=int(options["upgrades_to_complete"]),
            pvp_delay=int(options["pvp_delay"]),
            max_pve_rounds=int(options["max_pve_rounds"]),
            max_turns=int(options["max_turns"]),
        )
        version = VERSIONS[setup.rules_version]
        super().__init__(setup, State.unopened(setup.indexed(catalogue_of), version, rules, setup.seats))

    def start(self, decks: Mapping[int, Deck]) -> None:
        order.open_draft(self)

    def objection(self, seat: int, action: Message) -> MatchError:
        return objection(self.state, seat, self.questions()[seat], action)

    def default_action(self, seat: int) -> Message:
        """What a timeout plays (G7). It opens no trade, which would only bring the same seat another decision."""
        legal = self.legal_actions(seat)
        fights = [action for action in legal if isinstance(action, pb.Fight)]
        if fights and pb.PassUp() not in legal:
            return self.chance.choose("default action", fights)
        return super().default_action(seat)

    def act(self, seat: int, action: Message, text: str) -> None:
        phase = self.state.phase
        match action:
            case pb.Fight():
                exchanges.fight(self, action)
            case pb.Decline() if phase is Phase.SPELLS:
                self.emit(pb.SpellDeclined(seat=seat))
            case pb.Decline() if phase is Phase.TRADE:
                self.emit(pb.TradeDeclined(seat=seat))
            case pb.Decline():
                self.emit(pb.BelongingsDiscarded(seat=seat))
            case pb.PassUp() if phase is Phase.TURN:
                self.emit(pb.TurnPassed(seat=seat))
            case pb.PassUp():
                self.emit(pb.BidPassed(seat=seat))
            case pb.ProposeTrade():
                self.emit(pb.TradeProposed(seat=seat, partner=action.partner))
            case pb.OfferCards():
                trades.offer_cards(self, seat, action)
            case pb.StateTerms():
                trades.state_terms(self, seat, action, text)
            case pb.ConfirmTrade():
                trades.confirm(self)
            case pb.CastSpell():
                spells.cast(self, seat, action)
            case pb.Bid():
                auctions.bid(self, seat, action)
            case pb.PlaceUpgrade():
                auctions.place_upgrade(self, action.slot)
            case pb.PlayCurse():
                curses.play(self, seat, action)
            case pb.PickGear():
                order.pick(self, action)

    def contenders(self) -> set[int]:
        return set(self.state.living)

    def withdraw(self, seat: int) -> None:
        """Take a resigned seat out as a death with no killer, so that it brings no curse and no auction (G1)."""
        super().withdraw(seat)
        if seat in self.state.departing:
            self.emit(pb.BelongingsDiscarded(seat=seat))

    def take_forced_step(self) -> bool:
        return turns.take_forced_step(self)

    def view(self) -> pb.View:
        return view(self.state)
