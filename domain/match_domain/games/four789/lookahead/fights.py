"""Quick odds of a fight, by the normal curve, and the effects of the suits that go into them."""

from collections.abc import Container, Sequence
from functools import lru_cache
from math import erfc, sqrt
from typing import NamedTuple

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.playing_cards import Card
from match_domain.games.four789 import losses
from match_domain.games.four789.dealing import HEARTS_POINTS, REDRAWS, bonus_points
from match_domain.games.four789.odds import Odds
from match_domain.games.four789.scoring import EFFECTS
from match_domain.games.four789.state import CLUBS, DIAMONDS, HEARTS, ROYALS, SEVENS, SPADES, Side, State

_MEAN, _VARIANCE = 3.5, 35 / 12
# The points that a redraw adds to cards that have yet to be seen.
_REDRAW = 1.3


class Effects(NamedTuple):
    """The suits that serve a side (SV27)."""

    clubs: bool
    diamonds: bool
    hearts: bool
    spades: bool

    @classmethod
    def of(cls, suits: Container[int]) -> "Effects":
        return cls(CLUBS in suits, DIAMONDS in suits, HEARTS in suits, SPADES in suits)

    def points(self, own_cards: float, battlements: int) -> float:
        """The total that a side can expect."""
        cards = own_cards + battlements * self.spades
        redrawn = min(cards, REDRAWS) * _REDRAW * self.diamonds
        return cards * (_MEAN + self.clubs) + HEARTS_POINTS * battlements * self.hearts + redrawn


def serving_suits(state: State, seat: int) -> set[int]:
    """Those of its spies and its commander. A side that may change commander at once is taken to choose well."""
    side = state.sides[seat]
    suits: set[int] = {spy.suit for spy in side.spies}
    choice: set[int] = {side.commander.suit} if side.commander and not side.commander_waits else set()
    if state.losses:
        offers = (losses.royal_commanders if seat == ROYALS else losses.seven_commanders)(state, seat)
        if offers:
            # The Sevens can call on any 7.
            choice |= set(EFFECTS) if seat == SEVENS else {o.card.suit for o in offers if isinstance(o, pb.Appoint)}
    return with_best(suits, choice)


def with_best(suits: set[int], choice: Container[int]) -> set[int]:
    """These suits, and the best new one of the choice."""
    for suit in EFFECTS:
        if suit in choice and suit not in suits:
            return suits | {suit}
    return suits


@lru_cache(maxsize=1 << 14)
def fight_odds(royals: Effects, sevens: Effects, royal_cards: int, seven_cards: int, battlements: int) -> Odds:
    """Before any card is dealt. The cards are the units' own, without those for Spades."""
    lead = royals.points(royal_cards, battlements) - sevens.points(seven_cards, battlements)
    return _odds(lead, royal_cards + seven_cards + battlements * (royals.spades + sevens.spades))


def deal_odds(state: State) -> Odds:
    """Of the deal in progress, from the cards that are held and those that are left to deal."""
    due = sum(side.still_due for side in state.sides.values())
    mean, battlements = _next_cards_mean(state, max(due, 1)), len(state.engagements[0].battlements)
    lead, unseen = 0.0, float(due)
    for seat, sign in ((ROYALS, 1), (SEVENS, -1)):
        side = state.sides[seat]
        # Those that a side would redraw are the lower of the cards still to come.
        ranks = [card.rank for card in side.counted] + [mean - _REDRAW] * side.still_due
        gains = _redraw_gains(side, ranks, mean) if (seat, pb.OFFER_REDRAW) not in state.closed else []
        points = sum(ranks) + _REDRAW * side.still_due + sum(gains) + bonus_points(side, side.due, battlements)
        lead, unseen = lead + sign * points, unseen + len(gains) / 2
    return _odds(lead, unseen)


def _redraw_gains(side: Side, ranks: Sequence[float], mean: float) -> list[float]:
    if not side.has(DIAMONDS):
        return []
    return [mean - rank for rank in sorted(ranks)[: REDRAWS - side.redraws] if rank < mean]


def _next_cards_mean(state: State, count: int) -> float:
    """They come from the dice deck while it lasts, and then from the discards (SV19)."""
    from_deck = min(count, len(state.deck))
    restocked = mean_rank(state.discards.known) * (count - from_deck) if count > from_deck else 0.0
    return (mean_rank(state.deck.known) * from_deck + restocked) / count


def mean_rank(cards: Sequence[Card]) -> float:
    return sum([card.rank for card in cards]) / len(cards) if cards else _MEAN


def _odds(royal_lead: float, unseen_cards: float) -> Odds:
    spread = sqrt(2 * _VARIANCE * unseen_cards) or 0.01
    return Odds(erfc((0.5 - royal_lead) / spread) / 2, erfc((0.5 + royal_lead) / spread) / 2)
