"""Cards counted by kind, the odds of paying a cost with them, and what an effect comes to in HP."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import comb
from typing import NamedTuple

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.games.cosplay_battle.cards import POINTS, Card, Catalogue, Cost, Effect, Kind

POWER, SWAP, SHIELD = pb.CARD_KIND_POWER_ATTACK, pb.CARD_KIND_ATTACK_SWAP, pb.CARD_KIND_DEFENSE_GAIN
BREAK, HEAL, LOSS = pb.CARD_KIND_DEFENSE_BREAK, pb.CARD_KIND_HEALTH_GAIN, pb.CARD_KIND_HEALTH_LOSS
DICE, EVENT = pb.CARD_KIND_DICE_ROLL, pb.CARD_KIND_EVENT
# A list of counts has one for each kind, and the total in this place, which no kind takes.
ALL = 0
NO_CARDS = (0,) * (EVENT + 1)

Counts = Sequence[int]


def counted(cards: Catalogue, names: Sequence[str]) -> list[int]:
    counts, by_name = list(NO_CARDS), cards.by_name
    for name in names:
        counts[by_name[name].kind] += 1
    counts[ALL] = len(names)
    return counts


@lru_cache(maxsize=1024)
def needs(cost: Cost) -> tuple[tuple[Kind, int], ...]:
    return tuple(Counter(cost).items())


def chance_to_pay(cost: Cost, held: Counts, draws: int, deck: Counts) -> float:
    """With the cards held and so many more from the deck. Each kind is reckoned apart from the others."""
    chance = 1.0
    for kind, count in needs(cost):
        if count > held[kind]:
            chance *= _at_least(count - held[kind], draws, deck[kind], deck[ALL])
            draws -= count > held[kind] + 1 or draws == 1
    return chance


@lru_cache(maxsize=16384)
def _at_least(wanted: int, draws: int, among: int, size: int) -> float:
    draws = max(0, min(draws, size))
    ways = sum(comb(among, got) * comb(size - among, draws - got) for got in range(wanted, draws + 1))
    return ways / comb(size, draws)


def likely_damage(card: Card, held: Counts, draws: int, deck: Counts) -> float:
    """The printed damage of the better attack that a card will be able to pay for."""
    basic = card.basic.damage * chance_to_pay(card.basic.cost, held, draws, deck)
    return basic + max(0, card.special.damage - basic) * chance_to_pay(card.special.cost, held, draws, deck)


class Worth(NamedTuple):
    """What an effect does for its owner, in rough HP."""

    # To the opposing Active: with an attack only, and in any case. Then to its defense.
    boost: int = 0
    harm: int = 0
    breaks: int = 0
    # What the own Active gains or is spared.
    guard: int = 0
    # For each own benched card, and against each opposing one.
    bench_gain: int = 0
    bench_harm: int = 0
    cards: int = 0

    def in_all(self, bench: float, opposing_bench: float) -> float:
        benches = self.bench_gain * bench + self.bench_harm * opposing_bench
        return self.boost + self.harm + self.guard + benches + self.cards * POINTS / 2


@lru_cache(maxsize=1024)
def worth_of(effect: Effect) -> Worth:
    parts = [_on_self(effect)] * (effect.target != pb.TARGET_OPPONENT)
    return together(parts + [_on_opponent(effect)] * (effect.target != pb.TARGET_SELF))


def together(parts: Iterable[Worth]) -> Worth:
    return Worth(*map(sum, zip(*parts, strict=True)))


def _on_self(effect: Effect) -> Worth:
    amount = effect.amount
    return {
        pb.EFFECT_HEAL: Worth(guard=amount),
        pb.EFFECT_HEAL_TEAM: Worth(guard=amount, bench_gain=amount),
        pb.EFFECT_HURT: Worth(guard=-amount),
        pb.EFFECT_HURT_TEAM: Worth(guard=-amount, bench_gain=-amount),
        pb.EFFECT_DEFEND: Worth(guard=amount),
        pb.EFFECT_DRAW: Worth(cards=amount),
        pb.EFFECT_DETACH: Worth(cards=-amount),
        pb.EFFECT_BOOST: Worth(boost=amount),
        pb.EFFECT_WEAKEN: Worth(boost=-amount),
        pb.EFFECT_BLOCK_SPECIAL: Worth(boost=-3 * POINTS),
    }.get(effect.word, Worth())


def _on_opponent(effect: Effect) -> Worth:
    """A boost on the opponent lasts through its turn, as the effect ends only when its owner's next turn begins."""
    amount = effect.amount
    return {
        pb.EFFECT_HEAL: Worth(harm=-amount),
        pb.EFFECT_HEAL_TEAM: Worth(harm=-amount, bench_harm=-amount),
        pb.EFFECT_HURT: Worth(harm=amount),
        pb.EFFECT_HURT_TEAM: Worth(harm=amount, bench_harm=amount),
        pb.EFFECT_DEFEND: Worth(boost=-amount),
        pb.EFFECT_BREAK_DEFENSE: Worth(breaks=amount),
        pb.EFFECT_DRAW: Worth(cards=-amount),
        pb.EFFECT_DETACH: Worth(cards=amount),
        pb.EFFECT_BOOST: Worth(guard=-amount),
        pb.EFFECT_WEAKEN: Worth(guard=amount),
        pb.EFFECT_BLOCK_SPECIAL: Worth(guard=3 * POINTS),
    }.get(effect.word, Worth())
