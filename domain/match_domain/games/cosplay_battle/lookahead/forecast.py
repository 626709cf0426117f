"""A quick forecast of a seat's next turn, from the cards that it holds."""

from operator import add
from typing import NamedTuple

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.games.cosplay_battle.cards import POINTS, Card
from match_domain.games.cosplay_battle.lookahead.odds import (
    ALL,
    BREAK,
    DICE,
    EVENT,
    HEAL,
    LOSS,
    NO_CARDS,
    POWER,
    SHIELD,
    SWAP,
    Worth,
    chance_to_pay,
    counted,
    likely_damage,
    needs,
    together,
    worth_of,
)
from match_domain.games.cosplay_battle.state import HAND_SIZE, Lasting, State, Turn

_NOTHING = Worth()
_FIVE, _SIX = pb.DIE_FACE_ATTACK_SWAP, pb.DIE_FACE_POWER_ATTACK
_BOOST, _WEAKEN = pb.EFFECT_BOOST, pb.EFFECT_WEAKEN
_BLOCK_SPECIAL, _BLOCK_ABILITY = pb.EFFECT_BLOCK_SPECIAL, pb.EFFECT_BLOCK_ABILITY
# Of the cards in a fresh hand, those that are Power Attacks held back from the turn before.
_KEPT = tuple(int(kind == POWER) for kind in range(len(NO_CARDS)))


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
    guard: float
    # The HP that the benches gain and lose, as a lead for this seat.
    benches: float
    dice: int
    # The Active's attached cards after the turn, and the hand before it is refilled.
    attached: list[int]
    kept: list[int]


