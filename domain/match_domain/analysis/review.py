"""What people read of a match's estimates: mistakes, swings of luck, and which of the two settled it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import fsum
from typing import Any

from google.protobuf.message import Message

from match_api.v1.log_pb2 import Entry
from match_domain.analysis.estimates import Choosing, Estimate
from match_domain.analysis.review_verdict import Account, points, verdict
from match_domain.analysis.win_chances import Chances
from match_domain.log.replay import full_sight
from match_domain.log.sight import sight_of
from match_domain.match.envelopes import unwrap
from match_domain.match.match import Match
from match_domain.review.story import Narrator, Told
from match_domain.scenes.parts import Line, Weight, counted
from match_domain.scenes.scene import Scene

# A smaller loss or swing is within the estimates' noise.
THRESHOLD = 0.05
# How many of a seat's mistakes, and how many swings, a short list has.
MISTAKES_LISTED = 3
SWINGS_LISTED = 5
_SENTENCES_OF_A_SWING = 3
_BY_WEIGHT = (Weight.KEY, Weight.PLAIN, Weight.STEP)

ESTIMATE = "All figures are estimates, from bots' play with the house cards. A point is 1% of win chance."
NO_MISTAKES = f"No decision cost {points(THRESHOLD)} or more."
NO_SWINGS = f"No roll or draw was worth {points(THRESHOLD)} or more."


@dataclass(frozen=True)
class Decision:
    """A choice between two or more actions, in the words that its seat was offered."""

    entry: int
    seat: int
    loss: float
    # The latest heading of the story, which names the turn.
    when: str
    situation: str
    played: str
    best: str


@dataclass(frozen=True)
class Swing:
    entry: int
    # The seat that it favoured most, and the win chance that it gave that seat.
    seat: int
    gain: float
    when: str
    text: str


@dataclass(frozen=True)
class SeatReview:
    seat: int
    name: str
    # Sums over the whole log. None in a quick analysis.
    loss: float | None
    luck: float | None
    # All that reach the threshold, the costliest first.
    mistakes: list[Decision]


@dataclass(frozen=True)
class Review:
    """All text is plain, and holds players' own words. A quick one has only `chances`, names and notes."""

    quick: bool
    # After each entry, from entry 1.
    chances: list[Chances]
    seats: list[SeatReview]
    # Every real choice, by entry.
    decisions: dict[int, Decision]
    # All that reach the threshold, the biggest first.
    swings: list[Swing]
    verdict: str
    # What a reader must know of the figures. The last says that they are estimates.
    notes: list[str]

    @property
    def mistakes(self) -> list[Decision]:
        """Those of all seats, in the order of play."""
        return sorted((one for seat in self.seats for one in seat.mistakes), key=lambda one: one.entry)


def review(entries: Sequence[Entry], estimates: Sequence[Estimate]) -> Review:
    """From a released log that audits clean, and an estimate for each of its entries in order."""
    quick = estimates[0].luck is None
    narrator, own = Narrator(full_sight(entries[0])), _OwnScenes(entries)
    decisions: dict[int, Decision] = {}
    swings: list[Swing] = []
    when = ""
    for entry, estimate in zip(entries, estimates, strict=True):
        told, number = narrator.tell(full_sight(entry)), entry.number
        if choosing := estimate.choosing:
            seat, scene = choosing.seat, own.before(number, choosing.seat)
            played, best = (in_words(scene, seat, unwrap(one)) for one in (entry.cause.action.choice, choosing.best))
            decisions[number] = Decision(number, seat, choosing.loss, when, scene.situation(seat), played, best)
        if estimate.luck and (gain := max(estimate.luck)) >= THRESHOLD:
            swings.append(Swing(number, estimate.luck.index(gain) + 1, gain, *_gist(told, when)))
        when = _heading(told.lines, when)
    match = narrator.match
    accounts = {seat: account_of(seat, entries, estimates) for seat in match.game.seats}
    by_cost = sorted((one for one in decisions.values() if one.loss >= THRESHOLD), key=lambda one: -one.loss)
    seats = [
        SeatReview(
            seat,
            match.players[seat - 1],
            None if quick else account.loss,
            None if quick else account.luck,
            [one for one in by_cost if one.seat == seat],
        )
        for seat, account in accounts.items()
    ]
    return Review(
        quick,
        [estimate.chances for estimate in estimates],
        seats,
        decisions,
        sorted(swings, key=lambda one: -one.gain),
        "" if quick else verdict(match, accounts),
        [*(() if quick else _remarks(match, entries)), ESTIMATE],
    )


