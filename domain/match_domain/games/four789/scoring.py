"""What each action is worth to the bot. For the Sevens, every set of engagements is weighed."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from google.protobuf.message import Message

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.playing_cards import JACK, KING, QUEEN, TEN, Card, card_of
from match_domain.games.four789 import dealing, declaring, losses
from match_domain.games.four789.lanes import ANY_WAY, FRONT, LANES, lane_of, reached, row_of
from match_domain.games.four789.odds import odds
from match_domain.games.four789.state import CLUBS, DIAMONDS, EIGHT, HEARTS, SPADES, Engagement, Phase, State

# Scores are in rough Jacks. Declining, and ending the advance, are worth 0.
UNITS = {TEN: 0.4, JACK: 1.0, QUEEN: 2.0, KING: 4.0}
EFFECTS = {SPADES: 3.0, CLUBS: 2.6, HEARTS: 2.3, DIAMONDS: 1.5}
# What damage costs a battlement of so many units.
DAMAGE = {1: 6.0, 2: 3.0, 3: 2.0}
MATCH = 30.0
PACE = {TEN: 1, JACK: 2, QUEEN: 2, KING: 1}


class Scorer:
    def __init__(self, state: State, seat: int) -> None:
        self.state = state
        self.seat = seat
        self.own = state.sides[seat]
        self._gains: dict[tuple[object, ...], float] = {}

    def score(self, action: Message) -> float:
        state = self.state
        match action:
            case pb.Muster():
                return self._muster(card_of(action.card), action.cell)
            case pb.Move():
                return self._post(action.origin, action.target) - self._post(action.origin, action.origin)
            case pb.Reinforce():
                return self._reinforce(card_of(action.card), action.battlement)
            case pb.EngageUnit() | pb.EngageLane() | pb.EngageRow():
                return self._best_plan([*state.engagements, declaring.engagement_of(state, action)])
            case pb.Fight():
                return self._plan(state.engagements)
            case pb.AcceptTaunt():
                return self._plan([declaring.taunt_engagement(state)]) - self._best_plan([])
            case pb.Appoint():
                return self._appoint(card_of(action.card))
            case pb.Call():
                return action.count
            case pb.Redraw():
                return 1.0 if self._lead() <= 0 and action.card.rank < 6 else -1.0
            case pb.FireSmokescreen():
                return self._smokescreen(card_of(action.card), action.battlement)
            case pb.KeepSpy():
                return self._effect(card_of(action.card))
            case pb.Taunt():
                # Accepted, it ties up the whole wall.
                return 1.0
        return 0.0

    def _effect(self, card: Card) -> float:
        return -0.5 if self.own.has(card.suit) else EFFECTS[card.suit]

    def _appoint(self, card: Card) -> float:
        spied = {spy.suit for spy in self.own.spies}
        gains = [0.0 if not one or one.suit in spied else EFFECTS[one.suit] for one in (card, self.own.commander)]
        return (gains[0] - gains[1]) * (1.3 if self.state.phase is Phase.REINFORCE else 1.0) - 0.2

    def _lead(self) -> int:
        points = {
            seat: dealing.total(side, self.state.engagements[0]).points for seat, side in self.state.sides.items()
        }
        return 2 * points[self.seat] - sum(points.values())

    # The Royals

    def _weakness(self, lane: str) -> float:
        stack = self.state.wall[lane]
        return -1.0 if lane in self.state.destroyed else (3 - len(stack)) / 2

    def _muster(self, card: Card, cell: str) -> float:
        """The strongest first, but a King only in the middle lane, where it leads both its neighbours."""
        if card.rank == KING:
            return UNITS[KING] + EFFECTS[card.suit] / 4 if lane_of(cell) == LANES[1] else 0.0
        return UNITS[card.rank] + self._weakness(lane_of(cell)) / 4

    def _post(self, origin: str, cell: str) -> float:
        """What it is worth for the unit now on `origin` to stand on `cell`."""
        state = self.state
        unit = state.units[origin]
        around = [state.units.get(one) for one in reached(cell, ANY_WAY, state.rules.depth) if one != origin]
        partners = (TEN, JACK) if unit.rank == KING else (KING,) if unit.rank <= JACK else ()
        company = sum(one.rank in partners for one in around if one)
        return self._weakness(lane_of(cell)) + 0.4 * company - row_of(cell)

    # The Sevens

    def _reinforce(self, card: Card, lane: str) -> float:
        """Where the wall is thinnest and the enemy nearest. The best suit of 7 is kept for the commander."""
        state = self.state
        if not state.wall[lane]:
            return 1.0 * any(lane_of(cell) == lane for cell in state.mustered) - EFFECTS[card.suit]
        threat = sum(
            dealing.STRENGTH[state.units[cell].rank] / row_of(cell) for cell in declaring.units_in_lane(state, lane)
        )
        return 2.0 + threat / 2 - len(state.wall[lane]) + 0.3 * (card.rank == EIGHT)

    def _damage(self, lanes: Iterable[str]) -> float:
        sizes = [len(self.state.wall[lane]) for lane in lanes]
        if len(self.state.destroyed) + sizes.count(1) >= losses.BATTLEMENTS_TO_DESTROY:
            return MATCH
        return sum(DAMAGE[size] for size in sizes)

    def _prize(self, cells: Sequence[str]) -> float:
        units = self.state.units
        kings = sum(units[cell].rank == KING for cell in cells)
        if len(self.state.slain_kings) + kings >= losses.KINGS_TO_SLAY:
            return MATCH
        return sum(UNITS[units[cell].rank] * (1 + 1 / row_of(cell)) for cell in cells)

    def _threatened(self, cells: Iterable[str]) -> set[str]:
        """The battlements that these units can hit in this turn, if they are left standing."""
        state = self.state
        return {
            lane_of(cell)
            for cell in cells
            if state.wall[lane_of(cell)] and row_of(cell) - PACE[state.units[cell].rank] <= FRONT
        }

    def _risk(self, engagement: Engagement) -> float:
        return self._damage({*losses.besieged(self.state, engagement), *self._threatened(engagement.cells)})

    def _gain(self, engagement: Engagement) -> float:
        key = (engagement.target, *engagement.battlements, *engagement.cells)
        if key not in self._gains:
            chance = odds(self.state, engagement)
            prize, risk = self._prize(engagement.cells), self._risk(engagement)
            self._gains[key] = chance.sevens * prize - chance.royals * risk
        return self._gains[key]

    def _plan(self, engagements: Sequence[Engagement]) -> float:
        ignored = set(self.state.units).difference(*(one.cells for one in engagements))
        return sum(map(self._gain, engagements)) - self._damage(self._threatened(ignored))

    def _best_plan(self, declared: Sequence[Engagement]) -> float:
        return max(map(self._plan, _plans(self.state, declared)))

    def _smokescreen(self, ace: Card, lane: str) -> float:
        """A spy, for the price of a fight that was being won or of a hit on the wall."""
        state = self.state
        engagement = state.engagements[0]
        lead = self._lead()
        as_dealt = self._prize(engagement.cells) * (lead > 0) - self._risk(engagement) * (lead < 0)
        hit = self._damage(self._threatened(cell for cell in engagement.cells if lane_of(cell) == lane))
        return self._effect(ace) - hit - as_dealt


def _plans(state: State, declared: Sequence[Engagement]) -> Iterator[list[Engagement]]:
    """Every set of engagements that those declared so far can grow into."""
    fixed = [one for one in declared if one.target != pb.TARGET_ROW]
    free = [lane for lane in state.manned if not any(lane in one.battlements for one in fixed)]
    rows = [one.cells for one in declared if one.target == pb.TARGET_ROW] or [
        [],
        *filter(None, (declaring.units_in_row(state, row) for row in range(FRONT, state.rules.depth + 1))),
    ]
    for picks in product(*(_duels(state, lane) for lane in free)):
        duels = [*fixed, *filter(None, picks)]
        rest = [lane for lane, pick in zip(free, picks, strict=True) if pick is None]
        engaged = {cell for one in duels for cell in one.cells}
        for row in rows:
            if not row and duels:
                yield duels
            elif row and rest and engaged.isdisjoint(row):
                yield [*duels, Engagement(pb.TARGET_ROW, rest, row)]


def _duels(state: State, lane: str) -> list[Engagement | None]:
    """What a battlement can fight on its own. None leaves it for a row."""
    cells = declaring.units_in_lane(state, lane)
    ways = [Engagement(pb.TARGET_UNIT, [lane], cells[:1]), Engagement(pb.TARGET_LANE, [lane], cells)]
    return [None, *ways[: len(cells)]]
