"""Plans a whole turn: which cards to attach, which to play and which to keep, and with which attack to end it."""

from collections.abc import Iterator
from typing import NamedTuple

from google.protobuf.message import Message

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.game import other
from match_domain.games.cosplay_battle.attacks import SIGNS, too_early
from match_domain.games.cosplay_battle.cards import POINTS, Attack, Kind
from match_domain.games.cosplay_battle.lookahead.odds import (
    ALL,
    BREAK,
    DICE,
    EVENT,
    HEAL,
    LOSS,
    NOTHING,
    POWER,
    SHIELD,
    SWAP,
    Worth,
    counted,
    together,
    worth_of,
)
from match_domain.games.cosplay_battle.lookahead.outlook import Outlook
from match_domain.games.cosplay_battle.plays import spent_kinds
from match_domain.games.cosplay_battle.state import State, Turn

_PLAYABLE = (LOSS, BREAK, HEAL, SHIELD)
_FIVE, _SIX = pb.DIE_FACE_ATTACK_SWAP, pb.DIE_FACE_POWER_ATTACK
# The share of its worth that an Event or an ability keeps if it is saved for a later turn.
SAVED = 0.55
# The die's faces 1 to 4 (CB14, CB15).
_FACES = (
    Worth(heal=POINTS, bench_heal=POINTS),
    Worth(harm=POINTS, bench_harm=POINTS),
    Worth(guard=-POINTS),
    Worth(guard=POINTS),
)


class _Aim(NamedTuple):
    """What a turn must pay for."""

    attack: Attack | None
    # The slot whose attack an Attack Swap has yet to borrow.
    donor: int = 0
    ability: bool = False


class _Use(NamedTuple):
    """Of the cards of one kind in hand."""

    attached: int
    played: int


class _Plan(NamedTuple):
    aim: _Aim
    uses: dict[Kind, _Use]
    # Places among the Events in hand.
    events: tuple[int, ...]
    rolled: bool


