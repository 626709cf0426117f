"""What a seat is likely to get for its stack, if it plays its best card whenever it can and else draws."""

from collections.abc import Sequence
from functools import lru_cache
from math import fsum
from typing import NamedTuple

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.games.friends.cards import ONE_OFF, Ability, Card
from match_domain.games.friends.greedy import cards_gained

Cards = tuple[Card, ...]

# All in points of Prestige.
STACK_CARD = 1.5
STATS = {pb.STAT_PRESTIGE: 1.0, pb.STAT_STRIKE: 0.6, pb.STAT_RESILIENCE: 0.25}
# About how many more of the owner's Friends than of others' an effect acts on.
_REACH = {
    pb.WHOM_ITSELF: 1.0,
    pb.WHOM_NEIGHBOURS: 1.5,
    pb.WHOM_ONE_OWN: 1.0,
    pb.WHOM_ALL_OWN: 3.5,
    pb.WHOM_ONE_OPPOSING: -1.0,
    pb.WHOM_ALL_OPPOSING: -3.5,
    pb.WHOM_ALL_FRIENDS: 0.0,
}


class Plan(NamedTuple):
    played: Cards
    # The cards that are drawn for want of anything to play.
    idle: int


class Yield(NamedTuple):
    """What some cards bring into play."""

    prestige: float
    strike: float
    strike_at_the_strongest: float
    resilience: float
    friends: float
    on_play_worth: float
    idea_worth: float


@lru_cache(maxsize=4096)
def plans(hand: Cards, stack: Cards, owed: int) -> tuple[Plan, Plan]:
    """For two opposite orders of the stack. `owed` is the cost of an opener that is yet to be paid for."""
    by_cost = sorted(stack, key=lambda card: card.cost)
    mixed = by_cost[1::2] + by_cost[::2]
    one, other = (_spend([*hand, *order[:owed]], order[owed:]) for order in (mixed, mixed[::-1]))
    return one, other


@lru_cache(maxsize=1024)
def deck_yield(deck: Cards) -> Yield:
    """What a round with this deck brings into play, on average over its openers."""
    by_cost = sorted(deck, key=lambda card: card.cost)
    played: list[Card] = []
    for index, opener in enumerate(by_cost):
        rest = by_cost[index + 1 :] + by_cost[:index]
        mixed, cost = rest[1::3] + rest[::3] + rest[2::3], _net_cost(opener)
        for order in (mixed, mixed[::-1]):
            played += (opener, *_spend(order[:cost], order[cost:]).played)
    return Yield(*[fsum(column) / (2 * len(deck)) for column in zip(*map(_card_yield, played), strict=True)])


def _spend(hand: list[Card], stack: Sequence[Card]) -> Plan:
    played, idle = [], 0
    while (affordable := [card for card in hand if card.cost <= len(stack)]) or stack:
        if affordable:
            card = max(affordable, key=card_worth)
            hand.remove(card)
            played.append(card)
            drawn = _net_cost(card)
        else:
            idle, drawn = idle + 1, 1
        hand += stack[:drawn]
        stack = stack[drawn:]
    return Plan(tuple(played), idle)


@lru_cache(maxsize=1024)
def _net_cost(card: Card) -> int:
    own = card.on_play if card.on_play and card.on_play.whom == pb.WHOM_YOU else None
    return max(card.cost - (cards_gained(own) if own else 0), 0)


@lru_cache(maxsize=1024)
def _card_yield(card: Card) -> Yield:
    prestige, strike, resilience, target = card.printed
    on_play = card.on_play if card.on_play and card.on_play.whom != pb.WHOM_YOU else None
    aimed_high = target in (pb.TARGET_HIGHEST_PRESTIGE, pb.TARGET_HIGHEST_RESILIENCE)
    idea = max(_ability_worth(card.idea) - STACK_CARD * card.idea.cost, 0.3) if card.idea else 0
    return Yield(prestige, strike, strike * aimed_high, resilience, 1, _ability_worth(on_play), idea)


@lru_cache(maxsize=1024)
def card_worth(card: Card) -> float:
    """Roughly what playing it gains, less what it costs."""
    figures = sum(card.printed.of(stat) * worth for stat, worth in STATS.items())
    return figures + _ability_worth(card.on_play) - STACK_CARD * card.cost


def _ability_worth(ability: Ability | None) -> float:
    if ability is None:
        return 0
    if ability.effect in ONE_OFF:
        return STACK_CARD * cards_gained(ability)
    if ability.effect not in (pb.EFFECT_RAISE, pb.EFFECT_LOWER):
        return 1
    change = ability.amount if ability.effect == pb.EFFECT_RAISE else -ability.amount
    return change * STATS[ability.stat] * _REACH[ability.whom]
