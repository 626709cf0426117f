"""A bot that takes whatever gains most right now: locks, kills it expects to win, and strikes on Royals."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from random import Random

from google.protobuf.message import Message

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.bots import best_of
from match_domain.engine.game import Game, other
from match_domain.engine.playing_cards import ACE, RANKS, TEN, Card, card_of
from match_domain.games.royal_four_ces import strikes
from match_domain.games.royal_four_ces.board import Board
from match_domain.games.royal_four_ces.field import attack_value
from match_domain.games.royal_four_ces.payments import grid_payers, makes
from match_domain.games.royal_four_ces.state import ROYALS, State

# Scores are in rough Reserve cards. Ending the turn is worth 0.
_LOCK = 12.0
_ROYAL_HP = 3.0
_FAR = 99


def greedy(game: Game[State], seat: int, legal: Sequence[Message], rng: Random) -> Message:
    return best_of(legal, Scorer(game.state, seat).score, rng, noise=0.1)


@lru_cache(maxsize=256)
def _steps_to(board: Board, zones: frozenset[str]) -> dict[str, int]:
    return board.steps_from(zones, board.zones)


@lru_cache(maxsize=1024)
def _lines(board: Board, first: str, points: int) -> list[list[tuple[str, int]]]:
    spreads = strikes.spreads_from(board, first, points)
    return [[(share.space, share.points) for share in spread.shares] for spread in spreads]


@lru_cache(maxsize=8192)
def _refresh(action: bytes) -> float:
    """Last in a turn: trade in the cards too low to counter or to win a clash. Bytes can be a key; a message cannot."""
    cards = pb.Refresh.FromString(action).cards
    return sum(0.2 if ACE < card.rank < 5 else -1.0 for card in cards) / len(cards)


class Scorer:
    """It never looks at a face-down enemy card, so it plays the same when a search hands it a whole state."""

    def __init__(self, state: State, seat: int) -> None:
        self.state = state
        self.seat = seat
        self.own = state.sides[seat]
        self.enemy = state.sides[other(seat)]
        self._hits: dict[tuple[str, int], float] = {}

    def score(self, action: Message) -> float:
        match action:
            case pb.Refresh():
                return _refresh(action.SerializeToString())
            case pb.Move():
                return self._move(action.origin, action.target)
            case pb.Aim():
                return self._aim(action.space) if action.space in self.state.grid else -1.0
            case pb.Add():
                return self._add(card_of(action.card), action.space)
            case pb.StrikeFromHand():
                return 2 * self.own.markers[action.striker] + 4 - 1.5 * len(action.cards)
            case pb.StrikeFromGrid():
                # Worth two cards off the grid only to finish the enemy's last Royals.
                lethal = sum(self.enemy.markers.values()) <= min(2, self.own.markers[action.striker])
                return (
                    2.0
                    if lethal
                    and self._cheap_payment(grid_payers(self.state, self.seat, action.striker), action.striker)
                    else -1.0
                )
            case pb.Pledge():
                return self._pledge(action)
            case pb.Counter():
                return self._counter(card_of(action.card))
            case pb.Spread():
                return self._line((share.space, share.points) for share in action.shares)
            case pb.Discard():
                return -attack_value(card_of(action.card))
        return 0.0

    def _steps(self, seat: int) -> dict[str, int]:
        """How far each space is from the nearest zone that this seat has yet to lock."""
        zones = self.state.board.zones
        targets = frozenset(space for space in zones if zones[space].owner != seat and space not in self.state.locked)
        return _steps_to(self.state.board, targets)

    @cached_property
    def own_steps(self) -> dict[str, int]:
        return self._steps(self.seat)

    @cached_property
    def enemy_steps(self) -> dict[str, int]:
        return self._steps(other(self.seat))

    @cached_property
    def free_cards(self) -> int:
        return sum(unit.seat == self.seat and at not in self.state.locked for at, unit in self.state.grid.items())

    @cached_property
    def hidden_ranks(self) -> dict[int, float]:
        """The odds of each rank for a face-down enemy card."""
        units = [unit for unit in self.state.grid.values() if unit.seat != self.seat]
        hidden = sum(not unit.face_up for unit in units)
        seen = {unit.known.rank for unit in units if unit.face_up}
        royals = [rank for rank in ROYALS if self.enemy.markers[rank] and rank not in seen]
        reserves = [rank for rank in RANKS if rank < TEN]
        odds: dict[int, float] = dict.fromkeys(reserves, (1 - len(royals) / hidden) / len(reserves))
        return odds | dict.fromkeys(royals, 1 / hidden)

    def _ranks(self, space: str) -> dict[int, float]:
        unit = self.state.grid[space]
        return {unit.known.rank: 1.0} if unit.face_up else self.hidden_ranks

    def _threat(self, space: str) -> float:
        """What it is worth to remove an enemy card that is nearing a zone."""
        return 0.0 if space in self.state.locked else max(0, 4 - self.enemy_steps.get(space, _FAR))

    def _move(self, origin: str, target: str) -> float:
        card = self.state.grid[origin].known
        attack = attack_value(card)
        steps = self.own_steps.get(target, _FAR)
        if steps == 0:
            advance = _LOCK
        elif steps < self.own_steps.get(origin, _FAR):
            advance = 0.5 + 2 / steps + attack / 14
        else:
            advance = -1.0
        if target not in self.state.grid:
            return advance
        risk = _ROYAL_HP if card.rank in ROYALS else 1.0
        total = 0.0
        for rank, odds in self._ranks(target).items():
            prize = _ROYAL_HP if rank in ROYALS else 1.0 + self._threat(target)
            total += odds * (prize * (attack >= rank) - risk * (rank >= attack) + max(advance, 0) * (attack > rank))
        return total

    def _add(self, card: Card, space: str) -> float:
        return (3.0 if self.free_cards < 4 else 0.3) + attack_value(card) / 14 + self._threat(space) / 4

    def _cheap_payment(self, payers: dict[str, int], level: int) -> tuple[str, ...]:
        """Two Reserve cards that make the level, if there are any."""
        reserves = [space for space, rank in payers.items() if rank < TEN]
        pairs = combinations(reserves, 2)
        return next((pair for pair in pairs if makes(level, [payers[space] for space in pair])), ())

    def _pledge(self, action: pb.Pledge) -> float:
        striker = self.state.strike.striker
        payers = grid_payers(self.state, self.seat, striker)
        planned = action.space in self._cheap_payment(payers, striker)
        return 2.0 * action.last + planned - 3.0 * (payers[action.space] >= TEN)

    def _counter(self, card: Card) -> float:
        odds = (strikes.CRITICAL - (self.state.strike.standing_roll or 0)) / len(strikes.RANGE_DIE)
        return odds * _ROYAL_HP * strikes.range_points(self.state) - 2 - attack_value(card) / 14

    def _aim(self, space: str) -> float:
        return max(map(self._line, _lines(self.state.board, space, strikes.range_points(self.state))))

    def _line(self, shares: Iterable[tuple[str, int]]) -> float:
        hits = self._hits
        return sum([hits[share] if share in hits else hits.setdefault(share, self._hit(*share)) for share in shares])

    def _hit(self, space: str, points: int) -> float:
        unit = self.state.grid.get(space)
        if unit is None:
            return 0.0
        if unit.seat == self.seat:
            return -_ROYAL_HP * points
        markers: dict[int, int] = dict(self.enemy.markers.items())
        reopens = _LOCK / 2 * (self.state.rules.lock_lifts and space in self.state.locked)
        total = 0.0
        for rank, odds in self._ranks(space).items():
            hp = markers.get(rank, 1)
            damage = _ROYAL_HP * min(points, hp) if rank in ROYALS else 1.0
            total += odds * (damage + (points >= hp) * (self._threat(space) + reopens))
        return total
