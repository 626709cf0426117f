"""One match in memory."""

import asyncio
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from google.protobuf.message import Message

from match_api.v1.log_pb2 import Cause, Entry, Sight
from match_api.v1.store_pb2 import MatchSecrets
from match_domain.engine.errors import MatchError, Reason, quoted
from match_domain.log.admission import LogSize
from match_domain.log.chain import BrokenChainError, Sealed
from match_domain.log.keys import SigningKey
from match_domain.log.sight import sight_of
from match_domain.log.signed_match import SignedMatch
from match_domain.match.match import Match
from match_domain.match.removal import as_logged
from match_domain.match.state import OpenDecision
from match_service.runtime.viewpoint import Viewpoint
from match_service.runtime.watchers import HELD_ENTRIES, Watchers

# Enough for the streams that keep up. A slower one has its updates made again from the bytes.
_RECENT = HELD_ENTRIES + 1


class LiveMatch:
    """A match's entries, its full state and each viewer's.

    Readers see committed entries only, and need no lock. The full state may be ahead while the lock is held.
    """

    def __init__(
        self, match_id: str, first: Entry, secrets: MatchSecrets, signer: Callable[[bytes], SigningKey]
    ) -> None:
        self.id = match_id
        self.secrets = secrets
        self.lock = asyncio.Lock()
        self.watchers = Watchers()
        self._streams_of_seats: Counter[int] = Counter()
        # Why this copy must not be used, once the store is found to lack some of it.
        self.loss = ""
        self._first_opening = first.cause.opening
        self.signer = signer
        self._signed_match: SignedMatch | None = None
        self._last_rebuilt: SignedMatch | None = None
        self._entries: list[bytes] = []
        self.size = LogSize()
        # What everyone knows after the last committed entry, so that no viewer's state need be folded to learn it.
        self.number = 0
        self.over = False
        self.asked: dict[int, OpenDecision] = {}
        # The last ruling or outage, after which each decision is sent again.
        self.last_ruling = 0
        self._recent: deque[Sealed] = deque(maxlen=_RECENT)
        self._viewpoints: dict[int, Viewpoint] = {}
        self._commands: dict[tuple[int, str], int] = {}

    @property
    def signed_match(self) -> SignedMatch:
        if self._signed_match is None:
            signed_match = self._last_rebuilt or SignedMatch(self._first_opening, self.secrets.seeds, self.signer)
            for stored in self._entries[signed_match.match.number :]:
                signed_match.follow(Entry.FromString(stored))
            if self._entries:
                # Failures come in runs, and each must not replay the whole log.
                self._last_rebuilt = signed_match.copy()
            self._signed_match = signed_match
        return self._signed_match

    def drop_signed_match(self) -> None:
        """Forget the full state.

        After any failure the full state may hold what was never saved. It is made again on next use.
        """
        self._signed_match = None

    def give_up(self, loss: str) -> None:
        self.loss = loss
        self.watchers.wake()

    @property
    def connected(self) -> set[int]:
        """The seats that have a stream open on this copy."""
        return set(self._streams_of_seats)

    @contextmanager
    def attended_by(self, seat: int, watcher: asyncio.Event) -> Iterator[None]:
        """Count a seat as connected. The watchers are woken when it comes, and when it goes."""
        self._streams_of_seats[seat] += 1
        self.watchers.seats[watcher] = seat
        self.watchers.wake()
        try:
            yield
        finally:
            self._streams_of_seats -= Counter([seat])
            del self.watchers.seats[watcher]
            self.watchers.wake()

    def check_not_lost(self) -> None:
        if self.loss:
            raise MatchError(Reason.REASON_DAMAGED, self.loss)

    def has(self, number: int, ending: bytes) -> bool:
        """Whether this copy's entry of that number ends with those bytes."""
        return number <= self.number and self._entries[number - 1].endswith(ending)

    def take_in(self, stored: Sequence[Entry]) -> None:
        """Add entries that were read from the store, checking their numbering and chain."""
        try:
            self.publish([self.signed_match.follow(entry) for entry in stored])
        except BrokenChainError as error:
            self.drop_signed_match()
            raise MatchError(
                Reason.REASON_DAMAGED,
                f"The stored log of match {self.id} is damaged at entry {error.entry}. An audit will say more.",
            ) from error

    def publish(self, committed: Sequence[Sealed], mover: int = 0) -> None:
        """Hand on entries that the full state has reached.

        Given a `mover`, the other seats may hear later, unless the move opens or closes a decision of theirs.
        """
        for sealed in committed:
            entry = sealed.entry
            encoded, cause = entry.SerializeToString(), entry.cause
            self._entries.append(encoded)
            self._recent.append(sealed)
            self.number += 1
            self.size.add(cause, len(encoded))
            kind = cause.WhichOneof("kind")
            if command_id := cause.command_id:
                self._commands[cause.seat, command_id] = self.number
            elif kind == "opening":
                self._commands.clear()
            if kind in ("ruling", "outage"):
                self.last_ruling = self.number
            for viewer, viewpoint in self._viewpoints.items():
                viewpoint.unfolded.append(sealed.sights.encoded[viewer])
        match, before = self.signed_match.match, self.asked
        self.over, self.asked = match.over, match.decisions.copy()
        if mover and not self.over:
            self.watchers.wake_first([mover, *(seat for seat, _ in before.items() ^ self.asked.items())])
        else:
            self.watchers.wake()

    def recall(self, cause: Cause) -> int:
        """The entry that already records this command, or 0."""
        number = self._commands.get((cause.seat, cause.command_id), 0)
        if not number:
            return 0
        recorded = self._entry(number).cause
        if recorded.ruling.HasField("rewind"):
            # The server's choice, and another at each try.
            recorded.ruling.rewind.fork_id = cause.ruling.rewind.fork_id
        if recorded != as_logged(cause):
            raise MatchError(
                Reason.REASON_COMMAND_ID_REUSED,
                f"The command id {quoted(cause.command_id)} was used for something else, in entry {number}.",
            )
        return number

    def as_known_to(self, viewer: int) -> Match:
        """The fold of what this viewer was sent. Every view, decision and objection comes from one."""
        return self.viewpoint(viewer).match

    def viewpoint(self, viewer: int) -> Viewpoint:
        if viewer not in self._viewpoints:
            sights = (self.sight(number, viewer) for number in range(1, self.number + 1))
            self._viewpoints[viewer] = Viewpoint(self._first_opening, sights)
        return self._viewpoints[viewer]

    def listed_for(self, seat: int) -> Sequence[Message] | None:
        """A seat's legal actions, from its own state. None if nothing has yet needed that state."""
        viewpoint = self._viewpoints.get(seat)
        return viewpoint.match.legal_actions(seat) if viewpoint else None

    def sight(self, number: int, viewer: int) -> Sight:
        sealed = self._if_recent(number)
        return sealed.sights[viewer] if sealed else self.sight_again(number, viewer)

    def sight_again(self, number: int, viewer: int) -> Sight:
        """From the entry's bytes alone, so any thread may call it."""
        return sight_of(self._entry(number), viewer)

    def entries(self, count: int) -> list[Entry]:
        return [self._entry(number) for number in range(1, count + 1)]

    def stored(self) -> list[bytes]:
        """Each entry's bytes, for another process."""
        return list(self._entries)

    def entry(self, number: int) -> Entry:
        sealed = self._if_recent(number)
        return sealed.entry if sealed else self._entry(number)

    def hash_of(self, number: int) -> bytes:
        return self.entry(number).hash

    def sealed(self, number: int) -> Sealed:
        return self._if_recent(number) or self.sealed_again(number)

    def sealed_again(self, number: int) -> Sealed:
        """An entry with its sights. From the entry's bytes alone, so any thread may call it."""
        return Sealed.of(self._entry(number), len(self._first_opening.players))

    def size_of(self, number: int) -> int:
        return len(self._entries[number - 1])

    def _entry(self, number: int) -> Entry:
        return Entry.FromString(self._entries[number - 1])

    def _if_recent(self, number: int) -> Sealed | None:
        age = self.number - number
        return self._recent[-1 - age] if age < len(self._recent) else None
