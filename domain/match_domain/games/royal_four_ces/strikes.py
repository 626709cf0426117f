"""Range Strikes: paying, rolling, countering and landing."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from google.protobuf.message import Message

from match_api.cards.v1.playing_card_pb2 import Rank
from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.game import Game, other
from match_domain.engine.messages import shared
from match_domain.engine.playing_cards import Card, card_of, naming_a_card, naming_cards
from match_domain.games.royal_four_ces.board import Board
from match_domain.games.royal_four_ces.drawing import handfuls_of
from match_domain.games.royal_four_ces.field import attack_value, check_win, wound
from match_domain.games.royal_four_ces.payments import (
    can_complete,
    grid_payers,
    grid_ranks,
    next_ranks,
    royals_made,
    signed_values,
)
from match_domain.games.royal_four_ces.state import ROYALS, State

RANGE_DIE = range(10)
MISS, CRITICAL = 0, 9
_GRID_STRIKES = {striker: pb.StrikeFromGrid(striker=striker) for striker in ROYALS}
_DECLINE = pb.Decline()
_counter = naming_a_card(pb.Counter)
_strike_with = naming_cards(pb.StrikeFromHand)
_pledge = shared(pb.Pledge)


def declarations(state: State, seat: int) -> list[Message]:
    """The strikes that a seat can pay for: each living Royal's once a turn, and none after the Refresh (RF18, RF26)."""
    if state.refreshed:
        return []
    side = state.sides[seat]
    from_hand = _from_hand(tuple(side.hand.known))
    from_grid = _from_grid(tuple(sorted(grid_ranks(state, seat).values())))
    actions: list[Message] = []
    for striker in ROYALS:
        if side.markers[striker] and striker not in state.struck:
            actions += from_hand[striker]
            actions += from_grid[striker]
    return actions


@lru_cache(maxsize=8192)
def _from_grid(ranks: tuple[int, ...]) -> dict[int, list[pb.StrikeFromGrid]]:
    return {
        striker: [strike] if can_complete(striker, (), [rank for rank in ranks if rank != striker]) else []
        for striker, strike in _GRID_STRIKES.items()
    }


@lru_cache(maxsize=1024)
def _from_hand(hand: tuple[Card, ...]) -> dict[int, list[pb.StrikeFromHand]]:
    strikes: dict[int, list[pb.StrikeFromHand]] = {striker: [] for striker in ROYALS}
    for cards in handfuls_of(hand):
        for striker, strike in _paid_by(cards):
            strikes[striker].append(strike)
    return strikes


# A hand mostly has the handfuls of the one before, so their messages are kept.
@lru_cache(maxsize=8192)
def _paid_by(cards: tuple[Card, ...]) -> list[tuple[int, pb.StrikeFromHand]]:
    strikes: list[tuple[int, pb.StrikeFromHand]] = []
    for striker in royals_made(tuple([card.rank for card in cards])):
        strike = pb.StrikeFromHand.FromString(_strike_with(cards))
        strike.striker = striker
        strikes.append((striker, strike))
    return strikes


def pledges(state: State, seat: int) -> list[Message]:
    """Only those that finish the sum or leave it possible, so that a payment has no dead end."""
    strike = state.strike
    payers = grid_payers(state, seat, strike.striker)
    pledged = [payers.pop(space) for space in strike.pledged]
    finishing, continuing = next_ranks(strike.striker, pledged, payers.values())
    actions: list[Message] = []
    for space, rank in payers.items():
        if rank in finishing:
            actions.append(_pledge(space=space, last=True))
        if rank in continuing:
            actions.append(_pledge(space=space, last=False))
    return actions


def pledge(game: Game[State], seat: int, action: pb.Pledge) -> None:
    state = game.state
    if not action.last:
        game.emit(pb.CardPledged(seat=seat, space=action.space))
        return
    spaces = [*state.strike.pledged, action.space]
    _pay_and_roll(game, seat, state.strike.striker, [(state.grid[space].known, space) for space in spaces])


def strike_from_hand(game: Game[State], seat: int, action: pb.StrikeFromHand) -> None:
    _pay_and_roll(game, seat, action.striker, [(card_of(card), "") for card in action.cards])


