"""Scores for a bot that rolls first, attaches what its best attack needs, plays whatever helps, and then attacks."""

from functools import cached_property
from statistics import fmean

from google.protobuf.message import Message

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.games.cosplay_battle import attacks
from match_domain.games.cosplay_battle.cards import Attack, Cost, Effect, Kind
from match_domain.games.cosplay_battle.costs import unpaid
from match_domain.games.cosplay_battle.plays import targets
from match_domain.games.cosplay_battle.state import State

# A turn's steps, in the order in which they are taken. Ending the turn scores 0.
ROLL, PREPARE, ABILITY, PAY, HELP, CLEAR_HAND, ATTACK = range(70, 0, -10)
NEVER = -1.0
# Power Attack cards held back for the next Active.
_SPARE_POWER = 2
# How much better than its worst face-down card the Player pile must look.
_WORTH_A_DRAW = 15
# What one card, or a block, is worth in HP.
_CARD = 10


class Scorer:
    def __init__(self, state: State, seat: int) -> None:
        self.state = state
        self.seat = seat
        self.own = state.sides[seat]

    def score(self, action: Message) -> float:
        state, seat = self.state, self.seat
        match action:
            case pb.Play():
                return self._play(action.card)
            case pb.Attach():
                return self._attach(state.cards[action.card].kind)
            case pb.SwapAttack():
                lent = state.cards[self.own.team[action.slot].known].basic
                free_to_choose = state.turn.attack_face != pb.DIE_FACE_ATTACK_SWAP
                better = lent.damage > (self.best_attack.damage if self.best_attack else 0)
                return PREPARE if free_to_choose and better and self._within_reach(lent.cost) else NEVER
            case pb.UseAbility():
                return ABILITY if self._worth(state.active_card(seat).effect) > 0 else NEVER
            case pb.BasicAttack():
                return ATTACK + attacks.basic_attack(state, seat).damage / 100
            case pb.SpecialAttack():
                return ATTACK + attacks.special_attack(state, seat).damage / 100
            case pb.ChooseActive():
                card = state.cards[self.own.team[action.slot].known]
                return self._strength(card.name) + 100 * self._within_reach(card.special.cost)
            case pb.DrawPlayerCard() if self.own.face_down():
                worst = min(self._strength(self.own.team[number].known) for number in self.own.face_down())
                return fmean(map(self._strength, self.own.player_pile.known)) - worst - _WORTH_A_DRAW
            case pb.Replace() if state.turn.drawn:
                return self._strength(state.turn.drawn) - self._strength(self.own.team[action.slot].known) - 1
            case pb.Discard():
                return self.own.hand.known.count(action.card)
            case pb.Switch() | pb.DrawPlayerCard():
                return NEVER
        return 0

    def _play(self, name: str) -> float:
        card = self.state.cards[name]
        if card.kind == pb.CARD_KIND_DICE_ROLL:
            return ROLL
        if card.kind == pb.CARD_KIND_EVENT:
            return PREPARE if self._worth(card.effect) >= 0 else NEVER
        # The hand is refilled for nothing, so even a Defense Break with nothing to break is worth playing.
        return HELP

    def _attach(self, kind: Kind) -> float:
        if kind in self.wanted:
            return PAY
        held = sum(self.state.cards[name].kind == kind for name in self.own.hand.known)
        spare = _SPARE_POWER if kind == pb.CARD_KIND_POWER_ATTACK else 1
        return CLEAR_HAND if held > spare else NEVER

    @cached_property
    def best_attack(self) -> Attack | None:
        """The hardest attack that the hand can pay for in this turn."""
        moves = [attacks.basic_attack(self.state, self.seat)]
        if not attacks.special_is_barred(self.state, self.seat):
            moves.append(attacks.special_attack(self.state, self.seat))
        payable = [move for move in moves if self._within_reach(move.cost)]
        return max(payable, key=lambda move: move.damage, default=None)

    @cached_property
    def wanted(self) -> set[Kind]:
        """The kinds that this turn's attack, the special attack and an unused ability still lack."""
        card = self.state.active_card(self.seat)
        costs = [card.special.cost, self.best_attack.cost if self.best_attack else card.basic.cost]
        if not self.own.team[self.own.active].ability_used:
            costs.append(card.effect.cost)
        return {kind for cost in costs for kind in unpaid(self.state, self.seat, cost)}

    def _within_reach(self, cost: Cost) -> bool:
        return not self.state.cards.lacking(cost, self.own.attached.known + self.own.hand.known)

    def _strength(self, name: str) -> int:
        card = self.state.cards[name]
        return card.hp + card.basic.damage + 2 * card.special.damage - _CARD * len(card.special.cost)

    def _worth(self, effect: Effect) -> int:
        """In rough HP, for this seat."""
        return sum(
            self._good_for(seat, effect) * (1 if seat == self.seat else -1) for seat in targets(self.seat, effect)
        )

    def _good_for(self, seat: int, effect: Effect) -> int:
        side, amount = self.state.sides[seat], effect.amount
        match effect.word:
            case pb.EFFECT_HEAL | pb.EFFECT_DEFEND | pb.EFFECT_BOOST:
                return amount
            case pb.EFFECT_HURT | pb.EFFECT_WEAKEN:
                return -amount
            case pb.EFFECT_HEAL_TEAM:
                return amount * len(side.living())
            case pb.EFFECT_HURT_TEAM:
                return -amount * len(side.living())
            case pb.EFFECT_BREAK_DEFENSE:
                return -min(amount, side.defense)
            case pb.EFFECT_DRAW:
                return _CARD * amount
            case pb.EFFECT_DETACH:
                return -_CARD * min(amount, len(side.attached))
        return -_CARD
