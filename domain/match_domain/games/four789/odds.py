"""How an engagement is likely to go, taking each card for a fair die."""

from functools import cache
from typing import NamedTuple

from match_domain.games.four789.dealing import REDRAWS, bonus_points, cards_due
from match_domain.games.four789.state import DIAMONDS, ROYALS, SEVENS, Engagement, Side, State

_FACES = range(1, 7)


class Odds(NamedTuple):
    """The chance that each side wins. The rest is a draw."""

    royals: float
    sevens: float


@cache
def _sums(cards: int) -> dict[int, float]:
    if not cards:
        return {0: 1.0}
    chances: dict[int, float] = {}
    for before, chance in _sums(cards - 1).items():
        for face in _FACES:
            chances[before + face] = chances.get(before + face, 0.0) + chance / len(_FACES)
    return chances


@cache
def _odds(royal_cards: int, seven_cards: int, royal_lead: int) -> Odds:
    royals = sevens = 0.0
    for royal_sum, royal_chance in _sums(royal_cards).items():
        for seven_sum, seven_chance in _sums(seven_cards).items():
            royals += royal_chance * seven_chance * (royal_sum + royal_lead > seven_sum)
            sevens += royal_chance * seven_chance * (royal_sum + royal_lead < seven_sum)
    return Odds(royals, sevens)


def _bonus(side: Side, cards: int, battlements: int) -> int:
    """A redraw is worth about a point."""
    redraws = min(cards, REDRAWS - side.redraws) * side.has(DIAMONDS)
    return bonus_points(side, cards, battlements) + redraws


def odds(state: State, engagement: Engagement) -> Odds:
    royals, sevens = cards_due(state, ROYALS, engagement), cards_due(state, SEVENS, engagement)
    battlements = len(engagement.battlements)
    lead = _bonus(state.sides[ROYALS], royals, battlements) - _bonus(state.sides[SEVENS], sevens, battlements)
    return _odds(royals, sevens, lead)
