"""Phrases that the sentences, the offers and the table share."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.engine.card_checks import word
from match_domain.games.rex.card_text import card_text
from match_domain.games.rex.exchanges import blows
from match_domain.games.rex.pieces import ARMOUR, WEAPON, Fighter, Side, fighter_of
from match_domain.games.rex.state import State
from match_domain.scenes.parts import listed

SLOTS = {WEAPON: "weapon", ARMOUR: "armour"}
STANCES = {pb.STANCE_MISS: "miss", pb.STANCE_BLOCK: "block", pb.STANCE_ATTACK: "attack"}


class Words(NamedTuple):
    state: State
    name: Callable[[int], str]

    def fighter(self, fighter: Fighter | pb.Fighter) -> str:
        if fighter.seat:
            return self.name(fighter.seat)
        return self.monster(fighter.monster, self.state.monsters[fighter.monster].card)

    def monster(self, number: int, card: str) -> str:
        """Only copies need a number to tell them apart."""
        return f"{card} #{number}" if self.state.cards[card].copies > 1 else card

    def text(self, card: str) -> str:
        return card_text(self.state.cards[card])

    def explained(self, card: str) -> str:
        """A card's name with its text in brackets."""
        text = self.text(card).removesuffix(".")
        return f"{card} ({text[0].lower()}{text[1:]})"

    def outcome(self, seat: int, sides: Mapping[Fighter, Side]) -> str:
        """What the blows of an exchange would do, as told to a seat."""
        wounds = []
        for blow in blows(self.state, sides):
            you = fighter_of(blow.target) == Fighter(seat)
            who, ending = ("you", "") if you else (self.fighter(blow.target), "s")
            if not blow.hp:
                wounds.append(f"{who} die{ending}")
            elif blow.damage:
                wounds.append(f"{who} lose{ending} {blow.damage} of {blow.hp + blow.damage} HP")
        return listed(wounds) or "nobody is hurt"

    def kind(self, card: str) -> str:
        return word(pb.CardKind, self.state.cards[card].kind)


def goods(gold: int, cards: Sequence[str]) -> str:
    return listed([*cards, *[f"{gold} gold"] * bool(gold)]) or "nothing"


def in_quotes(promise: str) -> str:
    return f"“{' '.join(promise.split())}”"
