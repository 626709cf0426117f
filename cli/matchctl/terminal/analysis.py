"""Prints a match's analysis, for people and as JSON."""

from collections.abc import Iterator, Sequence
from shutil import get_terminal_size

from match_api.v1.log_pb2 import Entry
from match_domain.analysis.review import (
    MISTAKES_LISTED,
    NO_MISTAKES,
    NO_SWINGS,
    SWINGS_LISTED,
    THRESHOLD,
    Review,
    SeatReview,
)
from match_domain.analysis.review_verdict import points
from match_domain.log.replay import replay
from match_domain.match.envelopes import unwrap
from match_domain.match.match import Match
from match_domain.review.outcomes import how_it_stands
from match_domain.review.records import message_record
from match_domain.scenes.parts import counted
from matchctl.client.analysing import Analysis
from matchctl.files.log_file import match_id_of
from matchctl.terminal.curves import Axis, curve_rows, marked_columns
from matchctl.terminal.output import Output, Span
from matchctl.terminal.scenes import SEAT_STYLES, SEAT_SYMBOLS

_HEADING = "bold underline"
_WIDEST, _NARROWEST = 79, 24
# The labels down the side of a curve, which also give its height.
_ONE_CURVE = ("100%", "", "50%", "", "0%")
_SEVERAL_CURVES = ("100%", "50%", "0%")
_MARGIN = 6
_TICK_EVERY = 12
_PLACES = 6


def analysis_records(entries: Sequence[Entry], analysis: Analysis) -> Iterator[dict[str, object]]:
    match_id, game, review = match_id_of(entries), Match(entries[0].cause.opening).game, analysis.review
    for estimate in analysis.estimates:
        record: dict[str, object] = {"type": "entry", "id": match_id, "entry": estimate.entry}
        record["chances"] = list(map(_rounded, estimate.chances))
        if estimate.luck is not None:
            record["luck"] = list(map(_rounded, estimate.luck))
        if (choosing := estimate.choosing) and (best := unwrap(choosing.best)) is not None:
            record |= {
                "seat": choosing.seat,
                "loss": _rounded(choosing.loss),
                "best": {"type": best.DESCRIPTOR.name, **message_record(best, game, None)},
                "best_text": review.decisions[estimate.entry].best,
            }
        yield record
    for one in review.seats:
        yield {"type": "seat", "id": match_id, "seat": one.seat, "loss": _rounded(one.loss), "luck": _rounded(one.luck)}


def print_analysis(out: Output, entries: Sequence[Entry], review: Review, called: str) -> None:
    """`called` is what stands for the match in a command."""
    match = replay(entries)
    out.say((f"{match.spec.title}: {' v '.join(match.players)}", "bold"))
    out.say(f"Match {match.id}, {counted(len(entries), 'entry', 'entries')}. {how_it_stands(match)}")
    _print_curves(out, review)
    if not review.quick:
        for seat in review.seats:
            _print_mistakes(out, seat, called)
        _print_swings(out, review)
        _print_sums(out, review)
    out.say()
    for note in review.notes:
        out.say([("  ", ""), (note, "dim")], hang=2)


def _rounded(figure: float | None) -> float | None:
    # Adding zero turns -0.0 into 0.0.
    return None if figure is None else round(figure, _PLACES) + 0.0


def _signed(luck: float) -> str:
    return f"{'+' if luck > 0 else '-'}{points(luck)}" if round(luck * 100) else points(0)


def _named(seat: SeatReview) -> Span:
    return f"{SEAT_SYMBOLS[seat.seat]} {seat.name}", f"bold {SEAT_STYLES[seat.seat]}"


def _print_curves(out: Output, review: Review) -> None:
    axis = Axis(len(review.chances), min(max(get_terminal_size().columns - 1, _NARROWEST), _WIDEST) - _MARGIN)
    first, *others = review.seats
    of_two = len(others) == 1
    labels = _ONE_CURVE if of_two else _SEVERAL_CURVES
    out.say()
    for seat in [first] if of_two else review.seats:
        rest = [("; the rest is for ", ""), _named(others[0])] if of_two else []
        out.say([("Win chance of ", ""), _named(seat), *rest])
        for label, row in zip(labels, curve_rows(review.chances, seat.seat, axis, len(labels)), strict=True):
            drawn = row.replace(" ", "·") if label == "50%" else row
            out.say([(f"{label:>{_MARGIN - 1}} ", "dim"), (drawn, SEAT_STYLES[seat.seat])])
    out.say((f"{'entry':<{_MARGIN}}{_ticks(axis)}", "dim"))
    if marks := marked_columns(review.mistakes, axis):
        seats = [marks.get(column, 0) for column in range(axis.width)]
        out.say([(" " * _MARGIN, ""), *((SEAT_SYMBOLS[seat] or " ", SEAT_STYLES[seat]) for seat in seats)])
        out.say((f"{'':<{_MARGIN}}Each mark is a decision that cost its seat {points(THRESHOLD)} or more.", "dim"))


def _ticks(axis: Axis) -> str:
    """Entry numbers, each starting in its own column, but for the last."""
    line, last = "1", str(axis.entries)
    for entry in sorted({axis.entry_at(column) for column in range(_TICK_EVERY, axis.width, _TICK_EVERY)}):
        if len(line) < (column := axis.column_of(entry)) < axis.width - 2 * len(last):
            line = f"{line:<{column}}{entry}"
    return f"{line:<{axis.width - len(last)}}{last}"


def _print_mistakes(out: Output, seat: SeatReview, called: str) -> None:
    out.say()
    out.say((f"Costliest decisions of {seat.name}", _HEADING))
    if not seat.mistakes:
        out.say(f"  {NO_MISTAKES}")
    for one in seat.mistakes[:MISTAKES_LISTED]:
        out.say([(f"  Entry {one.entry} cost {points(one.loss)}.", "bold"), (f" {one.when}", "dim")], hang=4)
        if one.situation:
            out.say([("    ", ""), (one.situation, "italic")], hang=4)
        again = f"matchctl play {called} --at {one.entry - 1} --seat {one.seat}"
        for label, words, style in (("Played", one.played, ""), ("Better", one.best, "green")):
            out.say([(f"    {label}  ", "dim"), (words, style)], hang=12)
        out.say([("    Retry   ", "dim"), (again, "")])
    if smaller := seat.mistakes[MISTAKES_LISTED:]:
        out.say(f"  {counted(len(smaller), 'other decision')} cost {points(THRESHOLD)} or more.")


def _print_swings(out: Output, review: Review) -> None:
    out.say()
    out.say(("Biggest swings of luck", _HEADING))
    if not review.swings:
        out.say(f"  {NO_SWINGS}")
    for one in review.swings[:SWINGS_LISTED]:
        gave = f"  Entry {one.entry} gave {points(one.gain)} to {review.seats[one.seat - 1].name}."
        out.say([(gave, "bold"), (f" {one.when}", "dim")], hang=4)
        out.say(f"    {one.text}", hang=4)


def _print_sums(out: Output, review: Review) -> None:
    out.say()
    out.say(("Play or luck", _HEADING))
    rows = [(_named(seat), points(seat.loss or 0), _signed(seat.luck or 0)) for seat in review.seats]
    out.columns(rows, heads=("", "lost by decisions", "luck"), indent=2)
    out.say()
    out.say([("  ", ""), (review.verdict, "bold")], hang=2)
