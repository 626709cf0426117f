"""The table as it would stand at the end of the round, once every seat has played the cards of a plan."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.games.friends.calculation import forecast
from match_domain.games.friends.cards import CHOSEN, ONE_OFF, Ability, Figures
from match_domain.games.friends.effects import changed, reached
from match_domain.games.friends.greedy import cards_gained
from match_domain.games.friends.lookahead.spending import STACK_CARD, Cards
from match_domain.games.friends.state import Lasting, Spot

# A Friend's grade is its Resilience less its counters, from -1 or less to 3 or more, counted from 0.
GRADES = 5
# Roughly the share of Friends of each grade that last the round.
_LASTING = (0.1, 0.2, 0.8, 0.9, 1.0)
_STRIKE = 0.6


class Line(NamedTuple):
    seat: int
    in_play: Cards
    to_play: Cards
    stack: int


class Outlook(NamedTuple):
    """Of one seat."""

    prestige_by_grade: list[int]
    total: float
    strike: int
    friends: int
    # What its unused ideas would gain, beyond their cost: those of Friends in play, and of Friends to come.
    ideas_in_play: float
    ideas_to_come: float


@lru_cache(maxsize=4096)
def project(lines: tuple[Line, ...], effects: tuple[Lasting, ...], ideas_used: frozenset[Spot]) -> list[Outlook]:
    """One for each line."""
    cards = {
        Spot(line.seat, position): card
        for line in lines
        for position, card in enumerate(line.in_play + line.to_play, 1)
    }
    printed, listed = {spot: card.printed for spot, card in cards.items()}, list(effects)
    for line in lines:
        for position, card in enumerate(line.to_play, len(line.in_play) + 1):
            if card.on_play and card.on_play.effect not in ONE_OFF:
                listed.insert(0, _on_the_best(Spot(line.seat, position), card.on_play, printed))
    figures, counters = forecast(printed, listed)
    outlooks = []
    for line in lines:
        graded, strike, ideas = [0] * GRADES, 0, [0.0, 0.0]
        for spot, card in cards.items():
            if spot.seat == line.seat:
                friend = figures[spot]
                graded[_grade(friend, counters[spot])] += friend.prestige
                strike += friend.strike
                if card.idea and card.idea.cost <= line.stack and spot not in ideas_used:
                    gain = _idea_gain(spot, card.idea, figures, counters) - STACK_CARD * card.idea.cost
                    ideas[spot.position > len(line.in_play)] += max(gain, 0)
        total = sum([prestige * share for prestige, share in zip(graded, _LASTING, strict=True)])
        outlooks.append(Outlook(graded, total, strike, len(line.in_play) + len(line.to_play), *ideas))
    return outlooks


def _grade(friend: Figures, counters: int) -> int:
    slack = friend.resilience - counters
    return 0 if slack < 0 else GRADES - 1 if slack > 2 else slack + 1


def _choices(source: Spot, ability: Ability, figures: Mapping[Spot, Figures]) -> list[Spot]:
    own = ability.whom == pb.WHOM_ONE_OWN
    return [spot for spot in figures if (spot.seat == source.seat) == own]


def _on_the_best(source: Spot, ability: Ability, printed: Mapping[Spot, Figures]) -> Lasting:
    """An on-play action, for which the Friend with the most Prestige is chosen."""
    chosen = max(_choices(source, ability, printed), key=printed.__getitem__) if ability.whom in CHOSEN else None
    return Lasting(source, False, ability, chosen)


def _idea_gain(source: Spot, idea: Ability, figures: Mapping[Spot, Figures], counters: Mapping[Spot, int]) -> float:
    """With its best choice. Counters are taken to stay where they are."""
    if idea.effect in ONE_OFF:
        return STACK_CARD * cards_gained(idea)
    one = idea.whom in CHOSEN
    spots = _choices(source, idea, figures) if one else reached(Lasting(source, True, idea, None), figures)
    gains = [_change(figures[spot], counters[spot], idea) * (1 if spot.seat == source.seat else -1) for spot in spots]
    return max(gains) if one else sum(gains)


@lru_cache(maxsize=4096)
def _change(before: Figures, counters: int, idea: Ability) -> float:
    old, new = (
        friend.prestige * _LASTING[_grade(friend, counters)] + friend.strike * _STRIKE
        for friend in (before, changed(before, idea))
    )
    return new - old