class Team:
    """One seat's living cards and its means."""

    __slots__ = ("active", "attached", "cards", "deck", "events", "hand", "hp", "rate", "seat", "side", "state")

    def __init__(self, state: State, seat: int) -> None:
        side, by_name = state.sides[seat], state.cards.by_name
        self.state, self.seat, self.side = state, seat, side
        self.cards: dict[int, Card] = {}
        self.hp: dict[int, int] = {}
        for number, slot in side.team.items():
            if not slot.defeated:
                card = self.cards[number] = by_name[slot.known]
                self.hp[number] = max(0, card.hp + slot.hp_change + slot.hp_marked)
        self.hand, self.attached = counted(state.cards, side.hand.known), counted(state.cards, side.attached.known)
        to_come = side.deck.known if side.deck.size >= HAND_SIZE else side.deck.known + side.discards.known
        self.deck = counted(state.cards, to_come)
        held = (by_name[name] for name in side.hand.known) if self.hand[EVENT] else ()
        self.events = [worth_of(card.effect) for card in held if card.kind == EVENT]
        # Each card's printed damage in a turn, on average, once it has come in with a fresh hand.
        self.rate = {number: self.usual_damage(card) for number, card in self.cards.items()}
        self.active = side.active or side.chosen or self.successor(self.hand, 1)[0]

    def usual_damage(self, card: Card) -> float:
        return likely_damage(card, _KEPT, HAND_SIZE + 1, self.deck)

    def successor(self, hand: list[int], draws: int, fallen: int = 0) -> tuple[int, float]:
        """The card that would hit hardest on coming in, and how hard; 0 if there is none."""
        best, most = 0, -1.0
        for number, card in self.cards.items():
            if number != fallen and (damage := likely_damage(card, hand, draws, self.deck)) > most:
                best, most = number, damage
        return best, max(most, 0.0)

    def forecast(self, number: int, target: Target, turn: Turn, effects: list[Lasting], draws: int) -> Forecast:
        """If this card is the Active, and the seat pays towards its special attack and plays all else that helps."""
        state, card, hand, deck = self.state, self.cards[number], self.hand, self.deck
        attached = self.attached.copy() if number == self.side.active else list(NO_CARDS)
        held, spare, bench = list(map(add, hand, attached)), hand.copy(), len(self.cards) - 1
        boost, special_allowed, ability_allowed = 0, True, not self.side.team[number].ability_used
        for lasting in effects:
            if lasting.seat == self.seat:
                boost += lasting.amount * ((lasting.effect == _BOOST) - (lasting.effect == _WEAKEN))
                special_allowed &= lasting.effect != _BLOCK_SPECIAL
                ability_allowed &= lasting.effect != _BLOCK_ABILITY
        spent = [state.cards[name].kind for name in turn.played] if state.rules.plays_limited else []
        helps = [] if EVENT in spent else [worth for worth in self.events if worth.in_all(bench, target.bench) >= 0]
        if state.rules.plays_limited and len(helps) > 1:
            helps = [max(helps, key=lambda worth: worth.in_all(bench, target.bench))]
        cost = needs(card.special.cost)
        if ability_allowed and chance_to_pay(card.effect.cost, held, 0, deck):
            helps.append(worth_of(card.effect))
            cost += needs(card.effect.cost)
        for kind, count in cost:
            if (paid := min(count - attached[kind], spare[kind])) > 0:
                attached[kind] += paid
                spare[kind] -= paid
        helped = together(helps) if len(helps) > 1 else helps[0] if helps else _NOTHING
        draws += max(0, helped.cards)

        lender = self.cards[turn.donor or number]
        basic = lender.basic.damage * chance_to_pay(lender.basic.cost, held, draws, deck)
        if spare[SWAP] or hand[SWAP]:
            for lender in self.cards.values():
                if lender.basic.damage > basic and chance_to_pay(lender.basic.cost, held, 0, deck):
                    basic = lender.basic.damage
        special = max(basic, card.special.damage) if special_allowed else basic
        paid_for = 1.0 if turn.attack_face == _SIX else chance_to_pay(card.special.cost, held, draws, deck)
        defense = min(target.defense, max(0, target.defense - POINTS * spare[BREAK] - helped.breaks))
        loss = turn.health_loss + POINTS * spare[LOSS]
        extra, hp = loss + boost + helped.boost - defense, target.hp - helped.harm
        five = float(turn.attack_face == _FIVE)
        dice = 0 if DICE in spent else min(hand[DICE], 1 if state.rules.plays_limited else HAND_SIZE)
        if not five and (special if paid_for == 1 else basic) + extra >= hp:
            dice = 0
        specials = (1 - five) * paid_for
        if dice:
            unchanged = (2 / 3) ** dice
            five, specials = five * unchanged + (1 - unchanged) / 2, specials * unchanged + (1 - unchanged) / 2
        # The chance of ten more, from a card yet to be drawn or from a 2 on the die.
        more = min(1.0, draws * deck[LOSS] / (deck[ALL] or 1) + dice / 6)
        may_attack = turn.number != 1 or state.version.attack_in_first_turn
        defeat = hp_left = 0.0
        for chance, printed in ((specials, special), (five, target.basic_damage), (1 - specials - five, basic)):
            left = hp - (max(0, printed + extra) if printed and may_attack else loss)
            if left <= 0:
                defeat += chance
            elif left <= POINTS:
                defeat += chance * more
                hp_left += chance * (1 - more) * left
            else:
                hp_left += chance * (left - POINTS * more)
        guard = helped.guard + POINTS * (spare[HEAL] + spare[SHIELD] + dice / 6)
        benches = bench * helped.bench_gain + target.bench * helped.bench_harm
        kept = list(NO_CARDS)
        kept[POWER], kept[SWAP] = min(spare[POWER], 2), min(spare[SWAP], 1)
        kept[ALL] = kept[POWER] + kept[SWAP] + max(0, hand[DICE] - dice) + max(0, hand[EVENT] - len(helps))
        if state.rules.costs_consumed:
            for kind, count in needs(card.special.cost) if paid_for == 1 else ():
                attached[kind] = max(0, attached[kind] - count)
        hp_left = hp_left / (1 - defeat) if defeat < 0.999 else 0.0
        return Forecast(
            defeat, hp_left, guard, benches + dice * (bench + target.bench) * POINTS / 6, dice, attached, kept
        )

    def damage_after(self, number: int, turn: Forecast, falls: float) -> float:
        """The printed damage of the turn after this one, given the chance that the card falls in between."""
        draws, damage = max(0, HAND_SIZE - turn.kept[ALL]) + 1, 0.0
        if falls < 1:
            held = list(map(add, turn.kept, turn.attached))
            damage += (1 - falls) * likely_damage(self.cards[number], held, draws, self.deck)
        if falls > 0:
            damage += falls * self.successor(turn.kept, draws, number)[1]
        return damage
