"""What on-play actions and ideas do, and the drawing that pays for them."""

from collections.abc import Collection
from functools import lru_cache

from google.protobuf.message import Message

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.engine.events import Emitted, partly_secret
from match_domain.engine.game import Game
from match_domain.engine.hands import pick
from match_domain.engine.messages import shared
from match_domain.games.friends.cards import CHOSEN, GROUPS, ONE_OFF, Ability, Figures
from match_domain.games.friends.events import recurring
from match_domain.games.friends.state import Lasting, Spot, State, spot_at, spot_if_given


def choices(state: State, source: Spot, ability: Ability | None) -> tuple[Spot | None, ...]:
    """The Friends that can be chosen for an ability, or just None if it takes no choice."""
    if ability is None or ability.whom not in CHOSEN:
        return (None,)
    # The source may be a Friend that is about to be played.
    return _on_a_side(frozenset(state.figures), source, ability.whom == pb.WHOM_ONE_OWN)


@lru_cache(maxsize=1024)
def _on_a_side(spots: frozenset[Spot], source: Spot, own: bool) -> tuple[Spot, ...]:
    return tuple(sorted([spot for spot in spots | {source} if (spot.seat == source.seat) == own]))


def ability_used(state: State, seat: int, action: Message) -> Lasting | None:
    """The on-play action or idea that an action sets off, if any, in the form in which it would be listed."""
    match action:
        case pb.PlayFriend():
            source, ability = state.next_spot(seat), state.cards[action.card].on_play
        case pb.ImplementIdea():
            source = Spot(seat, action.position)
            ability = state.card_at(source).idea
        case pb.ChooseFriend():
            source = Spot(seat, 1)
            ability = state.card_at(source).on_play
        case _:
            return None
    return ability and Lasting(source, isinstance(action, pb.ImplementIdea), ability, spot_if_given(action.chosen))


def perform(game: Game[State], source: Spot, ability: Ability, chosen: Spot | None, *, idea: bool) -> None:
    """Carry out an ability: a lasting effect joins the list, and a one-off happens at once (FR10)."""
    if ability.effect not in ONE_OFF:
        game.emit_recurring(_listed(source, idea, ability, chosen))
        return
    owner, *opponents = game.state.seats_from(source.seat)
    for seat in [owner] if ability.whom == pb.WHOM_YOU else opponents:
        if ability.effect == pb.EFFECT_DRAW:
            draw(game, seat, ability.amount, pb.DRAW_REASON_EFFECT)
        else:
            _return(game, seat, ability.amount)


@recurring
def _listed(source: Spot, idea: bool, ability: Ability, chosen: Spot | None) -> pb.EffectListed:
    return pb.EffectListed(effect=Lasting(source, idea, ability, chosen).shown)


def pay(game: Game[State], seat: int, cost: int) -> None:
    """Pay a cost by drawing (FR2). If an on-play action has left the stack short, the rest of it pays."""
    if cost:
        draw(game, seat, cost, pb.DRAW_REASON_COST)


def draw(game: Game[State], seat: int, wanted: int, reason: pb.DrawReason.ValueType) -> None:
    cards = pick(game, "card", game.state.sides[seat].stack, wanted)
    game.emit_recurring(_drawn(seat, reason, *cards))


@recurring
def _drawn(seat: int, reason: pb.DrawReason.ValueType, *cards: str) -> Emitted:
    return partly_secret(_told_drawn(seat, len(cards), reason), pb.CardsDrawn(cards=cards), [seat])


@shared
def _told_drawn(seat: int, count: int, reason: pb.DrawReason.ValueType) -> pb.CardsDrawn:
    return pb.CardsDrawn(seat=seat, count=count, reason=reason)


def _return(game: Game[State], seat: int, wanted: int) -> None:
    cards = pick(game, "returned card", game.state.sides[seat].hand, wanted)
    game.emit_private(pb.CardsReturned(seat=seat, count=len(cards)), pb.CardsReturned(cards=cards), to=[seat])


def reached(effect: Lasting, in_play: Collection[Spot]) -> tuple[Spot, ...]:
    """The Friends that an effect acts on. Only a chosen one is fixed, so a group takes in later Friends (FR10)."""
    if (whom := effect.ability.whom) in GROUPS:
        return _group(effect.source, whom, frozenset(in_play))
    return (effect.chosen or effect.source,)


@lru_cache(maxsize=4096)
def _group(source: Spot, whom: pb.Whom.ValueType, in_play: frozenset[Spot]) -> tuple[Spot, ...]:
    seat, position = source
    match whom:
        case pb.WHOM_ALL_OWN:
            return tuple(sorted([spot for spot in in_play if spot.seat == seat]))
        case pb.WHOM_ALL_OPPOSING:
            return tuple(sorted([spot for spot in in_play if spot.seat != seat]))
        case pb.WHOM_ALL_FRIENDS:
            return tuple(sorted(in_play))
    return tuple([spot for spot in (spot_at(seat, position - 1), spot_at(seat, position + 1)) if spot in in_play])


@lru_cache(maxsize=4096)
def changed(figures: Figures, ability: Ability) -> Figures:
    match ability.effect:
        case pb.EFFECT_RAISE:
            return figures.having(ability.stat, figures.of(ability.stat) + ability.amount)
        case pb.EFFECT_LOWER:
            return figures.having(ability.stat, figures.of(ability.stat) - ability.amount)
        case pb.EFFECT_SET:
            return figures.having(ability.stat, ability.amount)
        case pb.EFFECT_FLIP:
            return figures._replace(prestige=figures.strike, strike=figures.prestige)
    return figures._replace(target=ability.target)