def in_words(scene: Scene[Any], seat: int, action: Message | None) -> str:
    """A legal action as its seat is offered it."""
    assert action is not None
    return ": ".join(scene.offer(seat, action))


class _OwnScenes:
    """Each seat's own scene, brought forward when it is needed."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._narrators: dict[int, Narrator] = {}

    def before(self, number: int, seat: int) -> Scene[Any]:
        if seat not in self._narrators:
            self._narrators[seat] = Narrator(sight_of(self._entries[0], seat))
        narrator = self._narrators[seat]
        for entry in self._entries[narrator.match.number : number - 1]:
            narrator.tell(sight_of(entry, seat))
        return narrator.scene


def _heading(lines: Sequence[Line], earlier: str) -> str:
    return next((line.text for line in reversed(lines) if line.weight is Weight.HEADING), earlier)


def _gist(told: Told, heading: str) -> tuple[str, str]:
    """An entry's weightiest sentences, after the heading that the first of them falls under."""
    if any(fact.HasField("play_began") for fact in told.sight.events):
        return "", "The opening deal."
    lines = told.lines
    places = [place for weight in _BY_WEIGHT for place, line in enumerate(lines) if line.weight is weight]
    kept = sorted(places[:_SENTENCES_OF_A_SWING])
    return _heading(lines[: min(kept, default=0)], heading), " ".join(lines[place].text for place in kept)


def account_of(seat: int, entries: Sequence[Entry], estimates: Sequence[Estimate]) -> Account:
    """A seat's figures. Its last chance is the one that it had when it left, or when a ruling stopped play."""
    last = estimates[0].chances[seat - 1]
    for entry, estimate in zip(entries, estimates, strict=True):
        cause, ends = entry.cause, any(event.full.HasField("match_ended") for event in entry.events)
        leaves = cause.seat == seat and not cause.HasField("action") and not estimate.chances[seat - 1]
        if leaves or (ends and cause.HasField("ruling")):
            break
        last = estimate.chances[seat - 1]
        if ends:
            break
    return Account(
        first=estimates[0].chances[seat - 1],
        last=last,
        loss=fsum(one.choosing.loss for one in estimates if one.choosing and one.choosing.seat == seat),
        luck=fsum(one.luck[seat - 1] for one in estimates if one.luck),
        given=fsum(_given(seat, before.chances, one.choosing) for before, one in pairwise(estimates) if one.choosing),
    )


def _given(seat: int, chances: Chances, choosing: Choosing) -> float:
    """A loss goes to the other seats in proportion to their chances, so one that is far behind gets little of it."""
    if seat == choosing.seat:
        return 0.0
    others = [chance for other, chance in enumerate(chances, 1) if other != choosing.seat]
    return choosing.loss * (chances[seat - 1] / fsum(others) if any(others) else 1 / len(others))


def _remarks(match: Match, entries: Sequence[Entry]) -> Iterator[str]:
    if parent := match.era.opening.parent.match_id:
        yield f"Entries 1 to {match.era.first_entry - 1} come from match {parent}, and count in these figures."
    if timeouts := sum(entry.cause.HasField("timeout") for entry in entries):
        yield f"Time ran out on {counted(timeouts, 'decision')}. What a timeout cost is not counted."
