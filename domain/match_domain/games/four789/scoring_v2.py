"""The bot's scores in version 2, where units have to stand at the wall for a turn before they can hurt it."""

from collections.abc import Iterable

from match_domain.engine.playing_cards import KING, QUEEN, Card
from match_domain.games.four789 import dealing, losses, reinforcing
from match_domain.games.four789.lanes import FRONT, lane_of, row_of
from match_domain.games.four789.scoring import Scorer
from match_domain.games.four789.state import Phase

# More than any unit is worth.
_WASTE = 10.0


class SiegeScorer(Scorer):
    """Version 1's scores, but for those that the rules have made wrong."""

    # The Royals

    def _muster(self, card: Card, cell: str) -> float:
        """The fullest line, in the suits that its Kings lead. Holding Kings back only lets the Sevens gather spies."""
        state = self.state
        ready = reinforcing.ready_units(state)
        waiting = [unit for unit in ready if unit not in state.mustered.values()]
        both = len({unit.rank == KING for unit in waiting}) > 1
        if both and row_of(cell) == state.rules.depth and cell != reinforcing.muster_cells(state, ready)[0]:
            return -_WASTE
        kings = [unit for unit in (*state.units.values(), *state.mustered.values()) if unit and unit.rank == KING]
        led = card.rank < QUEEN and any(king.suit == card.suit for king in kings)
        return max(0.2, super()._muster(card, cell)) + 0.3 * led

    def _post(self, origin: str, cell: str) -> float:
        """The places at the wall go to the strongest, and no Queen strands herself before a ruin."""
        rank, lane = self.state.units[origin].rank, lane_of(cell)
        worth = super()._post(origin, cell) - self._weakness(lane) / 2
        if row_of(cell) != FRONT:
            return worth
        if lane in self.state.destroyed:
            return worth - (2.0 if rank == QUEEN else 1.0)
        return worth + dealing.STRENGTH[rank] - 1.5

    # The Sevens

    def _appoint(self, card: Card) -> float:
        """The commander comes free by the time that it has effect, so no reinforcement is spent on it."""
        return -_WASTE if self.state.phase is Phase.REINFORCE else super()._appoint(card)

    def _threatened(self, cells: Iterable[str]) -> set[str]:
        front = (lane_of(cell) for cell in cells if row_of(cell) == FRONT)
        return {lane for lane in front if losses.can_be_hit(self.state, lane)}
