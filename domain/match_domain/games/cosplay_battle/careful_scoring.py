"""Scores for a bot that also picks its one Event, wastes less, and runs out of cards only to win by it."""

from functools import cached_property
from statistics import fmean

from google.protobuf.message import Message

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.game import other
from match_domain.games.cosplay_battle import attacks
from match_domain.games.cosplay_battle.between_turns import cards_left
from match_domain.games.cosplay_battle.cards import ATTACHABLE, Effect, Kind
from match_domain.games.cosplay_battle.plays import targets
from match_domain.games.cosplay_battle.scoring import NEVER, PAY, PREPARE, ROLL, Scorer
from match_domain.games.cosplay_battle.state import Slot

# The lead in HP that is likely to outlast the opponent's next turn.
_SAFE_LEAD = 80


class CarefulScorer(Scorer):
    def score(self, action: Message) -> float:
        if isinstance(action, pb.SwapAttack) and attacks.too_early(self.state):
            return NEVER
        if isinstance(action, pb.UseAbility) and self._fells_own_team(self.state.active_card(self.seat).effect):
            return NEVER
        return super().score(action)

    def _play(self, name: str) -> float:
        card = self.state.cards[name]
        if card.kind == pb.CARD_KIND_EVENT:
            worth = self._worth(card.effect)
            return NEVER if worth < 0 or self._fells_own_team(card.effect) else PREPARE + worth / 1000
        # Neither is needed for a defeat that is certain, and a 5 could spoil it.
        if card.kind in (pb.CARD_KIND_HEALTH_LOSS, pb.CARD_KIND_DICE_ROLL) and self._attack_will_defeat:
            return NEVER
        return super()._play(name)

    def _attach(self, kind: Kind) -> float:
        if self._can_run_out and self._lead >= _SAFE_LEAD:
            return ROLL + 1
        last_card = cards_left(self.state, self.seat) + len(self.state.turn.played) == 1
        if last_card and self._may_run_out_next_turn:
            return NEVER
        score = super()._attach(kind)
        # With nothing to draw in its place, a spare card is better kept.
        return score if score >= PAY or self.own.deck or self.own.discards else NEVER

    def _good_for(self, seat: int, effect: Effect) -> int:
        if effect.word == pb.EFFECT_BOOST and seat == self.seat and (not self._will_attack or self._attack_will_defeat):
            return -1
        return super()._good_for(seat, effect)

    @cached_property
    def _will_attack(self) -> bool:
        return self.best_attack is not None and not attacks.too_early(self.state)

    @cached_property
    def _attack_will_defeat(self) -> bool:
        if self.best_attack is None or not self._will_attack:
            return False
        target = self.state.sides[other(self.seat)]
        damage = attacks.damage_sum(self.state, self.seat, self.best_attack).damage
        return damage >= self._hp_due(target.team[target.active])

    @property
    def _may_run_out_next_turn(self) -> bool:
        return self.state.turn.number + 2 > self.state.version.turns_before_running_out

    @cached_property
    def _can_run_out(self) -> bool:
        """Whether attaching the whole hand would end the round at the seat's next turn (CB22)."""
        state, hand = self.state, self.own.hand
        only_the_hand = cards_left(state, self.seat) == len(hand) and not state.turn.played
        attachable = only_the_hand and all(state.cards[name].kind in ATTACHABLE for name in hand.known)
        return attachable and self._may_run_out_next_turn

    @cached_property
    def _lead(self) -> float:
        """In living HP. An opposing card that is face down counts as the set's average."""
        cards = self.state.cards.by_name.values()
        average = fmean(card.hp for card in cards if card.kind == pb.CARD_KIND_PLAYER)
        opposing = self.state.sides[other(self.seat)].team.values()
        theirs = sum(self._hp_due(slot) if slot.face_up else average + slot.hp_change for slot in opposing)
        return sum(map(self._hp_due, self.own.team.values())) - theirs

    def _fells_own_team(self, effect: Effect) -> bool:
        if effect.word not in (pb.EFFECT_HURT, pb.EFFECT_HURT_TEAM) or self.seat not in targets(self.seat, effect):
            return False
        hit = self.own.living() if effect.word == pb.EFFECT_HURT_TEAM else [self.own.active]
        return all(self._hp_due(slot) <= effect.amount * (number in hit) for number, slot in self.own.team.items())

    def _hp_due(self, slot: Slot) -> int:
        """The HP that a card will have when the turn ends, as things stand."""
        return max(0, self.state.hp(slot) + slot.hp_marked)
