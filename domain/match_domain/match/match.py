"""A match as the fold of its entries, or of one viewer's sights of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1.games_pb2 import Fact, MatchEnded
from match_api.v1.log_pb2 import Cause, Entry, Opening, Sight
from match_api.v1.service_pb2 import MatchSummary, Status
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
    entropy: dict[int, bytes] = field(default_factory=dict)
    decks: dict[int, Deck] = field(default_factory=dict)
    # Every seat has joined or resigned, so the dice are fixed.
    seated: bool = False
    revealed: bool = False


class Match:
    def __init__(self, first_opening: Opening) -> None:
        self.spec, self.terms = read_setup(first_opening)
        self.game: Game[Any] = self.spec.aggregate(self.terms)
        self.number = 0
        self.draws = 0
        self.eras: list[Era] = []
        self.resigned: set[int] = set()
        self.decisions: dict[int, OpenDecision] = {}
        # The id of each seat's latest decision, open or not.
        self.last_asked: dict[int, int] = {}
        self._legal: dict[int, Sequence[Message]] = {}

    @property
    def era(self) -> Era:
        return self.eras[-1]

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
    def released(self) -> bool:
        return bool(self.eras) and self.era.revealed

    @property
    def awaited(self) -> list[int]:
        """The seats that have yet to join."""
        return [seat for seat in self.game.seats if seat not in self.era.entropy and seat not in self.resigned]

    @property
    def status(self) -> Status.ValueType:
        if self.result is not None:
            return Status.STATUS_FINISHED
        return Status.STATUS_LIVE if self.era.seated else Status.STATUS_WAITING

    def legal_actions(self, seat: int) -> Sequence[Message]:
        if seat not in self._legal:
            self._legal[seat] = self.game.legal_actions(seat) if seat in self.decisions else ()
        return self._legal[seat]

    def summary(self) -> MatchSummary:
        opening = self.era.opening
        return MatchSummary(
            id=self.id,
            game=self.spec.id,
            status=self.status,
            entries=self.number,
            players=opening.players,
            labels=opening.labels,
            opened=self.era.opened,
            result=self.result,
            parent_id=opening.parent.match_id,
            forked_at=self.era.first_entry - 1,
            released=self.released,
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
        self._legal = {}
        kind = cause.WhichOneof("kind")
        if kind == "action":
            return
        if kind == "opening":
            dice_era = self.era.dice_era if cause.opening.parent.same_dice else len(self.eras)
            self.eras.append(Era(cause.opening, self.number, time, dice_era))
            self.game.rules_version = cause.opening.rules_version
        elif kind == "join":
            self.era.entropy[cause.seat] = cause.join.entropy
            if cause.join.HasField("deck"):
                self.era.decks[cause.seat] = cause.join.deck
        elif kind == "resignation":
            self.resigned.add(cause.seat)
            # The others' questions may mean something else now.
            self.decisions = {}
        elif kind == "reveal":
            self.era.revealed = True
        self.era.seated = not self.awaited

    def end(self, cause: Cause, draws: int = 0) -> None:
        """Open a new decision for each seat that has a new question, or has just answered its last."""
        self.draws += draws
        before, self.decisions = self.decisions, {}
        if self.status != Status.STATUS_LIVE:
            return
        for seat, question in self.game.questions().items():
            decision = before.get(seat)
            if decision is None or decision.question != question or seat == cause.seat:
                decision = OpenDecision(self.number, question)
                self.last_asked[seat] = self.number
            self.decisions[seat] = decision


def event_in(fact: Fact) -> Message:
    event = unwrap(fact)
    if event is None:
        raise ValueError("an event is empty")
    return event
