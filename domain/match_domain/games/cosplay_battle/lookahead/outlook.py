"""What a way of playing a turn comes to in HP, after the reply and the seat's own next attack.

It works from what the seat itself knows, and takes the opponent's hidden cards to be like its own.
"""

from math import tanh
from operator import add
from statistics import fmean

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.game import other
from match_domain.games.cosplay_battle.attacks import SIGNS
from match_domain.games.cosplay_battle.cards import POINTS, Card
from match_domain.games.cosplay_battle.lookahead.odds import (
    ALL,
    BREAK,
    DICE,
    HEAL,
    LOSS,
    NO_CARDS,
    POWER,
    SHIELD,
    SWAP,
    Counts,
    Worth,
    all_cards,
    chance_to_pay,
    counted,
    next_cards,
    usual_damage,
    worth_of,
)
from match_domain.games.cosplay_battle.state import HAND_SIZE, State

# What a card is worth if it is drawn, and if it is kept and pays for nothing. The hand is refilled, so each
# card that is kept costs a draw (CB3).
DRAWN = 6.0
_KEPT = {POWER: 3.0, SWAP: 2.0, BREAK: 2.5, SHIELD: 6.5, HEAL: 6.5, LOSS: 7.5, DICE: 4.0}
_WON = 100_000.0
# How far other cards and the die may move an attack's damage.
_SPREAD = 25.0

# Chances, each with a printed damage. The last is the basic attack's.
_Attacks = list[tuple[float, float]]


