"""Numbers that predict the winner.

Both sides of an exchange are as likely to hit, so each wears down the other's HP times damage by the same amount.
That product, counted in blows, is a seat's strength. It wins if it has more than the rivals that it must fight, and
the dice blur the difference by about the square root of the blows.
"""

from functools import lru_cache
from itertools import combinations
from math import comb, log, sqrt, tanh

from match_domain.games.rex.lookahead.prospects import Prospect, prospects
from match_domain.games.rex.state import State

# The share of its last blow that goes beyond a seat's HP.
_OVERKILL = 0.45
# Some spells are never cast, or come too late.
_SPELLS_USED = 0.8
_TURNS_A_ROUND = 30
# Beyond so many full blows of HP, the number that it takes to kill grows evenly.
_COUNTED_BLOWS = 4


def features(state: State, by_attack: bool) -> dict[int, list[float]]:
    """`by_attack` says whom seats go for in PvP: the one with the least attack, or else the least HP."""
    seats, rounds = prospects(state)
    owns, count = list(seats.values()), len(seats)
    attacks = [own.attack + own.more_attack for own in owns]
    blocks = [own.block + own.more_block for own in owns]
    all_attack, all_block = sum(attacks), sum(blocks)
    mean_attack = all_attack / count
    blow = mean_attack - min(mean_attack, all_block / count) / 3

    lives, strengths, bare, targeted = [], [], [], []
    for own, attack, block in zip(owns, attacks, blocks, strict=True):
        dealt = (attack - min(attack, (all_block - block) / (count - 1)) / 3) / blow
        taken = 1 / (mean_attack - min(mean_attack, block) / 3)
        hp = _softly_positive(own.hp - own.wounds, own.wounds / 3)
        life = (hp * taken + _OVERKILL) if own.hp > 0 else 0.05
        spells = (own.spell_hp * taken * dealt + own.spell_damage / blow + own.spell_blows * dealt) * _SPELLS_USED
        lives.append(life)
        bare.append(life * dealt)
        strengths.append(max(life * dealt + min(spells, life), life * dealt / 2))
        # In units of about the doubt over who comes first.
        if by_attack:
            targeted.append(
                (attack + hp / state.rules.start_hp) / (0.25 + blow * 0.05 * sqrt(rounds + (not state.pvp)))
            )
        else:
            targeted.append(sqrt(hp / blow) / (0.2 + 0.12 * sqrt(rounds + (not state.pvp))))

    # The chance that a seat is the first to be fought, or the last, and the strength of those that outlast it.
    first, last, against = [1.0] * count, [1.0] * count, [0.0] * count
    for one, other in combinations(range(count), 2):
        sooner = (1 + tanh((targeted[other] - targeted[one]) / 2)) / 2
        first[one] *= sooner
        last[one] *= 1 - sooner
        against[one] += sooner * strengths[other]
        first[other] *= 1 - sooner
        last[other] *= sooner
        against[other] += (1 - sooner) * strengths[one]

    near = 0.0 if state.pvp else 1 / (1 + rounds / 3)
    early, duel = (not state.pvp) - near, float(state.pvp and count == 2)
    melee = state.pvp - duel
    all_strength, all_gold = sum(strengths), sum([own.gold for own in owns])
    next_best, best = sorted(strengths)[-2:]
    # The turn limit brings a draw, which takes the worth out of any lead (RX23).
    turns_needed = (rounds + (not state.pvp)) * _TURNS_A_ROUND + 1.5 * (all_strength - best / 2)
    decisive = min(1, ((state.rules.max_turns - state.turn + 1) / turns_needed) ** 2)

    rows = {}
    for place, (seat, own) in enumerate(seats.items()):
        strength = strengths[place]
        root, rivals = sqrt(strength), (all_strength - strength) / (count - 1)
        to_beat = against[place] + last[place] * (rivals + (next_best if strength == best else best)) / 2
        margin, share = root - sqrt(to_beat), log(strength / all_strength)
        spells, life = root - sqrt(bare[place]), log(lives[place])
        attack, gold = log(attacks[place] / mean_attack), own.gold / (all_gold + 4)
        row = [
            early,
            melee,
            duel,
            early * share,
            near * share,
            melee * share,
            near * (root - sqrt(rivals)),
            melee * (root - sqrt(rivals)),
            duel * (root - sqrt(rivals)),
            duel and _duel(own, owns[1 - place]),
            near * margin,
            melee * margin,
            near * first[place],
            melee * first[place],
            near * last[place],
            melee * last[place],
            (early + near) * attack,
            melee * attack,
            (early + near) * own.more_attack / mean_attack,
            (1 - duel) * min(1, blocks[place] / mean_attack),
            (early + near) * gold,
            melee * gold,
            (1 - duel) * spells,
            duel * spells,
            (early + near) * own.wounds_now / (max(own.hp, 1) + own.wounds_now),
            (early + near) * min(own.monsters, 4) / 4,
            melee * min(life, 1),
            float(own.hp <= 0),
        ]
        rows[seat] = row if decisive == 1 else [value * decisive for value in row]
    return rows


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
