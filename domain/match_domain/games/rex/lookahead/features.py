"""Numbers that predict the winner.

Both sides of an exchange are as likely to hit, so each wears down the other's HP times damage by the same amount.
That product, counted in blows, is a seat's strength. It wins if it has more than the rivals that it must fight, and
the dice blur the difference by about the square root of the blows.
"""

from functools import lru_cache
from itertools import combinations
from math import comb, log, sqrt, tanh
from typing import NamedTuple

from match_domain.games.rex.lookahead.prospects import Prospect, prospects
from match_domain.games.rex.state import State

# The share of its last blow that goes beyond a seat's HP.
_OVERKILL = 0.45
# The life of a seat that a blow is about to kill, unless a spell saves it.
_LAST_HOPE = 0.05
# Some spells are never cast, or come too late.
_SPELLS_USED = 0.8
_TURNS_A_ROUND = 30
# Beyond so many full blows of HP, the number that it takes to kill grows evenly.
_COUNTED_BLOWS = 4


class _Fighters(NamedTuple):
    """How the living seats should stand in PvP, each list in the order of the seats."""

    attacks: list[float]
    blocks: list[float]
    hps: list[float]
    # The blows that each can take, and its strength without its spells and with them.
    lives: list[float]
    bare: list[float]
    strengths: list[float]
    # The damage of an average blow.
    blow: float


def features(state: State, by_attack: bool) -> dict[int, list[float]]:
    """`by_attack` says whom seats go for in PvP: the one with the least attack, or else the least HP."""
    seats, rounds = prospects(state)
    owns, count = list(seats.values()), len(seats)
    fighters, rounds_to_play = _in_pvp(owns), rounds + (not state.pvp)
    attacks, blocks, _, lives, bare, strengths, _ = fighters
    safety = _safety(state, owns, fighters, rounds_to_play, by_attack)
    first, last, against = _order_of_targets(safety, strengths)

    # The stages of a match, which add up to 1. Monster rounds go from early to near PvP.
    monsters, duel = float(not state.pvp), float(state.pvp and count == 2)
    near = monsters / (1 + rounds / 3)
    early, melee = monsters - near, state.pvp - duel

    mean_attack, all_strength, golds = sum(attacks) / count, sum(strengths), sorted([own.gold for own in owns])
    next_best, best = sorted(strengths)[-2:]
    # The turn limit brings a draw, which takes the worth out of any lead (RX23).
    turns_needed = rounds_to_play * _TURNS_A_ROUND + 1.5 * (all_strength - best / 2)
    decisive = min(1, ((state.rules.max_turns - state.turn + 1) / turns_needed) ** 2)

    rows = {}
    for place, (seat, own) in enumerate(seats.items()):
        strength = strengths[place]
        root, rivals = sqrt(strength), (all_strength - strength) / (count - 1)
        to_beat = against[place] + last[place] * (rivals + (next_best if strength == best else best)) / 2
        share, lead, margin = log(strength / all_strength), root - sqrt(rivals), root - sqrt(to_beat)
        attack, spells = log(attacks[place] / mean_attack), root - sqrt(bare[place])
        gold, gold_lead = own.gold / (sum(golds) + 4), own.gold - golds[-2 if own.gold == golds[-1] else -1]
        row = [
            early,
            melee,
            melee * (count - 3),
            early * share,
            near * share,
            melee * share,
            near * lead,
            melee * lead,
            duel * lead,
            duel and _duel(own, owns[1 - place]),
            near * margin,
            melee * margin,
            near * first[place],
            melee * first[place],
            near * last[place],
            melee * last[place],
            monsters * attack,
            melee * attack,
            monsters * own.more_attack / mean_attack,
            monsters * own.room / state.rules.upgrades_to_complete,
            (1 - duel) * min(1, blocks[place] / mean_attack),
            monsters * gold,
            melee * gold,
            (1 - duel) * tanh(gold_lead / 3),
            (1 - duel) * spells,
            duel * spells,
            own.wounds_now / (max(own.hp, 1) + own.wounds_now),
            min(own.monsters, 4) / 4,
            melee * log(min(lives[place], 3)),
            float(own.hp <= 0),
        ]
        rows[seat] = row if decisive == 1 else [value * decisive for value in row]
    return rows