def _pay_and_roll(game: Game[State], seat: int, striker: Rank.ValueType, paid: Sequence[tuple[Card, str]]) -> None:
    """Pay for a strike and roll the range die. The payment is gone whatever the die shows (RF16, RF19)."""
    paid = sorted(paid, reverse=True)
    values = signed_values(striker, [card.rank for card, _ in paid])
    terms = [
        pb.Term(card=card.shown, value=value, space=space) for (card, space), value in zip(paid, values, strict=True)
    ]
    terms.sort(key=lambda term: -term.value)
    game.emit(pb.StrikePaid(seat=seat, striker=striker, terms=terms))
    roll = game.chance.choose("range die", RANGE_DIE)
    game.emit(pb.RangeStrikeRolled(seat=seat, striker=striker, roll=roll))
    if roll == MISS:
        game.emit(pb.StrikeSettled(seat=seat, hits=False))
    else:
        _settle_unless_open(game)


def answering(state: State) -> int:
    """The seat that the standing roll goes against."""
    return other(state.strike.standing_seat)


def counters(state: State, seat: int) -> list[Message]:
    """Declining, and a counter with each hand card above the standing roll, an Ace counting 14 (RF22)."""
    standing = state.strike.standing_roll or 0
    hand = state.sides[seat].hand.known
    return [_DECLINE, *(_counter(card) for card in hand if attack_value(card) > standing)]


def counter(game: Game[State], seat: int, action: pb.Counter) -> None:
    """Roll a counter. A higher roll stands and passes the question over; any other leaves it with this seat (RF23)."""
    roll = game.chance.choose("range die", RANGE_DIE)
    stands = roll > (game.state.strike.standing_roll or 0)
    game.emit(pb.CounterRolled(seat=seat, card=action.card, roll=roll, stands=stands))
    _settle_unless_open(game)


def decline(game: Game[State], seat: int) -> None:
    game.emit(pb.CounterDeclined(seat=seat))
    _settle(game)


def _settle_unless_open(game: Game[State]) -> None:
    """Settle the strike unless it may be countered. Any card in hand gets a seat asked, high enough or not (G4)."""
    state = game.state
    if state.strike.standing_roll == CRITICAL or not state.sides[answering(state)].hand:
        _settle(game)


def _settle(game: Game[State]) -> None:
    state = game.state
    game.emit(pb.StrikeSettled(seat=state.active, hits=state.strike.standing_seat == state.active))


def range_points(state: State) -> int:
    return state.sides[state.active].markers[state.strike.striker]


def aims(state: State, seat: int) -> list[pb.Aim]:
    return _aims(state.board)


@lru_cache(maxsize=32)
def _aims(board: Board) -> list[pb.Aim]:
    return [pb.Aim(space=space) for space in board.rays]


def aim(game: Game[State], seat: int, action: pb.Aim) -> None:
    if range_points(game.state) == 1:
        land(game, seat, [pb.Share(space=action.space, points=1)])
    else:
        game.emit(pb.StrikeAimed(seat=seat, space=action.space))


def spreads(state: State, seat: int) -> list[pb.Spread]:
    return spreads_from(state.board, state.strike.aimed_at, range_points(state))


@lru_cache(maxsize=1024)
def spreads_from(board: Board, first: str, points: int) -> list[pb.Spread]:
    """Each way to put all the points along a straight run from the first space, at least one on each (RF20)."""
    actions = [pb.Spread(shares=[pb.Share(space=first, points=points)])]
    for ray in board.rays[first]:
        line = [first, *ray]
        for split in _splits(points):
            if 1 < len(split) <= len(line):
                shares = [pb.Share(space=space, points=part) for space, part in zip(line, split, strict=False)]
                actions.append(pb.Spread(shares=shares))
    return actions


def _splits(points: int) -> Iterator[tuple[int, ...]]:
    yield (points,)
    for first in range(points - 1, 0, -1):
        for rest in _splits(points - first):
            yield (first, *rest)


def land(game: Game[State], seat: int, shares: Sequence[pb.Share]) -> None:
    """Land the hits together, on anyone's cards, so that the win is checked after the last (RF21)."""
    game.emit(pb.StrikeLanded(seat=seat, shares=shares))
    for share in shares:
        if share.space in game.state.grid:
            wound(game, share.space, share.points)
    check_win(game)
