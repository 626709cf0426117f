"""A match as the fold of its entries, or of one viewer's sights of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1.games_pb2 import Ending, Fact, MatchEnded
from match_api.v1.log_pb2 import Cause, Entry, Join, Opening, Ruling, Sight
from match_api.v1.service_pb2 import MatchSummary, Status
from match_domain.match.clocks import TIMEOUTS_TO_FORFEIT, Clocks, milliseconds, timestamp
from match_domain.match.envelopes import unwrap
from match_domain.match.game import Game
from match_domain.match.opening import read_setup

SPECTATOR = 0


class OpenDecision(NamedTuple):
    id: int
    question: str


@dataclass
class Era:
    """The entries under one opening. A log has one era, and one more for each time that it was forked."""

    opening: Opening
    first_entry: int
    opened: Timestamp
    # The index of the era whose seed and entropy make the dice: its own, unless it is a same-dice fork.
    dice_era: int
    clocks: Clocks
    held: bool
    entropy: dict[int, bytes] = field(default_factory=dict)
    decks: dict[int, Deck] = field(default_factory=dict)
    # The seats that have joined with their present ticket, and each one's public key, or no bytes.
    keys: dict[int, bytes] = field(default_factory=dict)
    # Every seat has joined or resigned, so the dice are fixed.
    seated: bool = False
    superseded_by: str = ""
    revealed: bool = False


class Match:
    def __init__(self, first_opening: Opening) -> None:
        self.spec, self.terms = read_setup(first_opening)
        self.game: Game[Any] = self.spec.aggregate(self.terms)
        self.number = 0
        self.time = Timestamp()
        self.draws = 0
        self.eras: list[Era] = []
        # By their own word, or on time.
        self.resigned = self.game.resigned
        self.overruled_result: MatchEnded | None = None
        self.decisions: dict[int, OpenDecision] = {}
        # The id of each seat's latest decision, open or not.
        self.last_asked: dict[int, int] = {}
        self._legal: dict[int, Sequence[Message]] = {}

    @property
    def era(self) -> Era:
        return self.eras[-1]

    @property
    def clocks(self) -> Clocks:
        return self.eras[-1].clocks

    @property
    def id(self) -> str:
        return self.era.opening.match_id

    @property
    def players(self) -> Sequence[str]:
        return self.era.opening.players

    @property
    def result(self) -> MatchEnded | None:
        return self.game.result

    @property
    def over(self) -> bool:
        return self.game.result is not None or bool(self.eras and self.era.superseded_by)

    @property
    def released(self) -> bool:
        return bool(self.eras) and self.era.revealed

    @property
    def awaited(self) -> list[int]:
        """The seats that have yet to join, for the first time or after a reseat."""
        return [seat for seat in self.game.seats if seat not in self.era.keys and seat not in self.resigned]

    @property
    def status(self) -> Status.ValueType:
        era = self.era
        if self.over:
            return Status.STATUS_SUPERSEDED if era.superseded_by else Status.STATUS_FINISHED
        if era.clocks.paused_at is not None:
            return Status.STATUS_PAUSED
        return Status.STATUS_LIVE if era.seated else Status.STATUS_WAITING

    def legal_actions(self, seat: int) -> Sequence[Message]:
        if seat not in self._legal:
            self._legal[seat] = self.game.legal_actions(seat) if seat in self.decisions else ()
        return self._legal[seat]

    def summary(self) -> MatchSummary:
        era, due = self.era, self.clocks.next_deadline()
        return MatchSummary(
            id=self.id,
            game=self.spec.id,
            status=self.status,
            entries=self.number,
            players=era.opening.players,
            labels=era.opening.labels,
            opened=era.opened,
            result=self.result,
            overruled_result=self.overruled_result,
            parent_id=era.opening.parent.match_id,
            forked_at=era.first_entry - 1,
            what_if=not all(later.opening.parent.rewind_of for later in self.eras[1:]),
            rewind_of=era.opening.parent.rewind_of,
            superseded_by=era.superseded_by,
            held=era.held,
            released=self.released,
            next_deadline=None if due is None else timestamp(due),
        )

    def apply_entry(self, entry: Entry) -> None:
        self.begin(entry.cause, entry.time)
        for event in entry.events:
            self.game.apply(event_in(event.full))
        self.end(entry.cause, len(entry.draws))

    def apply_sight(self, sight: Sight) -> None:
        self.begin(sight.cause, sight.time)
        for fact in sight.events:
            self.game.apply(event_in(fact))
        self.end(sight.cause)

    def begin(self, cause: Cause, time: Timestamp) -> None:
        """Take note of an entry's cause. Its events are applied next, and then `end` is called."""
        self.number += 1
        self.time = time
        self._legal = {}
        match cause.WhichOneof("kind"):
            case "action":
                self.clocks.timeouts_in_a_row.pop(cause.seat, None)
                return
            case "opening":
                self._open(cause.opening)
            case "join":
                self._join(cause.seat, cause.join)
            case "resignation":
                self._give_up(cause.seat)
            case "timeout":
                self.clocks.timeouts_in_a_row[cause.seat] += 1
                if self.clocks.timeouts_in_a_row[cause.seat] == TIMEOUTS_TO_FORFEIT:
                    self._give_up(cause.seat)
            case "outage":
                self.clocks.make_good(milliseconds(cause.outage.since), milliseconds(time))
            case "ruling":
                self._rule(cause.ruling)
            case "reveal":
                self.era.revealed = True
        self.era.seated = all(seat in self.era.entropy or seat in self.resigned for seat in self.game.seats)

    def end(self, cause: Cause, draws: int = 0) -> None:
        """Open a new decision for each seat that has a new question, or has just answered its last."""
        self.draws += draws
        era, before, self.decisions = self.era, self.decisions, {}
        if era.seated and not self.over:
            for seat, question in self.game.questions().items():
                decision = before.get(seat)
                answered = seat == cause.seat and not cause.HasField("join")
                if decision is None or decision.question != question or answered:
                    decision = OpenDecision(self.number, question)
                    self.last_asked[seat] = self.number
                    if era.clocks.limit:
                        era.clocks.start(seat, milliseconds(self.time))
                self.decisions[seat] = decision
        if era.clocks.limit:
            for seat in era.clocks.deadlines.keys() - self.decisions:
                era.clocks.stop(seat)

    def _open(self, opening: Opening) -> None:
        dice_era = self.era.dice_era if opening.parent.same_dice else len(self.eras)
        clocks = Clocks(opening.clock_seconds * 1000)
        self.eras.append(Era(opening, self.number, self.time, dice_era, clocks, opening.hold))
        self.game.rules_version = opening.rules_version
        self.decisions = {}

    def _join(self, seat: int, join: Join) -> None:
        """A join after a reseat brings a new key only: dice and deck stay as they were."""
        era = self.era
        era.keys[seat] = join.public_key
        era.entropy.setdefault(seat, join.entropy)
        if join.HasField("deck"):
            era.decks[seat] = join.deck

    def _give_up(self, seat: int) -> None:
        self.resigned.add(seat)
        # The others' questions may mean something else now.
        self.decisions = {}

    def _rule(self, ruling: Ruling) -> None:
        era, now = self.era, milliseconds(self.time)
        match ruling.WhichOneof("kind"):
            case "pause":
                era.clocks.paused_at = now
            case "resume":
                era.clocks.resume(now)
            case "add_time":
                for seat in [ruling.add_time.seat] if ruling.add_time.seat else self.game.seats:
                    era.clocks.add(seat, ruling.add_time.seconds * 1000)
            case "result" if self.result is not None and self.result.ending != Ending.ENDING_RULING:
                self.overruled_result = self.result
            case "rewind":
                # A hold passes to the fork, whose release will open this log too.
                era.superseded_by, era.held = ruling.rewind.fork_id, False
            case "reseat":
                era.keys.pop(ruling.reseat.seat, None)
            case "release":
                era.held = False


def event_in(fact: Fact) -> Message:
    event = unwrap(fact)
    if event is None:
        raise ValueError("an event is empty")
    return event
