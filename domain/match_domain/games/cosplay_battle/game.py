"""The game's class: its setup, and which rule answers each action."""

from collections.abc import Mapping

from google.protobuf.message import Message

from match_api.cards.v1.deck_pb2 import Deck
from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.errors import MatchError
from match_domain.engine.game import Game, GameSetup
from match_domain.games.cosplay_battle import attacks, between_turns, drawing, plays, rounds, turns
from match_domain.games.cosplay_battle.cards import catalogue_of
from match_domain.games.cosplay_battle.decks import deck_list, max_copies
from match_domain.games.cosplay_battle.events import HANDLERS
from match_domain.games.cosplay_battle.objections import objection
from match_domain.games.cosplay_battle.state import HouseRules, State
from match_domain.games.cosplay_battle.versions import VERSIONS
from match_domain.games.cosplay_battle.view import view


class CosplayBattle(Game[State]):
    handlers = HANDLERS
    question_table = turns.QUESTIONS
    passive_actions = (pb.KeepBench, pb.EndTurn)
    secret_numbers = ((pb.ActiveChosen, "slot"), (pb.Side, "chosen_slot"))

    def __init__(self, setup: GameSetup) -> None:
        rules = HouseRules(
            costs_consumed=setup.options["costs"] == "consumed",
            best_of=int(setup.options["best_of"]),
            max_turns=int(setup.options["max_turns"]),
            plays_limited=setup.options.get("plays") == "limited",
        )
        super().__init__(setup, State(setup.indexed(catalogue_of), rules, VERSIONS[setup.rules_version]))
        self._card_set: pb.CardSet = setup.materials
        self._max_copies = max_copies(setup.options)

    def start(self, decks: Mapping[int, Deck]) -> None:
        for seat in self.seats:
            rounds.present_deck(self, seat, deck_list(self._card_set, seat, decks, self._max_copies))
        rounds.begin_round(self)

    def objection(self, seat: int, action: Message) -> MatchError:
        return objection(self.state, seat, action)

    def default_action(self, seat: int) -> Message:
        """After a 5, a timeout ends the turn in the one way that is left (CB15)."""
        return pb.BasicAttack() if attacks.must_attack(self.state) else super().default_action(seat)

    def act(self, seat: int, action: Message, text: str) -> None:
        match action:
            case pb.Play():
                plays.play(self, seat, action.card)
            case pb.Attach():
                self.emit(pb.CardAttached(seat=seat, card=action.card))
            case pb.DrawActionCard():
                drawing.draw(self, seat, 1)
            case pb.DrawPlayerCard():
                drawing.draw_player_card(self, seat)
            case pb.BasicAttack():
                between_turns.end_with_attack(self, seat, attacks.basic_attack(self.state, seat))
            case pb.SpecialAttack():
                between_turns.end_with_attack(self, seat, attacks.special_attack(self.state, seat))
            case pb.SwapAttack():
                plays.swap_attack(self, seat, action)
            case pb.UseAbility():
                plays.use_ability(self, seat)
            case pb.Switch():
                between_turns.switch(self, seat, action.slot)
            case pb.EndTurn():
                between_turns.end_without_attack(self, seat)
            case pb.Discard():
                between_turns.discard(self, seat, action.card)
            case pb.Replace():
                self.emit(pb.BenchReplaced(seat=seat, slot=action.slot))
            case pb.KeepBench():
                self.emit(pb.BenchKept(seat=seat))
            case pb.ChooseActive():
                between_turns.choose_active(self, seat, action.slot)

    def view(self) -> pb.View:
        return view(self.state, self._card_set)