class Planner:
    """For the seat's turn, or for the one that it would have after making the card in this slot its Active."""

    def __init__(self, state: State, seat: int, entering: int = 0) -> None:
        side, foe, cards = state.sides[seat], state.sides[other(seat)], state.cards
        self._state, self._side, self._number = state, side, entering or side.active
        self._turn = Turn() if entering else state.turn
        self.outlook = Outlook(state, seat, self._number)
        self._hand, self._attached = counted(cards, side.hand.known), counted(cards, side.attached.known)
        self._spent, self._may_attack = spent_kinds(state), bool(entering) or not too_early(state)
        self._events = [cards[name] for name in side.hand.known if cards[name].kind == EVENT]
        self._worths = [worth_of(card.effect) for card in self._events]
        self._saved = [SAVED * max(0, worth.in_all(*self.outlook.benches)) for worth in self._worths]
        self._ability = worth_of(self.outlook.card.effect)
        self._ability_saved = SAVED * max(0, self._ability.in_all(*self.outlook.benches))
        effects = [one for one in state.effects if one.seat == seat and not (entering and one.owner == seat)]
        self._boost = sum(SIGNS.get(one.effect, 0) * one.amount for one in effects) + foe.exposure
        self._blocks, self._defense = {one.effect for one in effects}, foe.defense

    def value(self) -> float:
        return self._best(self._turn.attack_face)[0]

    def next_action(self) -> Message:
        """Cards are drawn and the die is rolled first, since they may change the plan."""
        value, plan = self._best(self._turn.attack_face)
        aim, cards = plan.aim, self._state.cards
        for place in plan.events:
            if self._worths[place].cards > 0:
                return pb.Play(card=self._events[place].name)
        ability = aim.ability and not cards.lacking(self.outlook.card.effect.cost, self._side.attached.known)
        if ability and self._ability.cards > 0:
            return pb.UseAbility()
        if self._hand[DICE] and DICE not in self._spent and self._after_a_roll() > value:
            return pb.Play(card=self._named(DICE))
        if aim.donor:
            return pb.SwapAttack(card=self._named(SWAP), slot=aim.donor)
        for kind, use in plan.uses.items():
            if use.attached:
                return pb.Attach(card=self._named(kind))
        if ability:
            return pb.UseAbility()
        played = [self._events[place].name for place in plan.events]
        played += [self._named(kind) for kind, use in plan.uses.items() if use.played]
        if played:
            return pb.Play(card=played[0])
        if aim.attack is None:
            return pb.EndTurn()
        return pb.SpecialAttack() if aim.attack.special else pb.BasicAttack()

    def _named(self, kind: Kind) -> str:
        return next(name for name in self._side.hand.known if self._state.cards[name].kind == kind)

    def _after_a_roll(self) -> float:
        faces = [(self._turn.attack_face, given) for given in _FACES] + [(_FIVE, NOTHING), (_SIX, NOTHING)]
        return sum(self._best(face, given, rolled=True)[0] for face, given in faces) / len(faces)

    def _best(self, face: int, given: Worth = NOTHING, *, rolled: bool = False) -> tuple[float, _Plan]:
        return max((self._improved(aim, given, rolled) for aim in self._aims(face)), key=lambda found: found[0])

    def _aims(self, face: int) -> list[_Aim]:
        aims = list(filter(self._can_pay, self._attacks(face))) or [_Aim(None)]
        if self._side.team[self._number].ability_used or pb.EFFECT_BLOCK_ABILITY in self._blocks:
            return aims
        return aims + list(filter(self._can_pay, [aim._replace(ability=True) for aim in aims]))

    def _attacks(self, face: int) -> Iterator[_Aim]:
        if not self._may_attack:
            return
        if face == _FIVE:
            yield _Aim(self.outlook.foe.basic._replace(cost=()))
            return
        cards, team, special = self._state.cards, self._side.team, self.outlook.card.special
        if pb.EFFECT_BLOCK_SPECIAL not in self._blocks:
            yield _Aim(special._replace(cost=()) if face == _SIX else special)
        basic = cards[team[self._turn.donor or self._number].known].basic
        yield _Aim(basic)
        for number in self._side.living() if self._hand[SWAP] else ():
            lent = cards[team[number].known].basic
            if number != self._number and (lent.damage > basic.damage or len(lent.cost) < len(basic.cost)):
                yield _Aim(lent, number)

    def _cost(self, aim: _Aim) -> dict[Kind, int]:
        """Unless costs are consumed, the same cards pay for the attack and the ability (CB5)."""
        attack, ability = aim.attack.cost if aim.attack else (), self.outlook.card.effect.cost if aim.ability else ()
        if self._state.rules.costs_consumed:
            return {kind: attack.count(kind) + ability.count(kind) for kind in attack + ability}
        return {kind: max(attack.count(kind), ability.count(kind)) for kind in attack + ability}

    def _can_pay(self, aim: _Aim) -> bool:
        return all(count <= self._attached[kind] + self._free(kind, aim) for kind, count in self._cost(aim).items())

    def _free(self, kind: Kind, aim: _Aim) -> int:
        return self._hand[kind] - (kind == SWAP and aim.donor > 0)

    def _uses(self, aim: _Aim) -> dict[Kind, list[_Use]]:
        """For each kind in hand, the uses that pay for the aim. The first keeps no card."""
        cost, uses = self._cost(aim), {}
        for kind in (*_PLAYABLE, POWER, SWAP):
            free, fewest = self._free(kind, aim), max(0, cost.get(kind, 0) - self._attached[kind])
            if free and kind in _PLAYABLE:
                wanted = min(free, self.outlook.card.special.cost.count(kind) - self._attached[kind])
                counts = range(fewest, max(fewest, wanted) + 1)
                uses[kind] = [_Use(count, played) for count in counts for played in range(free - count, -1, -1)]
            elif free:
                uses[kind] = [_Use(count, 0) for count in range(free, fewest - 1, -1)]
        return uses

    def _improved(self, aim: _Aim, given: Worth, rolled: bool) -> tuple[float, _Plan]:
        """Starts from spending the whole hand, and thinks again about each Event and each kind of card, once."""
        limited, uses = self._state.rules.plays_limited, self._uses(aim)
        places = [] if EVENT in self._spent else sorted(range(len(self._events)), key=lambda at: -self._saved[at])
        events = tuple(place for place in places if self._saved[place])[: 1 if limited else None]
        plan = _Plan(aim, {kind: of_kind[0] for kind, of_kind in uses.items()}, events, rolled)
        given = together([given, self._ability]) if aim.ability else given
        best = self._value(plan, given)
        for place in places:
            others = () if limited else tuple(at for at in plan.events if at != place)
            changed = plan._replace(events=others if place in plan.events else (*others, place))
            if (value := self._value(changed, given)) > best:
                best, plan = value, changed
        for kind, of_kind in uses.items():
            for use in of_kind[1:]:
                changed = _Plan(aim, plan.uses | {kind: use}, plan.events, rolled)
                if (value := self._value(changed, given)) > best:
                    best, plan = value, changed
        return best, plan

    def _value(self, plan: _Plan, given: Worth) -> float:
        aim, attached, kept = plan.aim, self._attached.copy(), self._hand.copy()
        points = dict.fromkeys(_PLAYABLE, 0)
        kept[SWAP] -= aim.donor > 0
        kept[DICE] -= plan.rolled
        kept[EVENT] -= len(plan.events)
        for kind, use in plan.uses.items():
            attached[kind] += use.attached
            kept[kind] -= use.attached + use.played
            points[kind] = POINTS * use.played
        kept[ALL] = sum(kept) - kept[ALL]
        if self._state.rules.costs_consumed:
            for kind, count in self._cost(aim).items():
                attached[kind] -= count
        done = together([given, *[self._worths[place] for place in plan.events]]) if plan.events else given
        damage = self._turn.health_loss + points[LOSS]
        if aim.attack:
            defense = max(0, self._defense - points[BREAK] - done.breaks)
            damage = max(0, damage + aim.attack.damage + self._boost + done.boost - defense)
        done = done._replace(harm=done.harm + damage, heal=done.heal + points[HEAL], guard=done.guard + points[SHIELD])
        value, falls = self.outlook.value(done, attached, kept)
        saved = sum(self._saved) - sum([self._saved[place] for place in plan.events])
        return value + saved - aim.ability * (1 - falls) * self._ability_saved
