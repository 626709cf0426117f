"""An engagement's cards: how many are due, the calls, redraws and smokescreen, and what they come to."""

from google.protobuf.message import Message

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.game import Game, other
from match_domain.engine.hands import draw_batches
from match_domain.engine.messages import shared
from match_domain.engine.playing_cards import ACE, JACK, KING, QUEEN, TEN, Card, naming_a_card, naming_cards
from match_domain.games.four789.declining import optional
from match_domain.games.four789.events import recurring
from match_domain.games.four789.lanes import ANY_WAY, reached
from match_domain.games.four789.state import CLUBS, DIAMONDS, HEARTS, ROYALS, SEVENS, SPADES, Engagement, Side, State

STRENGTH = {TEN: 1, JACK: 1, QUEEN: 2, KING: 3}
MAX_CALL = 3
REDRAWS = 3
MAX_SPIES = 2
HEARTS_POINTS = 2

_CALLS: list[Message] = [pb.Call(count=count) for count in range(1, MAX_CALL + 1)]
_called = recurring(lambda seat, count: pb.CardsCalled(seat=seat, count=count))
_dealt = naming_cards(pb.CardsDealt)
_redraw = naming_a_card(pb.Redraw)


def strength(state: State, cell: str) -> int:
    """The cards that a unit brings to an engagement (SV12).

    A King next to a 10 or Jack adds a card. Among several Kings, only its own suit's does (SV13).
    """
    unit = state.units[cell]
    if unit.rank > JACK:
        return STRENGTH[unit.rank]
    kings = {at: card for at, card in state.units.items() if card.rank == KING}
    around = reached(cell, ANY_WAY, state.rules.depth)
    led = any(at in around and (len(kings) == 1 or king.suit == unit.suit) for at, king in kings.items())
    return STRENGTH[unit.rank] + led


def battlement_cards(state: State, units: int) -> int:
    """The cards that a battlement of so many units brings to an engagement (SV4)."""
    return units if state.version.card_for_each_unit else 1


def spades_cards(side: Side, engagement: Engagement) -> int:
    """The extra cards for Spades: one for each engaged battlement (SV27)."""
    return len(engagement.battlements) * side.has(SPADES)


def cards_due(state: State, seat: int, engagement: Engagement) -> int:
    """How many cards a side is dealt in an engagement (SV4, SV12, SV20)."""
    if seat == ROYALS:
        own = sum(strength(state, cell) for cell in engagement.cells)
    else:
        own = sum(battlement_cards(state, len(state.wall[lane])) for lane in engagement.battlements)
        own += engagement.target == pb.TARGET_TAUNT
    return own + spades_cards(state.sides[seat], engagement)


def begin_deal(game: Game[State]) -> None:
    state = game.state
    engagement = state.engagements[0]
    game.emit(
        pb.EngagementBegan(
            battlements=engagement.battlements,
            fighters=[_fighter(cell, state.units[cell], strength(state, cell)) for cell in engagement.cells],
            royals_due=cards_due(state, ROYALS, engagement),
            sevens_due=cards_due(state, SEVENS, engagement),
        )
    )


@shared
def _fighter(cell: str, card: Card, cards: int) -> pb.Fighter:
    return pb.Fighter(cell=cell, card=card.shown, strength=cards)


def calls(state: State, seat: int) -> list[Message]:
    """The calls that a side may make. The two call in turn, for as long as both have cards due (SV14)."""
    if state.last_caller == seat and state.sides[other(seat)].still_due:
        return []
    return _CALLS[: state.sides[seat].still_due]


def call(game: Game[State], seat: int, action: pb.Call) -> None:
    count = action.count
    game.emit_recurring(_called(seat, count))
    _deal(game, seat, count, redrawn=False)


def _deal(game: Game[State], seat: int, count: int, *, redrawn: bool) -> None:
    """Deal cards, restocking an empty deck from the discards, or else from the cards dealt (SV19)."""
    state = game.state

    def restock() -> Message:
        return pb.DeckRestocked() if state.discards else pb.DealtCardsReturned()

    for cards in draw_batches(game, "card", state.deck, count, restock):
        dealt = pb.CardsDealt.FromString(_dealt(cards))
        dealt.seat, dealt.redrawn = seat, redrawn
        game.emit(dealt)


def lowest_cards(side: Side) -> list[Card]:
    lowest = min(side.counted).rank
    return sorted({card for card in side.counted if card.rank == lowest})


def redraws(state: State, seat: int) -> list[Message]:
    """The redraws that Diamonds allow (SV27). Which of two equal cards goes can matter: either might become a spy."""
    side = state.sides[seat]
    if side.redraws == REDRAWS or not side.has(DIAMONDS):
        return []
    return optional(state, seat, pb.OFFER_REDRAW, [_redraw(card) for card in lowest_cards(side)])


def redraw(game: Game[State], seat: int, action: pb.Redraw) -> None:
    game.emit(pb.CardDiscarded(seat=seat, card=action.card))
    _deal(game, seat, 1, redrawn=True)


def possible_spies(side: Side, rank: int) -> list[Card]:
    """The dealt cards of a rank that could become spies, while the side has room for one (SV28)."""
    return sorted(card for card in side.dealt if card.rank == rank) if len(side.spies) < MAX_SPIES else []


def smokescreens(state: State, seat: int) -> list[Message]:
    """The ways to fire a smokescreen: a dealt Ace, from an engaged battlement (SV29)."""
    aces, lanes = possible_spies(state.sides[seat], ACE), state.engagements[0].battlements
    return optional(state, seat, pb.OFFER_SMOKESCREEN, [_smokescreen(ace, lane) for ace in aces for lane in lanes])


@shared
def _smokescreen(ace: Card, battlement: str) -> pb.FireSmokescreen:
    return pb.FireSmokescreen(card=ace.shown, battlement=battlement)


def bonus_points(side: Side, cards: int, battlements: int) -> int:
    """What Clubs and Hearts will add to a deal of so many cards (SV27)."""
    return cards * side.has(CLUBS) + HEARTS_POINTS * battlements * side.has(HEARTS)


def total(side: Side, engagement: Engagement) -> pb.Total:
    """A side's points: its cards, and what Clubs and Hearts add (SV27)."""
    cards = sum(card.rank for card in side.counted)
    clubs = len(side.counted) * side.has(CLUBS)
    hearts = HEARTS_POINTS * len(engagement.battlements) * side.has(HEARTS)
    return pb.Total(points=cards + clubs + hearts, from_cards=cards, from_clubs=clubs, from_hearts=hearts)
