"""The curses of the dead (RX21)."""

from google.protobuf.message import Message

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.engine.game import Game
from match_domain.engine.messages import shared
from match_domain.games.rex.pieces import Fighter
from match_domain.games.rex.state import State

_DECLINE = pb.Decline()
_curse = shared(pb.PlayCurse)


def next_curser(state: State) -> list[int]:
    """Who may curse next: a dead seat whose killer is a living seat. Any card in hand gets it asked (G4)."""
    for seat, killer in state.departing.items():
        if killer in state.living and state.mats[seat].hand:
            return [seat]
    return []


def plays(state: State, seat: int) -> list[Message]:
    held = state.mats[seat].hand.distinct()
    return [_DECLINE, *(_curse(card=name) for name in held if state.cards[name].kind == pb.CARD_KIND_CURSE)]


def play(game: Game[State], seat: int, action: pb.PlayCurse) -> None:
    state = game.state
    victim, effect = state.departing[seat], state.cards[action.card].effect
    game.emit(pb.CursePlayed(seat=seat, card=action.card, victim=victim, turns=effect.turns))
    if effect.kind == pb.EFFECT_KIND_LOSE_GOLD:
        game.emit(pb.GoldLost(seat=victim, gold=min(effect.amount, state.mats[victim].gold)))
    elif effect.kind == pb.EFFECT_KIND_DAMAGE and not effect.turns:
        _wound(game, victim, action.card)


def deal_lasting_damage(game: Game[State], seat: int) -> None:
    """Deal the damage of a seat's lasting curses, at the start of its turn."""
    state = game.state
    for curse in state.mats[seat].curses:
        if state.cards[curse.card].effect.kind == pb.EFFECT_KIND_DAMAGE:
            _wound(game, seat, curse.card)


def _wound(game: Game[State], seat: int, card: str) -> None:
    """No curse takes the last HP, now or later."""
    state = game.state
    hp = max(1, state.mats[seat].hp - state.cards[card].effect.amount)
    game.emit(pb.HpLost(fighter=Fighter(seat).shown, card=card, hp=hp))


def lift_spent(game: Game[State], seat: int) -> None:
    for card in [curse.card for curse in game.state.mats[seat].curses if not curse.turns_left]:
        game.emit(pb.CurseLifted(seat=seat, card=card))


def total_amount(state: State, seat: int, kind: pb.EffectKind.ValueType) -> int:
    """The amounts of a seat's curses of one kind, added up."""
    return sum(effect.amount for effect in _effects_on(state, seat) if effect.kind == kind)


def silenced(state: State, seat: int) -> bool:
    return any(effect.kind == pb.EFFECT_KIND_SILENCE for effect in _effects_on(state, seat))


def _effects_on(state: State, seat: int) -> list[pb.Effect]:
    return [state.cards[curse.card].effect for curse in state.mats[seat].curses]
