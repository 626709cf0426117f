"""What the rest of a turn is likely to bring: which units survive, which battlements are hit, who reaches the wall."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from match_api.cards.v1.playing_card_pb2 import Rank, Suit
from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.playing_cards import JACK, KING, QUEEN
from match_domain.games.four789.dealing import STRENGTH
from match_domain.games.four789.lanes import FRONT, LANES
from match_domain.games.four789.lookahead.fights import Effects, deal_odds, fight_odds, serving_suits
from match_domain.games.four789.losses import KINGS_TO_SLAY
from match_domain.games.four789.odds import Odds
from match_domain.games.four789.reinforcing import reinforcements_left
from match_domain.games.four789.scoring import DAMAGE, MATCH, PACE, UNITS
from match_domain.games.four789.state import EIGHT, NINE, ROYALS, SEVENS, Phase, State

BEFORE_REVEAL = (Phase.MUSTER, Phase.REINFORCE)
BEFORE_FIGHTS = (*BEFORE_REVEAL, Phase.DECLARE)
AFTER_FIGHTS = (Phase.STORM, Phase.ADVANCE, Phase.CHARGE)

# Here a lane goes by its number, from 0.
_LANES = range(len(LANES))
_NUMBER = {lane: number for number, lane in enumerate(LANES)}
_PLACE = {f"{lane}{row}": (number, row) for lane, number in _NUMBER.items() for row in range(10)}


@dataclass(slots=True, eq=False)
class Unit:
    row: int
    lane: int
    rank: Rank.ValueType
    suit: Suit.ValueType
    strength: int
    # The chances that it survives the turn, that it is free to advance, and that it hits the wall before that.
    alive: float = 1.0
    free: float = 1.0
    hits: float = 0.0
    # What the Sevens gain by beating it, and by only keeping it off the wall, in the greedy bot's scores.
    prize: float = 0.0
    stake: float = 0.0


class Fight(NamedTuple):
    # What it is worth to the Sevens.
    gain: float
    odds: Odds
    lanes: Sequence[int]
    units: Sequence[Unit]


class Forecast:
    """It plays the turn on with chances in place of dice. Where the Sevens have yet to choose, they choose well."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.royal_suits, self.seven_suits = serving_suits(state, ROYALS), serving_suits(state, SEVENS)
        self.royals, self.sevens = Effects.of(self.royal_suits), Effects.of(self.seven_suits)
        self.slain = len(state.slain_kings)
        self._at = _units(state)
        # The foremost first.
        self.units = sorted(self._at.values(), key=lambda unit: (unit.row, -unit.strength))

        # By lane: the units on its battlement once the Sevens have reinforced, and the chance that it is hit.
        self.heights = [len(stack) for stack in state.wall.values()]
        self.hits = [0.0] * len(LANES)
        supply = [card.rank for card in state.sides[SEVENS].supply.known]
        self.eights, self.nines, self.nines_allowed = supply.count(EIGHT), supply.count(NINE), state.nines_allowed
        if state.phase in BEFORE_REVEAL:
            self._reinforce()

        self.fights = [] if state.phase in AFTER_FIGHTS else self._fights()
        self._fight()
        # By lane: the units that may stand at the wall when the turn ends, each with its chance.
        self.front: list[list[tuple[float, Unit]]] = [[] for _ in _LANES]
        self._advance()
        for lane, name in enumerate(LANES):
            safe = not self.heights[lane] or name in state.damaged or name in state.spared
            self.hits[lane] = 0.0 if safe else min(1.0, self.hits[lane])

    def odds(self, royal_cards: int, heights: Sequence[int], extra: int = 0) -> Odds:
        """Against battlements of these heights."""
        cards = sum(heights) if self.state.version.card_for_each_unit else len(heights)
        return fight_odds(self.royals, self.sevens, royal_cards, cards + extra, len(heights))

    def _reinforce(self) -> None:
        """Where the wall is lowest, and among equals where the enemy is nearest (SV8, SV9)."""
        state, heights = self.state, self.heights
        ranks = {
            lane: [card.rank for card in state.wall[name]]
            for lane, name in enumerate(LANES)
            if name not in state.destroyed
        }
        near = [0.0] * len(LANES)
        for unit in self.units:
            near[unit.lane] += unit.strength / unit.row
        for _ in range(reinforcements_left(state)):
            for lane in sorted(ranks, key=lambda lane: heights[lane] - near[lane] / 4 if heights[lane] else -inf):
                if not heights[lane] or self._upgrade(ranks[lane], ranks.values()):
                    heights[lane] += 1
                    break

    def _upgrade(self, stack: list[Rank.ValueType], standing: Iterable[list[Rank.ValueType]]) -> bool:
        """Add an 8 or else a 9, and say whether one could be added."""
        if self.eights and EIGHT not in stack:
            stack.append(EIGHT)
            self.eights -= 1
            self.nines_allowed |= all(EIGHT in one for one in standing)
        elif self.nines and self.nines_allowed and NINE not in stack:
            stack.append(NINE)
            self.nines -= 1
        else:
            return False
        return True

    def _fights(self) -> list[Fight]:
        """Those that have yet to be decided."""
        state = self.state
        if state.phase in BEFORE_FIGHTS:
            self._set_stakes()
        fights, row = [], None
        for place, one in enumerate(state.engagements):
            if not (one.battlements and one.cells) or (place == 0 and state.phase is Phase.AFTERMATH):
                continue
            lanes, units = [_NUMBER[lane] for lane in one.battlements], [self._at[cell] for cell in one.cells]
            if place == 0 and state.phase is Phase.DEAL:
                fights.append(Fight(0.0, deal_odds(state), lanes, units))
            elif state.phase is Phase.DECLARE and one.target == pb.TARGET_ROW:
                row = units
            else:
                fights.append(self._weigh(lanes, units, extra=one.target == pb.TARGET_TAUNT))
        return fights + self._best_plan(fights, row) if state.phase in BEFORE_FIGHTS else fights

    def _set_stakes(self) -> None:
        state = self.state
        threats: list[list[Unit]] = [[] for _ in _LANES]
        for unit in self.units:
            last_king = unit.rank == KING and self.slain + 1 == KINGS_TO_SLAY
            unit.prize = MATCH if last_king else UNITS[unit.rank] * (1 + 1 / unit.row)
            if unit.row - PACE[unit.rank] * state.version.charge <= FRONT:
                threats[unit.lane].append(unit)
        for height, units in zip(self.heights, threats, strict=True):
            for unit in units if height else ():
                unit.stake = (MATCH if height == 1 and state.destroyed else DAMAGE[height]) / len(units)

    def _weigh(self, lanes: Sequence[int], units: Sequence[Unit], extra: int = 0) -> Fight:
        cards, prize, stake = 0, 0.0, 0.0
        for unit in units:
            cards += unit.strength
            prize += unit.prize
            stake += unit.stake
        odds = self.odds(cards, [self.heights[lane] for lane in lanes], extra)
        gain = odds.sevens * prize + (1 - odds.royals) * stake
        if self.state.rules.any_range:
            gain -= odds.royals * sum([DAMAGE[self.heights[lane]] for lane in lanes])
        return Fight(gain, odds, lanes, units)

    def _best_plan(self, declared: Sequence[Fight], declared_row: list[Unit] | None) -> list[Fight]:
        """The fights to add: for each battlement one in its own lane, or for some of them a row (SV11)."""
        busy, engaged = [fight.lanes[0] for fight in declared], [unit for fight in declared for unit in fight.units]
        free = [lane for lane in _LANES if self.heights[lane] and lane not in busy]
        duels = self._duels(free)
        if declared_row:
            return self._with_row(free, declared_row, duels)
        rows: dict[int, list[Unit]] = {}
        for unit in self.units:
            rows.setdefault(unit.row, []).append(unit)
        for unit in engaged:
            rows.pop(unit.row, None)
        best_of_each_lane = list({duel.lanes: duel for duel in reversed(duels)}.values())
        plans = [best_of_each_lane, *(self._with_row(free, units, duels) for units in rows.values() if free)]
        return max(plans, key=lambda plan: sum([fight.gain for fight in plan]))

    def _duels(self, lanes: Sequence[int]) -> list[Fight]:
        """What each of these battlements can fight in its own lane, the best first."""
        duels = []
        for lane in lanes:
            if units := [unit for unit in self.units if unit.lane == lane]:
                duels.append(self._weigh((lane,), units[:1]))
                if len(units) > 1:
                    duels.append(self._weigh((lane,), units))
        return sorted(duels, key=lambda fight: -fight.gain)

    def _with_row(self, free: Sequence[int], units: list[Unit], duels: Sequence[Fight]) -> list[Fight]:
        """All fight the row, but for those that do more good in their own lanes."""
        row, plan = self._weigh(free, units), []
        for duel in duels:
            lane = duel.lanes[0]
            if lane in row.lanes and len(row.lanes) > 1 and units[0].row not in [unit.row for unit in duel.units]:
                without = self._weigh([other for other in row.lanes if other != lane], units)
                if without.gain + duel.gain > row.gain:
                    row = without
                    plan.append(duel)
        return [*plan, row]

    def _fight(self) -> None:
        """The fights, and the damage from units that nobody fought (SV15 to SV18)."""
        state = self.state
        for cell, unit in self._at.items():
            if cell in state.held or cell in state.moved or state.phase is Phase.CHARGE:
                unit.free = 0.0
            if unit.row == FRONT:
                charges = state.version.charge and state.phase is Phase.ADVANCE and cell in state.moved
                unit.hits = charges or (state.phase not in AFTER_FIGHTS and cell not in state.fought)
        for fight in self.fights:
            for unit in fight.units:
                unit.alive, unit.free = 1 - fight.odds.sevens, fight.odds.royals
                unit.hits *= 0.0 if state.rules.any_range else fight.odds.royals
            for lane in fight.lanes if state.rules.any_range else ():
                self.hits[lane] += fight.odds.royals
        for unit in self.units:
            self.hits[unit.lane] += unit.hits

    def _advance(self) -> None:
        """Units take the free places at the wall. What stands in their way further back is overlooked (SV22, SV23)."""
        version, heights = self.state.version, self.heights
        room = [float(lane not in self.state.destroyed) for lane in LANES]
        for unit in self.units:
            if unit.row == FRONT and room[unit.lane]:
                room[unit.lane] -= unit.alive
                self.front[unit.lane].append((unit.alive, unit))
        for unit in self.units:
            steps = unit.row - FRONT
            if not unit.free or steps > PACE[unit.rank]:
                continue
            # How many lanes to either side it can end. Only a unit before a ruin leaves its place at the wall.
            if steps:
                aside = steps if unit.rank >= QUEEN else 0
            elif heights[unit.lane] or (unit.rank == QUEEN and not version.queens_sidestep):
                continue
            else:
                aside = 1
            lanes = _LANES[max(0, unit.lane - aside) : unit.lane + aside + 1]
            lane = max(lanes, key=lambda lane: room[lane] / (heights[lane] + 1)) if aside else unit.lane
            if chance := unit.free * room[lane]:
                room[lane] -= chance
                self.front[lane].append((chance, unit))
                self.hits[lane] += chance * version.charge


def _units(state: State) -> dict[str, Unit]:
    """By cell, the face-down ones too, with the Kings' bonus in their strength (SV13)."""
    units = {}
    for cell, card in (*state.units.items(), *state.mustered.items()):
        if card:
            lane, row = _PLACE[cell]
            units[cell] = Unit(row, lane, card.rank, card.suit, STRENGTH[card.rank])
    kings = [unit for unit in units.values() if unit.rank == KING]
    for king in kings:
        for unit in units.values():
            if unit.rank <= JACK and (len(kings) == 1 or unit.suit == king.suit):
                unit.strength += abs(unit.lane - king.lane) <= 1 and abs(unit.row - king.row) <= 1
    return units
