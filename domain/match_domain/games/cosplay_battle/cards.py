"""A card set as plain values, indexed by name."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.materials import cached_by_card_set

Kind: TypeAlias = pb.CardKind.ValueType
# One kind for each card that must be attached.
Cost = tuple[Kind, ...]

SMALLEST_DECK = 40
LARGEST_DECK = 60
# What every plain Action Card and every face of the die is worth.
POINTS = 10
# The kinds that can be attached, by their fields in a Cost.
COST_KINDS = {
    "power_attack": pb.CARD_KIND_POWER_ATTACK,
    "attack_swap": pb.CARD_KIND_ATTACK_SWAP,
    "defense_gain": pb.CARD_KIND_DEFENSE_GAIN,
    "defense_break": pb.CARD_KIND_DEFENSE_BREAK,
    "health_gain": pb.CARD_KIND_HEALTH_GAIN,
    "health_loss": pb.CARD_KIND_HEALTH_LOSS,
}
ATTACHABLE = frozenset(COST_KINDS.values())
# The kinds of which the option plays allows one in a turn.
ONCE_A_TURN = frozenset((pb.CARD_KIND_DICE_ROLL, pb.CARD_KIND_EVENT))
BLOCKS = (pb.EFFECT_BLOCK_SPECIAL, pb.EFFECT_BLOCK_ABILITY, pb.EFFECT_BLOCK_SWITCH)
LASTING = (pb.EFFECT_BOOST, pb.EFFECT_WEAKEN, *BLOCKS)


class Attack(NamedTuple):
    # The Player Card that it is printed on.
    card: str
    special: bool
    name: str
    damage: int
    cost: Cost


class Effect(NamedTuple):
    """What an ability or an Event does. `name` is the ability's or the Event's."""

    name: str
    word: pb.Effect.ValueType
    amount: int
    target: pb.Target.ValueType
    cost: Cost = ()


class Card(NamedTuple):
    name: str
    kind: Kind
    hp: int
    basic: Attack
    special: Attack
    # A Player Card's ability, or what an Event does.
    effect: Effect
    printed: pb.Card


@dataclass(frozen=True)
class Catalogue:
    by_name: dict[str, Card]

    def __getitem__(self, name: str) -> Card:
        return self.by_name[name]

    def lacking(self, cost: Cost, attached: Iterable[str]) -> list[Kind]:
        """The part of a cost that these cards do not cover."""
        lacking = list(cost)
        for name in attached:
            if not lacking:
                break
            if (kind := self.by_name[name].kind) in lacking:
                lacking.remove(kind)
        return lacking


def cost_of(cost: pb.Cost) -> Cost:
    return tuple(kind for field, kind in COST_KINDS.items() for _ in range(getattr(cost, field)))


def card_of(card: pb.Card) -> Card:
    if card.kind == pb.CARD_KIND_EVENT:
        effect = Effect(card.name, card.event.effect, card.event.amount, card.event.target)
    else:
        ability = card.ability
        effect = Effect(ability.name, ability.effect, ability.amount, ability.target, cost_of(card.ability_cost))
    basic = Attack(card.name, False, card.basic.name, card.basic.damage, cost_of(card.basic_cost))
    special = Attack(card.name, True, card.special.name, card.special.damage, cost_of(card.special_cost))
    return Card(card.name, card.kind, card.hp, basic, special, effect, card)


@cached_by_card_set
def catalogue_of(card_set: pb.CardSet) -> Catalogue:
    return Catalogue({card.name: card_of(card) for card in card_set.cards})
