"""Cards counted by kind, the odds of paying a cost with them, and what an effect comes to in HP."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import comb
from typing import NamedTuple

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.games.cosplay_battle.cards import POINTS, Attack, Card, Catalogue, Cost, Effect, Kind
from match_domain.games.cosplay_battle.state import HAND_SIZE, State

POWER, SWAP, SHIELD = pb.CARD_KIND_POWER_ATTACK, pb.CARD_KIND_ATTACK_SWAP, pb.CARD_KIND_DEFENSE_GAIN
BREAK, HEAL, LOSS = pb.CARD_KIND_DEFENSE_BREAK, pb.CARD_KIND_HEALTH_GAIN, pb.CARD_KIND_HEALTH_LOSS
DICE, EVENT = pb.CARD_KIND_DICE_ROLL, pb.CARD_KIND_EVENT
# A list of counts has one for each kind, and the total in this place, which no kind takes.
ALL = 0
NO_CARDS = (0,) * (EVENT + 1)
# The HP that a block on special attacks spares, on average.
BLOCK = 3 * POINTS
# The cards that a seat has had in hand by an Active's average turn.
_USUALLY_SEEN = 12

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
    """With the cards held and so many more from the deck. It is rough for a cost of several kinds."""
    chance = 1.0
    for kind, count in needs(cost):
        if count > held[kind]:
            chance *= _at_least(count - held[kind], draws, deck[kind], deck[ALL])
            draws -= count - held[kind]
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


def usual_damage(card: Card, deck: tuple[int, ...]) -> float:
    """A card's printed damage in an average turn as the Active."""
    return _usual_damage(card.basic, card.special, deck)


@lru_cache(maxsize=1024)
def _usual_damage(basic: Attack, special: Attack, deck: tuple[int, ...]) -> float:
    weak, strong = (chance_to_pay(attack.cost, NO_CARDS, _USUALLY_SEEN, deck) for attack in (basic, special))
    return basic.damage * weak + max(0, special.damage - basic.damage * weak) * strong


def all_cards(state: State, seat: int) -> tuple[int, ...]:
    """The counts of a seat's Action Cards, wherever they lie."""
    side, played = state.sides[seat], state.turn.played if state.turn.seat == seat else []
    return tuple(
        counted(state.cards, side.deck.known + side.discards.known + side.hand.known + side.attached.known + played)
    )


def next_cards(state: State, seat: int) -> list[int]:
    """The counts of the cards that a seat's next hand will come from."""
    deck, discards = state.sides[seat].deck.known, state.sides[seat].discards.known
    return counted(state.cards, deck if len(deck) >= HAND_SIZE else deck + discards)


class Worth(NamedTuple):
    """What an effect does for its owner. A negative number does the opposite."""

    # HP off the opposing Active: with an attack only, and in any case. Then off its defense.
    boost: int = 0
    harm: int = 0
    breaks: int = 0
    # HP that the own Active gains, and that it is spared of the next attack.
    heal: int = 0
    guard: int = 0
    # HP for each own benched card, and off each opposing one.
    bench_heal: int = 0
    bench_harm: int = 0
    # Cards that the owner gains, attached cards that the opponent loses, and blocks on its special attack.
    cards: int = 0
    detaches: int = 0
    blocks: int = 0

    def in_all(self, bench: float, opposing_bench: float) -> float:
        """In rough HP, with benches of these sizes."""
        benches = self.bench_heal * bench + self.bench_harm * opposing_bench
        others = (self.cards + self.detaches) * POINTS / 2 + self.blocks * BLOCK
        return self.boost + self.harm + self.heal + self.guard + benches + others


NOTHING = Worth()


@lru_cache(maxsize=1024)
def worth_of(effect: Effect) -> Worth:
    parts = [_on_self(effect)] * (effect.target != pb.TARGET_OPPONENT)
    return together(parts + [_on_opponent(effect)] * (effect.target != pb.TARGET_SELF))


def together(parts: Iterable[Worth]) -> Worth:
    return Worth(*map(sum, zip(*parts, strict=True)))


def _on_self(effect: Effect) -> Worth:
    amount = effect.amount
    return {
        pb.EFFECT_HEAL: Worth(heal=amount),
        pb.EFFECT_HEAL_TEAM: Worth(heal=amount, bench_heal=amount),
        pb.EFFECT_HURT: Worth(heal=-amount),
        pb.EFFECT_HURT_TEAM: Worth(heal=-amount, bench_heal=-amount),
        pb.EFFECT_DEFEND: Worth(guard=amount),
        pb.EFFECT_DRAW: Worth(cards=amount),
        pb.EFFECT_DETACH: Worth(cards=-amount),
        pb.EFFECT_BOOST: Worth(boost=amount),
        pb.EFFECT_WEAKEN: Worth(boost=-amount),
        pb.EFFECT_BLOCK_SPECIAL: Worth(boost=-BLOCK),
    }.get(effect.word, NOTHING)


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
        pb.EFFECT_DETACH: Worth(detaches=amount),
        pb.EFFECT_BOOST: Worth(guard=-amount),
        pb.EFFECT_WEAKEN: Worth(guard=amount),
        pb.EFFECT_BLOCK_SPECIAL: Worth(blocks=1),
    }.get(effect.word, NOTHING)
