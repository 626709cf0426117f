"""Goes through a log, and estimates each entry's win chances, luck and loss. No audit rests on any of it."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from match_api.v1.games_pb2 import Choice
from match_api.v1.log_pb2 import Entry, Sight
from match_domain.analysis.knowledge import Knowledge
from match_domain.analysis.luck import expected_chances
from match_domain.analysis.mistakes import judge
from match_domain.analysis.win_chances import Chances, win_chances
from match_domain.log.replay import applying
from match_domain.log.sight import sight_of
from match_domain.match.envelopes import unwrap, wrap
from match_domain.match.match import Match


@dataclass(frozen=True, slots=True)
class Choosing:
    """A decision between two or more actions."""

    seat: int
    loss: float
    best: Choice


@dataclass(frozen=True, slots=True)
class Estimate:
    entry: int
    # After the entry, with all cards known.
    chances: Chances
    # How far its draws left each seat's chance above their average. None in a quick analysis.
    luck: Chances | None = None
    choosing: Choosing | None = None


def estimates(
    entries: Sequence[Entry], *, luck: bool = True, choices: bool = True, only: Container[int] | None = None
) -> Iterator[Estimate]:
    """For each entry of a log that audits clean, or for `only` these numbers. No estimate depends on another."""
    match = Match(entries[0].cause.opening)
    model, before_play, seats = win_chances(match.spec), _chances_before_play(entries), _Seats(entries)
    for entry in entries:
        wanted = only is None or entry.number in only
        expected = expected_chances(match, entry) if wanted and luck and entry.draws else None
        choosing = _choosing(seats, entry) if wanted and choices else None
        with applying(entry.number):
            match.apply(entry)
        if not wanted:
            continue
        chances = model.of(match.game)
        if before_play and not match.game.began and match.result is None:
            chances = before_play
        swing = tuple(got - due for got, due in zip(chances, expected or chances, strict=True))
        yield Estimate(entry.number, chances, swing if luck else None, choosing)


class _Seats:
    """Each seat's own fold, brought forward when it is needed."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._folds: dict[int, tuple[Match, list[Sight]]] = {}

    def before(self, number: int, seat: int) -> Knowledge:
        if seat not in self._folds:
            self._folds[seat] = Match(self._entries[0].cause.opening), []
        own, sights = self._folds[seat]
        for entry in self._entries[own.number : number - 1]:
            sights.append(sight_of(entry, seat))
            own.apply(sights[-1])
        return Knowledge.of(own, seat, sights)


def _choosing(seats: _Seats, entry: Entry) -> Choosing | None:
    played, seat = unwrap(entry.cause.action.choice), entry.cause.seat
    if played is None:
        return None
    known = seats.before(entry.number, seat)
    if len(known.game.legal_actions(seat)) < 2:
        return None
    best, loss = judge(known, played, Random(entry.number))
    return Choosing(seat, loss, wrap(Choice, best))


def _chances_before_play(entries: Sequence[Entry]) -> Chances | None:
    """The average over all deals, or None if play never began."""
    match = Match(entries[0].cause.opening)
    for entry in entries:
        if any(event.full.HasField("play_began") for event in entry.events):
            return expected_chances(match, entry)
        with applying(entry.number):
            match.apply(entry)
    return None
