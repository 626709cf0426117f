"""A log as the viewer needs it: every position, through each pair of eyes that the caller may use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from match_api.v1.log_pb2 import Entry, Sight
from match_domain.log.chain import BrokenChainError, Chain
from match_domain.log.replay import applying, check_entry_number, own_entries, sights
from match_domain.match.errors import MatchError, Reason
from match_domain.match.match import SPECTATOR
from matchctl.commands.desk import Desk
from matchctl.commands.viewers import _own_viewer, find_viewer, read_sights
from matchctl.scenes.outcomes import how_it_stands
from matchctl.scenes.parts import Part, Weight
from matchctl.scenes.story import Narrator, Told

# A seat, SPECTATOR, or None for the full view.
Eyes = int | None


@dataclass(frozen=True)
class Position:
    table: Sequence[Part]
    stands: str
    over: bool


class Reel:
    """One viewer's story and tables. A log that breaks is kept up to the break."""

    def __init__(self, seen: Sequence[Sight]) -> None:
        narrator = Narrator(seen[0])
        match = narrator.match
        self.told: list[Told] = []
        self.positions: list[Position] = []
        self.damage = ""
        try:
            for sight in seen:
                told = narrator.tell(sight)
                with applying(sight.number):
                    self.positions.append(Position(narrator.scene.table(), how_it_stands(match), match.over))
                self.told.append(told)
        except MatchError as error:
            if not self.told:
                raise
            self.damage = str(error)
        self.title, self.players = match.spec.title, match.players
        self.turns, self.key_moments = self._entries_with(Weight.HEADING), self._entries_with(Weight.KEY)

    def __len__(self) -> int:
        return len(self.told)

    def _entries_with(self, weight: Weight) -> list[int]:
        return [number for number, told in enumerate(self.told, 1) if any(one.weight is weight for one in told.lines)]


@dataclass
class Recording:
    viewpoints: Sequence[Eyes]
    sights_of: Callable[[Eyes], Sequence[Sight]]
    warning: str = ""
    _reels: dict[Eyes, Reel] = field(default_factory=dict)

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> "Recording":
        seats = range(1, len(entries[0].cause.opening.players) + 1)
        return cls([None, *seats, SPECTATOR], lambda eyes: sights(entries, eyes), _alteration(entries))

    def reel(self, eyes: Eyes) -> Reel:
        if eyes not in self._reels:
            self._reels[eyes] = Reel(self.sights_of(eyes))
        return self._reels[eyes]


def read_recording(desk: Desk, match: str, eyes: str, at: int | None) -> tuple[Recording, Eyes]:
    """Also the eyes to start with. It reads as `replay` does, so at most one look is recorded."""
    try:
        entries = desk.entries(match) if desk.file_named(match) else desk.client.read_log(match)
    except MatchError as error:
        if error.code not in (Reason.REASON_NOT_RELEASED, Reason.REASON_BAD_CREDENTIAL):
            raise
        seen, own = read_sights(desk, match, "spectator", None)
        check_entry_number(1 if at is None else at, len(seen))
        wanted = find_viewer(seen[0].cause.opening.players, eyes)
        if wanted in (SPECTATOR, own) or (wanted is None and _own_viewer(desk) is not None):
            return Recording([own], lambda _: seen), own
        entries = desk.stored_entries(match)
    check_entry_number(1 if at is None else at, len(entries))
    return Recording.of(entries), find_viewer(own_entries(entries)[0].cause.opening.players, eyes)


def _alteration(entries: Sequence[Entry]) -> str:
    chain = Chain()
    try:
        for entry in entries:
            chain.accept_entry(entry, check_signature=entry is entries[-1])
    except BrokenChainError as error:
        return f"This log was altered at entry {error.entry}, so do not trust it."
    return ""
