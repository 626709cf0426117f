"""What a match knows after some number of entries. Only `Match` changes it."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1.games_pb2 import MatchEnded
from match_api.v1.log_pb2 import Opening
from match_api.v1.service_pb2 import MatchSummary, Status
from match_domain.engine.game import Game
from match_domain.match.clocks import Clocks, timestamp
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


class MatchState:
    # The last of the eras, once there is one.
    era: Era

    def __init__(self, first_opening: Opening) -> None:
        self.spec, self.setup = read_setup(first_opening)
        self.game: Game[Any] = self.spec.game_class(self.setup)
        self.number = 0
        self.time = Timestamp()
        self.draws = 0
        self.eras: list[Era] = []
        # By their own word, on time, or by a ruling.
        self.resigned = self.game.resigned
        self.removed: set[int] = set()
        self.overruled_result: MatchEnded | None = None
        self.decisions: dict[int, OpenDecision] = {}
        # The id of each seat's latest decision, open or not.
        self.last_asked: dict[int, int] = {}
        self._legal: dict[int, Sequence[Message]] = {}

    @property
    def clocks(self) -> Clocks:
        return self.era.clocks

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

    def copy(self) -> Self:
        game = self.game.copy()
        ready = (self.spec, self.spec), (self.setup, self.setup), (self.game, game), (self.resigned, game.resigned)
        return deepcopy(self, {id(original): copy for original, copy in ready} | {id(self._legal): {}})

    def may_answer(self, seat: int) -> bool:
        """Whether a seat is asked, has joined with its present ticket, and is not held up by a pause."""
        return seat in self.decisions and seat in self.era.keys and self.clocks.paused_at is None

    def legal_actions(self, seat: int) -> Sequence[Message]:
        legal = self._legal.get(seat)
        if legal is None:
            legal = self._legal[seat] = self.game.legal_actions(seat) if seat in self.decisions else ()
        return legal

    def summary(self) -> MatchSummary:
        era, due = self.era, self.clocks.next_deadline()
        return MatchSummary(
            id=self.id,
            game=self.spec.id,
            rules_version=self.spec.rules_version,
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
            removed_seats=sorted(self.removed),
            held=era.held,
            released=self.released,
            next_deadline=None if due is None else timestamp(due),
        )
