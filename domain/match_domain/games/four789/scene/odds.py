"""The odds that a player is told, counted from the cards in the dice deck."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from math import comb

from match_domain.engine.playing_cards import Card
from match_domain.games.four789.dealing import bonus_points, cards_due
from match_domain.games.four789.odds import Odds
from match_domain.games.four789.state import ROYALS, SEVENS, Engagement, State


def fight_odds(state: State, engagement: Engagement) -> Odds | None:
    """How the deal of a further engagement comes out, before redraws and smokescreens.

    It is exact if the deck lasts. If not, the calls decide who gets its last cards, so the discards are counted
    in from the start. None if even those are too few.
    """
    royals, sevens = (cards_due(state, seat, engagement) for seat in (ROYALS, SEVENS))
    earlier = sum(cards_due(state, seat, one) for one in state.engagements for seat in state.sides)
    cards = [*state.deck.known]
    if earlier + royals + sevens > len(cards):
        cards += state.discards.known
    if royals + sevens > len(cards):
        return None
    walls = len(engagement.battlements)
    lead = bonus_points(state.sides[ROYALS], royals, walls) - bonus_points(state.sides[SEVENS], sevens, walls)
    leads = _leads(_by_rank(cards), royals, sevens)
    return Odds(
        royals=sum(deals for points, deals in leads.items() if points + lead > 0) / leads.total(),
        sevens=sum(deals for points, deals in leads.items() if points + lead < 0) / leads.total(),
    )


def _by_rank(cards: Iterable[Card]) -> tuple[tuple[int, int], ...]:
    return tuple(sorted(Counter(card.rank for card in cards).items()))


@lru_cache(maxsize=256)
def _leads(ranks: tuple[tuple[int, int], ...], royals: int, sevens: int) -> Counter[int]:
    """In how many deals the Royals' cards lead by so many points. The ranks are shared out one after another."""
    deals = Counter({(royals, sevens, 0): 1})
    for rank, copies in ranks:
        before, deals = deals, Counter()
        for (royals_due, sevens_due, lead), ways in before.items():
            for to_royals in range(min(copies, royals_due) + 1):
                for to_sevens in range(min(copies - to_royals, sevens_due) + 1):
                    after = (royals_due - to_royals, sevens_due - to_sevens, lead + rank * (to_royals - to_sevens))
                    deals[after] += ways * comb(copies, to_royals) * comb(copies - to_royals, to_sevens)
    return Counter({lead: ways for (*due, lead), ways in deals.items() if not any(due)})


def redraw_odds(state: State, card: Card) -> tuple[float, float] | None:
    """The chances that a redraw brings a higher card, and a lower one. None if the deck must be restocked first."""
    ranks = [one.rank for one in state.deck.known]
    if not ranks:
        return None
    return sum(rank > card.rank for rank in ranks) / len(ranks), sum(rank < card.rank for rank in ranks) / len(ranks)


def percent(chance: float) -> str:
    """Only what is certain reads 0% or 100%."""
    if 0 < chance < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < chance < 1 else f"{chance:.0%}"
