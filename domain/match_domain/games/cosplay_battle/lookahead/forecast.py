"""A quick forecast of a seat's next turn, from the cards that it holds."""

from operator import add
from typing import NamedTuple

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.games.cosplay_battle.attacks import SIGNS
from match_domain.games.cosplay_battle.cards import POINTS, Card
from match_domain.games.cosplay_battle.lookahead.odds import (
    ALL,
    BLOCK,
    BREAK,
    DICE,
    EVENT,
    HEAL,
    LOSS,
    NO_CARDS,
    NOTHING,
    POWER,
    SHIELD,
    SWAP,
    Worth,
    all_cards,
    chance_to_pay,
    counted,
    likely_damage,
    needs,
    next_cards,
    together,
    usual_damage,
    worth_of,
)
from match_domain.games.cosplay_battle.state import HAND_SIZE, Lasting, State, Turn

_FIVE, _SIX = pb.DIE_FACE_ATTACK_SWAP, pb.DIE_FACE_POWER_ATTACK
_BLOCK_SPECIAL, _BLOCK_ABILITY = pb.EFFECT_BLOCK_SPECIAL, pb.EFFECT_BLOCK_ABILITY
# The cards that a seat is expected to hold back for its next Active, at most.
_HELD_BACK = ((POWER, 2), (SWAP, 1))


class Target(NamedTuple):
    hp: float
    # Less any exposure.
    defense: float
    basic_damage: int
    bench: int


class Forecast(NamedTuple):
    # The chance of defeating the opposing Active, and the HP that it has left if it stands.
    defeat: float
    hp_left: float
    # The HP that the own Active gains or is spared.
    guard: float
    # The HP that the benches gain and lose, as a lead for this seat.
    benches: float
    dice: int
    # The Active's attached cards after the turn, and the hand before it is refilled.
    attached: list[int]
    kept: list[int]


