"""A bot that looks one action ahead, and treats the cards of its stack as money."""

from collections.abc import Sequence
from random import Random

from google.protobuf.message import Message

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.engine.bots import best_of
from match_domain.engine.game import Game
from match_domain.games.friends.calculation import forecast_after
from match_domain.games.friends.cards import ONE_OFF, Ability, Card
from match_domain.games.friends.effects import ability_used
from match_domain.games.friends.state import Phase, State

# All in points of Prestige.
_STACK_CARD = 1.5
_STRIKE = 0.5
_RESILIENCE = 0.1
_ABILITY = 1.0
_NOISE = 0.2
# A Friend that would be abandoned now may yet be saved, and one that is safe now may yet be lost.
_AT_RISK_SHARE = 0.3


def greedy(game: Game[State], seat: int, legal: Sequence[Message], rng: Random) -> Message:
    state = game.state
    if state.phase is Phase.BETWEEN_ROUNDS:
        return _swap(state, legal, rng)
    return best_of(legal, lambda action: worth(state, seat, action), rng, _NOISE)


def worth(state: State, seat: int, action: Message) -> float:
    """How the seat would stand after an action, less what it pays."""
    cost = state.cards[action.card].cost if isinstance(action, pb.PlayFriend) else int(isinstance(action, pb.DrawCard))
    if use := ability_used(state, seat, action):
        cost += use.ability.cost - (cards_gained(use.ability) if use.ability.effect in ONE_OFF else 0)
    figures, counters = forecast_after(state, seat, action)
    strength = dict.fromkeys(state.playing, 0.0)
    for spot, friend in figures.items():
        share = _AT_RISK_SHARE if counters[spot] >= friend.resilience else 1
        strength[spot.seat] += friend.prestige * share + friend.strike * _STRIKE + friend.resilience * _RESILIENCE
    return strength.pop(seat) - max(strength.values()) - cost * _STACK_CARD


def cards_gained(ability: Ability) -> int:
    """How many cards a one-off effect puts the seat's stack ahead of the others'."""
    helps = (ability.effect == pb.EFFECT_RETURN) == (ability.whom == pb.WHOM_YOU)
    return ability.amount if helps else -ability.amount


def _swap(state: State, legal: Sequence[Message], rng: Random) -> Message:
    """Trades up by a rough rating. The deck has just lost, so a card that rates alike is worth a try."""
    swaps = [action for action in legal if isinstance(action, pb.Swap)]
    names = sorted({name for swap in swaps for name in (swap.leaving, swap.entering)})
    rating = {name: _rating(state.cards[name]) + rng.random() * 2 * _ABILITY for name in names}

    def gain(action: Message) -> float:
        if isinstance(action, pb.Swap):
            return rating[action.entering] - rating[action.leaving]
        return 2 * _ABILITY

    return max(legal, key=gain)


def _rating(card: Card) -> float:
    prestige, strike, resilience, _ = card.printed
    abilities = bool(card.on_play) + bool(card.idea)
    gained = prestige + strike * _STRIKE + resilience * _RESILIENCE + abilities * _ABILITY
    return gained - card.cost * (_STACK_CARD + _STRIKE)