def _in_pvp(owns: list[Prospect]) -> _Fighters:
    """One blow in three meets the armour (RX6)."""
    attacks = [own.attack + own.more_attack for own in owns]
    blocks = [own.block + own.more_block for own in owns]
    mean_attack, all_block, count = sum(attacks) / len(owns), sum(blocks), len(owns)
    blow = mean_attack - min(mean_attack, all_block / count) / 3
    fighters = _Fighters(attacks, blocks, [], [], [], [], blow)
    for own, attack, block in zip(owns, attacks, blocks, strict=True):
        dealt = (attack - min(attack, (all_block - block) / (count - 1)) / 3) / blow
        taken = mean_attack - min(mean_attack, block) / 3
        hp = _softly_positive(own.hp - own.wounds, own.wounds / 3)
        life = hp / taken + _OVERKILL if own.hp > 0 else _LAST_HOPE
        spells = (own.spell_hp / taken + own.spell_blows) * dealt + own.spell_damage / blow
        fighters.hps.append(hp)
        fighters.lives.append(life)
        fighters.bare.append(life * dealt)
        fighters.strengths.append(max(life * dealt + min(spells * _SPELLS_USED, life), life * dealt / 2))
    return fighters


def _safety(state: State, owns: list[Prospect], fighters: _Fighters, rounds: float, by_attack: bool) -> list[float]:
    """The seat with less is fought sooner. A gap of 1 is about what luck may yet undo."""
    if not by_attack:
        doubt = 0.2 + 0.12 * sqrt(rounds)
        return [sqrt(hp / fighters.blow) / doubt for hp in fighters.hps]
    doubt = 0.25 + 0.05 * fighters.blow * sqrt(rounds)
    # In PvP the first target is chosen before the next auction.
    gains = 0.4 if state.pvp else 1
    return [
        (own.attack + gains * own.more_attack + hp / state.rules.start_hp) / doubt
        for own, hp in zip(owns, fighters.hps, strict=True)
    ]


def _order_of_targets(safety: list[float], strengths: list[float]) -> tuple[list[float], list[float], list[float]]:
    """Each seat's chance to be fought first, and last; and the strength of those that are fought after it."""
    count = len(safety)
    first, last, against = [1.0] * count, [1.0] * count, [0.0] * count
    for one, other in combinations(range(count), 2):
        sooner = (1 + tanh((safety[other] - safety[one]) / 2)) / 2
        first[one] *= sooner
        last[one] *= 1 - sooner
        against[one] += sooner * strengths[other]
        first[other] *= 1 - sooner
        last[other] *= sooner
        against[other] += (1 - sooner) * strengths[one]
    return first, last, against


def _softly_positive(value: float, blur: float) -> float:
    """What is left of a value that the dice may move by about `blur`, and that cannot fall below 0."""
    return (value + sqrt(value * value + blur * blur)) / 2


def _duel(own: Prospect, rival: Prospect) -> float:
    """For the last two seats, where it matters just how many blows it takes to kill each."""
    if own.hp <= 0 or rival.hp <= 0:
        return (own.hp > 0) - (rival.hp > 0)
    lasts = _blows_to_kill(int(own.hp), rival.attack, own.block)
    return (sqrt(lasts) - sqrt(_blows_to_kill(int(rival.hp), own.attack, rival.block))) / 2


@lru_cache(maxsize=16384)
def _blows_to_kill(hp: int, attack: int, block: int) -> float:
    """On average, when one blow in three meets the armour (RX6)."""
    blocked, counted = max(0, attack - block), min(hp, _COUNTED_BLOWS * attack)
    # The sum, over each number of blows, of the chance to survive it.
    blows = sum(
        comb(struck, full) * 2**full / 3**struck
        for struck in range(4 * _COUNTED_BLOWS)
        for full in range(min(struck + 1, _COUNTED_BLOWS))
        if full * attack + (struck - full) * blocked < counted
    )
    return float(blows + (hp - counted) * 3 / (2 * attack + blocked))