class Team:
    """One seat's living cards by slot, and its Action Cards by kind."""

    def __init__(self, state: State, seat: int) -> None:
        side, by_name = state.sides[seat], state.cards.by_name
        self.state, self.seat, self.side = state, seat, side
        self.hand, self.attached = counted(state.cards, side.hand.known), counted(state.cards, side.attached.known)
        self.deck, self.all = next_cards(state, seat), all_cards(state, seat)
        self.cards: dict[int, Card] = {}
        self.hp: dict[int, int] = {}
        self.rate: dict[int, float] = {}
        for number, slot in side.team.items():
            if not slot.defeated:
                card = self.cards[number] = by_name[slot.known]
                self.hp[number] = max(0, card.hp + slot.hp_change + slot.hp_marked)
                self.rate[number] = usual_damage(card, self.all)
        self.active = side.active or side.chosen or self.successor(self.hand, 1)[0]

    def successor(self, hand: list[int], draws: int, fallen: int = 0) -> tuple[int, float]:
        """The card that would hit hardest on coming in, and how hard; 0 if there is none."""
        best, most = 0, -1.0
        for number, card in self.cards.items():
            if number != fallen and (damage := likely_damage(card, hand, draws, self.deck)) > most:
                best, most = number, damage
        return best, max(most, 0.0)

    def forecast(self, number: int, target: Target, turn: Turn, effects: list[Lasting], draws: int) -> Forecast:
        """If this card is the Active, and the seat pays towards its special attack and plays all else that helps."""
        state, card, bench = self.state, self.cards[number], len(self.cards) - 1
        attached = self.attached.copy() if number == self.side.active else list(NO_CARDS)
        held, spare = list(map(add, self.hand, attached)), self.hand.copy()
        boost, blocks = 0, set()
        for lasting in effects:
            if lasting.seat == self.seat:
                boost += lasting.amount * SIGNS.get(lasting.effect, 0)
                blocks.add(lasting.effect)
        spent = [state.cards[name].kind for name in turn.played] if state.rules.plays_limited else []
        helps = self._events(target) if spare[EVENT] and EVENT not in spent else []
        spare[EVENT] -= len(helps)
        cost = needs(card.special.cost)
        used = self.side.team[number].ability_used or _BLOCK_ABILITY in blocks
        if not used and chance_to_pay(card.effect.cost, held, 0, self.deck):
            helps.append(worth_of(card.effect))
            cost += needs(card.effect.cost)
        for kind, count in cost:
            if (paid := min(count - attached[kind], spare[kind])) > 0:
                attached[kind] += paid
                spare[kind] -= paid
        helped = together(helps) if len(helps) > 1 else helps[0] if helps else NOTHING
        draws += max(0, helped.cards)

        basic = self._basic_damage(turn.donor or number, held, draws)
        special = basic if _BLOCK_SPECIAL in blocks else max(basic, card.special.damage)
        paid_for = 1.0 if turn.attack_face == _SIX else chance_to_pay(card.special.cost, held, draws, self.deck)
        defense = min(target.defense, max(0, target.defense - POINTS * spare[BREAK] - helped.breaks))
        loss = turn.health_loss + POINTS * spare[LOSS]
        extra, hp = loss + boost + helped.boost - defense, target.hp - helped.harm
        certain = turn.attack_face != _FIVE and (special if paid_for == 1 else basic) + extra >= hp
        dice = 0 if certain or DICE in spent else min(spare[DICE], 1 if state.rules.plays_limited else HAND_SIZE)
        spare[DICE] -= dice
        may_attack = turn.number != 1 or state.version.attack_in_first_turn
        outcomes = [
            (chance, hp - (max(0, printed + extra) if printed and may_attack else loss))
            for chance, printed in zip(
                _attack_chances(turn, paid_for, dice), (special, target.basic_damage, basic), strict=True
            )
        ]
        defeat, hp_left = _defeat(outcomes, min(1.0, draws * self.deck[LOSS] / (self.deck[ALL] or 1) + dice / 6))

        guard = helped.heal + helped.guard + BLOCK * helped.blocks + POINTS * (spare[HEAL] + spare[SHIELD] + dice / 6)
        benches = bench * (helped.bench_heal + dice * POINTS / 6) + target.bench * (
            helped.bench_harm + dice * POINTS / 6
        )
        if state.rules.costs_consumed and paid_for == 1:
            for kind, count in needs(card.special.cost):
                attached[kind] = max(0, attached[kind] - count)
        return Forecast(defeat, hp_left, guard, benches, dice, attached, _kept(spare))

    def damage_after(self, number: int, turn: Forecast, falls: float) -> float:
        """The printed damage of the turn after this one, given the chance that the card falls in between."""
        draws, damage = max(0, HAND_SIZE - turn.kept[ALL]) + 1, 0.0
        if falls < 1:
            held = list(map(add, turn.kept, turn.attached))
            damage += (1 - falls) * likely_damage(self.cards[number], held, draws, self.deck)
        if falls > 0:
            damage += falls * self.successor(turn.kept, draws, number)[1]
        return damage

    def _events(self, target: Target) -> list[Worth]:
        """Those in hand that the seat will play."""
        held, benches = (self.state.cards[name] for name in self.side.hand.known), (len(self.cards) - 1, target.bench)
        worths = (worth_of(card.effect) for card in held if card.kind == EVENT)
        helps = [worth for worth in worths if worth.in_all(*benches) >= 0]
        if self.state.rules.plays_limited and len(helps) > 1:
            return [max(helps, key=lambda worth: worth.in_all(*benches))]
        return helps

    def _basic_damage(self, number: int, held: list[int], draws: int) -> float:
        """Of this card's basic attack, or of a better one that an Attack Swap can borrow."""
        basic = self.cards[number].basic
        damage = basic.damage * chance_to_pay(basic.cost, held, draws, self.deck)
        for donor in self.cards.values() if self.hand[SWAP] else ():
            if donor.basic.damage > damage and chance_to_pay(donor.basic.cost, held, 0, self.deck):
                damage = donor.basic.damage
        return damage


def _attack_chances(turn: Turn, paid_for: float, dice: int) -> tuple[float, float, float]:
    """Of the special attack, of the opposing basic one after a 5, and of the own basic one (CB14, CB15)."""
    unchanged, five = (2 / 3) ** dice, turn.attack_face == _FIVE
    special = (not five) * paid_for * unchanged + (1 - unchanged) / 2
    opposing = five * unchanged + (1 - unchanged) / 2
    return special, opposing, 1 - special - opposing


def _defeat(outcomes: list[tuple[float, float]], ten_more: float) -> tuple[float, float]:
    """From chances with the HP that each leaves, and the chance of ten more from a draw or the die."""
    defeat = hp_left = 0.0
    for chance, left in outcomes:
        if left <= 0:
            defeat += chance
        elif left <= POINTS:
            defeat += chance * ten_more
            hp_left += chance * (1 - ten_more) * left
        else:
            hp_left += chance * (left - POINTS * ten_more)
    return (defeat, hp_left / (1 - defeat)) if defeat < 0.999 else (1.0, 0.0)


def _kept(spare: list[int]) -> list[int]:
    kept = list(NO_CARDS)
    for kind, most in _HELD_BACK:
        kept[kind] = min(spare[kind], most)
    kept[ALL] = sum(kept) + spare[DICE] + spare[EVENT]
    return kept
