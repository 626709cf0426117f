"""What the viewer shows of an analysis: the curve, the marks, and what there is to say of an entry."""

from dataclasses import dataclass

from match_domain.analysis.review import NO_MISTAKES, Decision, Review
from match_domain.analysis.review_verdict import percent, points
from match_domain.match.state import SPECTATOR
from match_domain.review.viewers import Viewpoint
from matchctl.terminal.curves import Axis, curve_rows
from matchctl.terminal.output import Span, width_of
from matchctl.terminal.scenes import SEAT_STYLES, SEAT_SYMBOLS
from matchctl.terminal.screens.drawing import Row, shortened

# From this height on, the screen has room for a taller curve.
_TALL = 34
# The curve is no part of any viewpoint.
_CAPTION = " Estimated win chance, all cards known:"


@dataclass(frozen=True)
class ShownAnalysis:
    """A review from one viewpoint. A mistake's words tell what its seat held, so no other seat's view has it."""

    review: Review
    viewpoint: Viewpoint

    @property
    def mistakes(self) -> list[Decision]:
        return [one for one in self.review.mistakes if self.viewpoint in (None, one.seat)]

    def mistake_at(self, entry: int) -> Decision | None:
        return next((one for one in self.mistakes if one.entry == entry), None)

    def why_no_mistake(self, step: int) -> str:
        if self.viewpoint == SPECTATOR:
            return "A spectator's view has no mistakes. Press v for the full view, or a seat's."
        if not self.mistakes:
            return f"{self._name(self.viewpoint)}: {NO_MISTAKES}" if self.viewpoint else NO_MISTAKES
        whose = f" of {self._name(self.viewpoint)}" if self.viewpoint else ""
        return f"There is no mistake{whose} {'after' if step > 0 else 'before'} this entry."

    def rows(self, at: int, axis: Axis, screen_height: int) -> list[Row]:
        """A curve for one seat of two, or for each of more, and then the figures after entry `at`."""
        seats = [one.seat for one in self.review.seats]
        drawn = [self.viewpoint or 1] if len(seats) == 2 else seats
        height = (2 if len(drawn) == 1 else 1) * (2 if screen_height >= _TALL else 1)
        here, rows = axis.column_of(at), list[Row]()
        for seat in drawn:
            style = SEAT_STYLES[seat]
            for index, row in enumerate(curve_rows(self.review.chances, seat, axis, height)):
                margin = SEAT_SYMBOLS[seat] if index == height - 1 else " "
                rows.append([(margin + row[:here], style), ("┃", "bold green"), (row[here + 1 :], style)])
        return [*rows, self._figures(at, axis.width)]

    def words_at(self, entry: int) -> list[Span]:
        """Empty unless the entry is a mistake or a swing of luck."""
        words: list[Span] = []
        if mistake := self.mistake_at(entry):
            cost = f"{self._name(mistake.seat)} gave away {points(mistake.loss)}. Better: "
            words += [(cost, "bold"), (_ended(mistake.best), ""), ("Played: ", "bold"), (_ended(mistake.played), "")]
        if swing := next((one for one in self.review.swings if one.entry == entry), None):
            words.append((f"Luck gave {points(swing.gain)} to {self._name(swing.seat)}. ", ""))
        return words

    def _name(self, seat: int) -> str:
        return self.review.seats[seat - 1].name

    def _figures(self, at: int, width: int) -> Row:
        def row(named: bool) -> list[Span]:
            return [(_CAPTION, "dim")] + [
                (
                    f"  {SEAT_SYMBOLS[seat]} {f'{shortened(self._name(seat), 10)} ' * named}{percent(chance)}",
                    f"bold {SEAT_STYLES[seat]}",
                )
                for seat, chance in enumerate(self.review.chances[at - 1], 1)
            ]

        return row(width_of(row(True)) <= width)


def _ended(words: str) -> str:
    return f"{words.removesuffix('.')}. "
