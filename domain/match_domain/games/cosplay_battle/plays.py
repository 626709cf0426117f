"""Action Cards, the die, Events and abilities."""

from functools import lru_cache

from google.protobuf.message import Message

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.game import Game, other
from match_domain.engine.hands import pick
from match_domain.engine.messages import shared
from match_domain.games.cosplay_battle.cards import ATTACHABLE, ONCE_A_TURN, POINTS, Effect, Kind
from match_domain.games.cosplay_battle.costs import pay, unpaid
from match_domain.games.cosplay_battle.drawing import draw
from match_domain.games.cosplay_battle.state import State

_USE_ABILITY = pb.UseAbility()
_attach = shared(pb.Attach)
_swap_attack = shared(pb.SwapAttack)
_play = shared(pb.Play)


def card_uses(state: State, seat: int) -> list[Message]:
    side = state.sides[seat]
    bench = tuple(side.bench())
    spent = spent_kinds(state)
    cards = (state.cards[name] for name in side.hand.distinct())
    return [use for card in cards if card.kind not in spent for use in _uses(card.name, card.kind, bench)]


def spent_kinds(state: State) -> set[Kind]:
    """The kinds of card of which this turn has had its one (CB13)."""
    if not state.rules.plays_limited:
        return set()
    return {state.cards[name].kind for name in state.turn.played} & ONCE_A_TURN


@lru_cache(maxsize=4096)
def _uses(name: str, kind: Kind, bench: tuple[int, ...]) -> list[Message]:
    uses: list[Message] = [_attach(card=name)] if kind in ATTACHABLE else []
    if kind == pb.CARD_KIND_ATTACK_SWAP:
        uses += [_swap_attack(card=name, slot=number) for number in bench]
    elif kind != pb.CARD_KIND_POWER_ATTACK:
        uses.append(_play(card=name))
    return uses


def play(game: Game[State], seat: int, name: str) -> None:
    """Play an Action Card for its effect (CB9, CB10, CB11, CB13)."""
    card = game.state.cards[name]
    game.emit(pb.CardPlayed(seat=seat, card=name))
    match card.kind:
        case pb.CARD_KIND_HEALTH_GAIN:
            _mark_active(game, seat, POINTS)
        case pb.CARD_KIND_DEFENSE_GAIN:
            _change_defense(game, seat, POINTS)
        case pb.CARD_KIND_DEFENSE_BREAK:
            _change_defense(game, other(seat), -POINTS)
        case pb.CARD_KIND_HEALTH_LOSS:
            game.emit(pb.HealthLossReadied(seat=seat, total=game.state.turn.health_loss + POINTS))
        case pb.CARD_KIND_DICE_ROLL:
            _roll(game, seat)
        case pb.CARD_KIND_EVENT:
            _apply_effect(game, seat, card.effect)


def swap_attack(game: Game[State], seat: int, action: pb.SwapAttack) -> None:
    """Borrow a benched card's attack. The donor is turned up, which ends its chance of being replaced (CB12)."""
    game.emit(pb.CardPlayed(seat=seat, card=action.card))
    donor = game.state.sides[seat].team[action.slot]
    game.emit(pb.AttackBorrowed(seat=seat, slot=action.slot, card=donor.known))


def abilities(state: State, seat: int) -> list[Message]:
    """The Active's ability, if it is paid for, not blocked, and unused in this round (CB6)."""
    side = state.sides[seat]
    if side.team[side.active].ability_used or state.blocked_by(seat, pb.EFFECT_BLOCK_ABILITY):
        return []
    return [] if unpaid(state, seat, state.active_card(seat).effect.cost) else [_USE_ABILITY]


def use_ability(game: Game[State], seat: int) -> None:
    ability = game.state.active_card(seat).effect
    game.emit(pb.AbilityUsed(seat=seat))
    pay(game, seat, ability.cost)
    _apply_effect(game, seat, ability)


def targets(owner: int, effect: Effect) -> tuple[int, ...]:
    if effect.target == pb.TARGET_BOTH:
        return owner, other(owner)
    return (owner,) if effect.target == pb.TARGET_SELF else (other(owner),)


def _roll(game: Game[State], seat: int) -> None:
    """Roll the game die. The faces 5 and 6 do their work when the seat comes to attack (CB14, CB15)."""
    side = game.state.sides[seat]
    face = pb.DieFace.ValueType(game.roll("game die", 6))
    game.emit(pb.DieRolled(seat=seat, face=face))
    match face:
        case pb.DIE_FACE_HEALTH_GAIN:
            _mark_team(game, seat, POINTS)
        case pb.DIE_FACE_HEALTH_LOSS:
            _mark_team(game, other(seat), -POINTS)
        case pb.DIE_FACE_DEFENSE_BREAK if side.defense:
            _change_defense(game, seat, -POINTS)
        case pb.DIE_FACE_DEFENSE_BREAK:
            game.emit(pb.ActiveExposed(seat=seat, exposure=side.exposure + POINTS))
        case pb.DIE_FACE_DEFENSE_GAIN:
            _change_defense(game, seat, POINTS)


def _apply_effect(game: Game[State], owner: int, effect: Effect) -> None:
    amount = effect.amount
    for seat in targets(owner, effect):
        match effect.word:
            case pb.EFFECT_HEAL:
                _mark_active(game, seat, amount)
            case pb.EFFECT_HEAL_TEAM:
                _mark_team(game, seat, amount)
            case pb.EFFECT_HURT:
                _mark_active(game, seat, -amount)
            case pb.EFFECT_HURT_TEAM:
                _mark_team(game, seat, -amount)
            case pb.EFFECT_DEFEND:
                _change_defense(game, seat, amount)
            case pb.EFFECT_BREAK_DEFENSE:
                _change_defense(game, seat, -amount)
            case pb.EFFECT_DRAW:
                draw(game, seat, amount)
            case pb.EFFECT_DETACH:
                lost = pick(game, "attached card", game.state.sides[seat].attached, amount)
                game.emit(pb.CardsDetached(seat=seat, cards=lost))
            case _:
                lasting = pb.LastingEffect(
                    owner=owner, seat=seat, source=effect.name, effect=effect.word, amount=amount
                )
                game.emit(pb.EffectBegan(lasting=lasting))


def _mark_active(game: Game[State], seat: int, amount: int) -> None:
    game.emit(pb.HpMarked(seat=seat, slots=[game.state.sides[seat].active], amount=amount))


def _mark_team(game: Game[State], seat: int, amount: int) -> None:
    game.emit(pb.HpMarked(seat=seat, slots=game.state.sides[seat].living(), amount=amount))


def _change_defense(game: Game[State], seat: int, amount: int) -> None:
    game.emit(pb.DefenseChanged(seat=seat, defense=max(0, game.state.sides[seat].defense + amount)))
