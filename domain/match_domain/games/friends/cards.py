"""A card set as the plain values that the rules work with."""

from typing import NamedTuple

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.engine.copying import quickly
from match_domain.engine.materials import cached_by_card_set, house_cards

DECK_SIZE = 9

# These act on seats and happen once. Every other effect acts on Friends and lasts for the round.
ONE_OFF = (pb.EFFECT_DRAW, pb.EFFECT_RETURN)
SEATS = (pb.WHOM_YOU, pb.WHOM_OPPONENTS)
CHOSEN = (pb.WHOM_ONE_OWN, pb.WHOM_ONE_OPPOSING)
GROUPS = frozenset((pb.WHOM_ALL_OWN, pb.WHOM_ALL_OPPOSING, pb.WHOM_ALL_FRIENDS, pb.WHOM_NEIGHBOURS))

# The figure that each target compares, and which end of it is struck.
TARGETS = {
    pb.TARGET_HIGHEST_PRESTIGE: (pb.STAT_PRESTIGE, max),
    pb.TARGET_LOWEST_PRESTIGE: (pb.STAT_PRESTIGE, min),
    pb.TARGET_HIGHEST_STRIKE: (pb.STAT_STRIKE, max),
    pb.TARGET_LOWEST_STRIKE: (pb.STAT_STRIKE, min),
    pb.TARGET_HIGHEST_RESILIENCE: (pb.STAT_RESILIENCE, max),
    pb.TARGET_LOWEST_RESILIENCE: (pb.STAT_RESILIENCE, min),
}
# Where each stat stands among a Friend's Figures.
COLUMNS = {pb.STAT_PRESTIGE: 0, pb.STAT_STRIKE: 1, pb.STAT_RESILIENCE: 2}


class Figures(NamedTuple):
    prestige: int
    strike: int
    resilience: int
    target: pb.Target.ValueType

    def of(self, stat: pb.Stat.ValueType) -> int:
        return self[COLUMNS[stat]]

    def having(self, stat: pb.Stat.ValueType, value: int) -> "Figures":
        """These figures with one of them changed, but never to below 0 (FR12)."""
        stats = [*self]
        stats[COLUMNS[stat]] = max(0, value)
        return quickly(Figures, stats)


class Ability(NamedTuple):
    """An on-play action or an idea."""

    effect: pb.Effect.ValueType
    stat: pb.Stat.ValueType
    amount: int
    whom: pb.Whom.ValueType
    target: pb.Target.ValueType
    cost: int


class Card(NamedTuple):
    name: str
    cost: int
    printed: Figures
    on_play: Ability | None
    idea: Ability | None


def house_set() -> pb.CardSet:
    return house_cards(__package__, pb.CardSet)


def card_of(card: pb.Card) -> Card:
    printed = Figures(card.prestige, card.strike, card.resilience, card.target)
    return Card(card.name, card.cost, printed, _ability(card.on_play, 0), _ability(card.idea, card.idea.cost))


def _ability(row: pb.OnPlay | pb.Idea, cost: int) -> Ability | None:
    return Ability(row.effect, row.stat, row.amount, row.whom, row.target, cost) if row.effect else None


@cached_by_card_set
def by_name(card_set: pb.CardSet) -> dict[str, Card]:
    return {card.name: card_of(card) for card in card_set.cards}