class Outlook:
    """For one seat, with the card in this slot as its Active."""

    def __init__(self, state: State, seat: int, number: int) -> None:
        cards, side, foe = state.cards, state.sides[seat], state.sides[other(seat)]
        self.deck, self._all = next_cards(state, seat), all_cards(state, seat)
        hp = {at: state.hp(slot) + slot.hp_marked for at, slot in side.team.items() if not slot.defeated}
        self.card, self.hp = cards[side.team[number].known], hp.pop(number)
        self._bench, self._bench_hp = [cards[side.team[at].known] for at in hp], list(hp.values())
        # The damage of an average turn, for either seat.
        self._pace = POINTS + fmean(usual_damage(card, self._all) for card in (self.card, *self._bench))

        usual_hp = fmean(cards[slot.known].hp for slot in side.team.values())
        foe_hp = {
            at: (state.hp(slot) if slot.face_up else max(1, usual_hp + slot.hp_change)) + slot.hp_marked
            for at, slot in foe.team.items()
            if not slot.defeated
        }
        self.foe = state.active_card(other(seat)) if foe.active else self.card
        self._foe_hp = foe_hp.pop(foe.active or min(foe_hp))
        self._foe_bench_hp = sorted(foe_hp.values(), reverse=True)
        self._foe_attached = counted(cards, foe.attached.known)
        self.benches = len(self._bench), len(self._foe_bench_hp)

        on_foe = [one for one in state.effects if one.owner == seat == state.turn.seat and one.seat != seat]
        self._blocked = any(one.effect == pb.EFFECT_BLOCK_SPECIAL for one in on_foe)
        self._defense = side.defense - side.exposure - sum(SIGNS.get(one.effect, 0) * one.amount for one in on_foe)
        self._replies: dict[tuple[bool, int], _Attacks] = {}
        self._successors: dict[tuple[int, ...], _Attacks] = {}

    def strength(self, card: Card, hp: int) -> float:
        """The damage that a card will do before it falls, with most of what its ability is worth."""
        ability = max(0.0, worth_of(card.effect).in_all(1.5, 1.5))
        return (hp / self._pace + 0.5) * (usual_damage(card, self._all) + POINTS) + 0.7 * ability

    def value(self, done: Worth, attached: Counts, kept: Counts) -> tuple[float, float]:
        """The value, and the chance that the Active falls to the reply. `done.harm` includes the turn's attack."""
        hp, fells = self.hp + done.heal, self._foe_hp <= done.harm
        bench = [one + done.bench_heal for one in self._bench_hp if one + done.bench_heal > 0]
        foes = [] if fells else [self._foe_hp - done.harm]
        foes += [one - done.bench_harm for one in self._foe_bench_hp if one > done.bench_harm]
        wins, loses = not foes, hp <= 0 and not bench
        if wins or loses:
            # With the round decided, the shortest way there is the best.
            return _WON * (wins - loses) + kept[ALL], 1.0
        own, falls = self._after_the_reply(hp, fells, done)
        own += sum(map(self._to_defeat, bench)) if bench else -falls * self._pace
        draws = max(0, HAND_SIZE - kept[ALL])
        stays = _attacks(self.card, list(map(add, kept, attached)), draws + 1, self.deck)
        theirs = (1 - falls) * self._after(stays, foes[0]) + falls * self._after(self._next(kept, draws + 1), foes[0])
        theirs += sum(map(self._to_defeat, foes[1:]))
        hand = DRAWN * (draws + done.cards) + sum([worth * kept[kind] for kind, worth in _KEPT.items()])
        return own - theirs + hand, falls

    def _after_the_reply(self, hp: float, fells: bool, done: Worth) -> tuple[float, float]:
        """What it will still take to defeat the Active, and the chance that it has fallen."""
        if hp <= 0:
            return -self._pace, 1.0
        attacks = self._reply(fells, done.detaches)
        # The reply will have some Health Loss with it.
        shielded, to_defeat, falls = hp + self._defense + done.guard - 1.5 * POINTS, 0.0, 0.0
        for chance, damage in [(1.0, attacks[-1][1])] if self._blocked or done.blocks else attacks:
            stands = _stands(shielded - damage)
            to_defeat += chance * stands * self._to_defeat(max(1, shielded - damage))
            falls += chance * (1 - stands)
        return to_defeat, falls

    def _after(self, attacks: _Attacks, hp: float) -> float:
        """What it will still take to defeat an opposing card. Damage to spare has some worth, as it frees cards."""
        to_defeat = 0.0
        for chance, damage in attacks:
            left = hp - damage
            to_defeat += chance * (0.75 * _stands(left) * self._to_defeat(max(1, left)) + (left + self._pace / 2) / 4)
        return to_defeat

    def _to_defeat(self, hp: float) -> float:
        """The last attack wastes half its damage on average, and a card with little HP still takes most of a turn."""
        damage = hp + self._pace / 2
        return damage if damage >= self._pace else 0.7 * self._pace + 0.3 * damage

    def _reply(self, fells: bool, detaches: int) -> _Attacks:
        if (fells, detaches) not in self._replies:
            attacks = _attacks(self.foe, self._foe_attached, HAND_SIZE + 1, self._all)
            if fells:
                usual = self._pace - POINTS
                attacks = [(0.75, 1.2 * usual), (0.25, 0.5 * usual)]
            elif detaches and self._foe_attached[ALL]:
                lost = min(1.0, detaches / self._foe_attached[ALL])
                bare = _attacks(self.foe, NO_CARDS, HAND_SIZE + 1, self._all)
                attacks = [(chance * (1 - lost), damage) for chance, damage in attacks]
                attacks += [(chance * lost, damage) for chance, damage in bare]
            self._replies[fells, detaches] = attacks
        return self._replies[fells, detaches]

    def _next(self, kept: Counts, draws: int) -> _Attacks:
        """The attacks of the benched card that these cards suit best."""

        def suited(card: Card) -> float:
            attacks = _attacks(card, kept, draws, self.deck)
            return sum([chance * damage for chance, damage in attacks]) - usual_damage(card, self._all) / 2

        if (key := tuple(kept)) not in self._successors:
            card = max(self._bench, key=suited, default=None)
            self._successors[key] = _attacks(card, kept, draws, self.deck) if card else [(1.0, 0.0)]
        return self._successors[key]


def _attacks(card: Card, held: Counts, draws: int, deck: Counts) -> _Attacks:
    special = chance_to_pay(card.special.cost, held, draws, deck)
    basic = card.basic.damage * chance_to_pay(card.basic.cost, held, draws, deck)
    return [(special, max(basic, card.special.damage)), (1 - special, basic)]


def _stands(hp: float) -> float:
    """The chance that a card outlasts an attack which, as printed, leaves it this much."""
    return 0.5 + tanh((hp - POINTS / 2) / _SPREAD) / 2
