"""Rex in sentences and on the table."""

from dataclasses import replace
from typing import ClassVar

from google.protobuf.message import Message

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.games.rex.exchanges import attack_of, block_of
from match_domain.games.rex.pieces import WEAPON, Fighter
from match_domain.games.rex.scene.decisions import situation, why_no_choice
from match_domain.games.rex.scene.offers import offer
from match_domain.games.rex.scene.reasons import reason
from match_domain.games.rex.scene.sentences import tell
from match_domain.games.rex.scene.table import table
from match_domain.games.rex.scene.taps import taps
from match_domain.games.rex.scene.words import Words
from match_domain.games.rex.state import State
from match_domain.scenes.parts import Line, Part, Roll
from match_domain.scenes.scene import Scene


class RexScene(Scene[State]):
    conditions: ClassVar = {
        "last_standing": "as the last one standing",
        "fell_together": "by falling in the same exchange",
        "turn_limit": "at the turn limit",
    }
    prompts: ClassVar = {
        "weapon": "pick your weapon",
        "armour": "pick your armour",
        "turn": "take your turn",
        "spell": "cast a spell on this exchange, or decline",
        "curse": "curse your killer, or decline",
        "trade_cards": "choose the cards to trade",
        "terms": "state your terms",
        "confirm": "confirm the trade, or walk away",
        "bid": "bid or pass",
        "upgrade": "place your upgrade",
    }

    @property
    def _words(self) -> Words:
        return Words(self.state, self.name)

    def tell(self, event: Message) -> Line:
        return replace(tell(self._words, event), reason=reason(self._words, event))

    def table(self) -> list[Part]:
        return table(self._words)

    def offer(self, seat: int, action: Message) -> tuple[str, str]:
        return offer(self._words, seat, action)

    def taps(self, seat: int, action: Message) -> tuple[str, ...]:
        return taps(self.state, seat, action)

    def situation(self, seat: int) -> str:
        return situation(self._words, seat)

    def why_no_choice(self, seat: int) -> str:
        return why_no_choice(self._words, seat)

    def standing(self, seat: int) -> dict[str, int]:
        state, mat = self.state, self.state.mats[seat]
        if seat not in state.living:
            return {"HP": 0, "Gold": 0, "Attack": 0, "Block": 0}
        attack = attack_of(state, Fighter(seat)) if WEAPON in mat.gear else 0
        return {"HP": mat.hp, "Gold": mat.gold, "Attack": attack, "Block": block_of(state, seat)}

    def rolls(self, event: Message) -> list[Roll]:
        match event:
            case pb.OrderDiceRolled():
                return [Roll(die.seat, "Order die", die.roll, 6) for die in event.dice]
            case pb.MonsterDieRolled():
                return [Roll(event.seat, "Monsters drawn", event.roll, 4)]
            case pb.AuctionDieRolled():
                return [Roll(event.seat, "Lots drawn", event.roll, 4)]
            case pb.ExchangeRolled():
                return [self._fight_die(throw.fighter, throw.roll) for throw in (event.attacker, event.defender)]
            case pb.StanceChanged() if event.roll:
                return [self._fight_die(event.fighter, event.roll)]
        return []

    def _fight_die(self, fighter: pb.Fighter, roll: int) -> Roll:
        """A monster's die is the luck of the seat that fights it."""
        if fighter.seat:
            return Roll(fighter.seat, "Fight die", roll, 6)
        return Roll(self.state.active, "Monster's die", roll, 6)


SCENE = RexScene
