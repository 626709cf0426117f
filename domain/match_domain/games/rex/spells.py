"""Spells, between the dice and the damage."""

from dataclasses import replace
from functools import lru_cache

from google.protobuf.message import Message

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.engine.game import Game
from match_domain.games.rex import curses, exchanges
from match_domain.games.rex.pieces import Fighter, Side, fighter_of
from match_domain.games.rex.state import State

_DECLINE = pb.Decline()


def next_caster(state: State) -> list[int]:
    """Who may cast next: the seat in turn, then one lap if it cast (RX8)."""
    exchange = state.exchange
    open_to_all = exchange.spell_cast or state.rules.always_interfere
    for seat in exchange.casters if open_to_all else exchange.casters[:1]:
        may_cast = (open_to_all or seat == state.active) and seat in state.living
        if may_cast and may_hold_spell(state, seat) and not curses.silenced(state, seat):
            return [seat] if exchanges.both_stand(state) else []
    return []


def may_hold_spell(state: State, seat: int) -> bool:
    """As far as everyone can tell, so that being asked gives nothing away (G4)."""
    return state.spell_count.may_hold(seat) if state.version.counts_spells else bool(state.mats[seat].hand)


def casts(state: State, seat: int) -> list[Message]:
    spells = [
        _cast(name, target)
        for name in state.mats[seat].hand.distinct()
        if state.cards[name].kind == pb.CARD_KIND_SPELL
        for target in targets(state, seat, state.cards[name].effect)
    ]
    return [_DECLINE, *spells]


@lru_cache(maxsize=4096)
def _cast(card: str, target: Fighter) -> pb.CastSpell:
    return pb.CastSpell(card=card, target=target.shown)


def targets(state: State, seat: int, effect: pb.Effect) -> list[Fighter]:
    caster, fighters = Fighter(seat), list(state.exchange.sides)
    match effect.target:
        case pb.TARGET_SELF:
            return [caster] if caster in fighters or effect.kind == pb.EFFECT_KIND_HEAL else []
        case pb.TARGET_FOE:
            return [fighter for fighter in fighters if fighter != caster]
        case pb.TARGET_RIVAL:
            return [fighter for fighter in fighters if fighter.seat and fighter != caster]
        case pb.TARGET_MONSTER if effect.kind == pb.EFFECT_KIND_INSTANT_KILL:
            # Another seat's monster only once the caster has cleared its own (RX9).
            prey = state.monsters if seat in state.cleared else state.monsters_of(seat)
            return [fighter for fighter in fighters if fighter.monster in prey]
        case pb.TARGET_MONSTER:
            return [fighter for fighter in fighters if fighter.monster]
    return fighters


def full_hp(state: State, fighter: Fighter) -> int:
    return state.rules.start_hp if fighter.seat else state.cards[state.monsters[fighter.monster].card].hp


def cast(game: Game[State], seat: int, action: pb.CastSpell) -> None:
    """Cast a spell, which is resolved as it is played (RX8)."""
    state, shown, target = game.state, action.target, fighter_of(action.target)
    effect, hp = state.cards[action.card].effect, state.body(target).hp
    game.emit(pb.SpellCast(seat=seat, card=action.card, target=shown))
    match effect.kind:
        case pb.EFFECT_KIND_DAMAGE:
            game.emit(pb.HpLost(fighter=shown, card=action.card, hp=max(0, hp - effect.amount)))
            if effect.amount >= hp:
                exchanges.kill(game, [(target, Fighter(seat))])
        case pb.EFFECT_KIND_HEAL:
            game.emit(pb.HpRestored(fighter=shown, hp=min(full_hp(state, target), hp + effect.amount)))
        case pb.EFFECT_KIND_INSTANT_KILL:
            exchanges.slay(game, target.monster, seat)
        case pb.EFFECT_KIND_STRENGTHEN:
            game.emit(pb.AttackChanged(fighter=shown, change=effect.amount))
        case pb.EFFECT_KIND_WEAKEN:
            game.emit(pb.AttackChanged(fighter=shown, change=-effect.amount))
        case pb.EFFECT_KIND_WARD:
            game.emit(pb.WardRaised(fighter=shown, amount=effect.amount))
        case pb.EFFECT_KIND_FORCE_ATTACK:
            game.emit(pb.StanceChanged(fighter=shown, stance=exchanges.ATTACK))
        case pb.EFFECT_KIND_FORCE_MISS:
            game.emit(pb.StanceChanged(fighter=shown, stance=exchanges.MISS))
        case pb.EFFECT_KIND_REROLL:
            again = exchanges.throw(game, target)
            game.emit(pb.StanceChanged(fighter=shown, stance=again.stance, roll=again.roll))
        case pb.EFFECT_KIND_STEAL_GOLD:
            gold = min(effect.amount, state.mats[target.seat].gold)
            game.emit(pb.GoldLost(seat=target.seat, gold=gold, thief=seat))


def turned(effect: pb.Effect, target: Fighter, side: Side) -> list[Side]:
    """How a spell could leave its target's side of the exchange, each way as likely as the next."""
    match effect.kind:
        case pb.EFFECT_KIND_STRENGTHEN:
            return [replace(side, attack_change=side.attack_change + effect.amount)]
        case pb.EFFECT_KIND_WEAKEN:
            return [replace(side, attack_change=side.attack_change - effect.amount)]
        case pb.EFFECT_KIND_WARD:
            return [replace(side, ward=side.ward + effect.amount)]
        case pb.EFFECT_KIND_FORCE_ATTACK:
            return [replace(side, stance=exchanges.ATTACK)]
        case pb.EFFECT_KIND_FORCE_MISS:
            return [replace(side, stance=exchanges.MISS)]
    return [replace(side, stance=stance) for stance in exchanges.faces(target)]
