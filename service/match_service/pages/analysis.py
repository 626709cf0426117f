"""What a replay's Analysis tab is sent. web/assets/replay/data.js declares the same shapes."""

from collections.abc import Sequence

from match_api.v1.log_pb2 import Entry
from match_domain.analysis.estimates import estimates
from match_domain.analysis.review import ESTIMATE, MISTAKES_LISTED, NO_MISTAKES, NO_SWINGS, SWINGS_LISTED, Review
from match_domain.log.findings import CLEAN, Finding
from match_domain.log.replay import reveal_of
from match_service.pages.frames import Json
from match_service.pages.text import page_text

ONE_VIEW = {"lacking": "This replay has only what one viewer saw, and an analysis would tell of the hidden cards."}
_SECRET = {"lacking": "An analysis needs a released log, and this one is not released."}
_NOT_CLEAN = {"lacking": "An analysis needs a log that audits clean, and this one does not."}
_FAILED = {"lacking": "The win chances of this match could not be estimated."}


def analysis_data(
    entries: Sequence[Entry], finding: Finding, review: Review | None = None, at: int | None = None
) -> Json:
    """For a page that has the full view, up to entry `at`. Without a review it has the win chances alone."""
    if reveal_of(entries) is None:
        return _SECRET
    if finding.verdict != CLEAN:
        return _NOT_CLEAN
    try:
        chances = review.chances if review else [one.chances for one in estimates(entries, luck=False, choices=False)]
    except (ArithmeticError, LookupError, ValueError):
        # A replay is evidence, and an estimate that fails on some organiser's cards must not stop it or its site.
        return _FAILED
    return {
        # By seat and then by entry.
        "chances": [[_in_points(chance) for chance in of_seat] for of_seat in zip(*chances[:at], strict=True)],
        "note": ESTIMATE,
        "review": None if review is None or review.quick else review_data(review),
    }


def review_data(review: Review) -> Json:
    names = [seat.name for seat in review.seats]

    def texts(**plain: str) -> Json:
        return {key: page_text(text, names) for key, text in plain.items()}

    seats = [
        {
            "loss": _in_points(seat.loss or 0),
            "luck": _in_points(seat.luck or 0),
            "mistakes": [
                {"entry": one.entry, "seat": one.seat, "points": _in_points(one.loss)}
                | texts(when=one.when, situation=one.situation, played=one.played, best=one.best)
                for one in seat.mistakes
            ],
        }
        for seat in review.seats
    ]
    swings = [
        {"entry": one.entry, "seat": one.seat, "points": _in_points(one.gain)} | texts(when=one.when, text=one.text)
        for one in review.swings[:SWINGS_LISTED]
    ]
    notes = [page_text(note, names) for note in review.notes]
    lists = {"seats": seats, "listed": MISTAKES_LISTED, "swings": swings, "notes": notes}
    return lists | texts(verdict=review.verdict, noMistakes=NO_MISTAKES, noSwings=NO_SWINGS)


def _in_points(chance: float) -> float:
    return round(100 * chance, 1)
