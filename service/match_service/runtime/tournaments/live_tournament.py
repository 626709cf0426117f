"""One tournament in memory."""

import asyncio
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from heapq import merge
from typing import Any, TypeVar

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1.store_pb2 import TicketLock, TournamentSecrets
from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_api.v1.tournament_pb2 import TournamentSummary
from match_domain.engine.errors import MatchError, Reason
from match_domain.log.chain import BrokenChainError
from match_domain.log.keys import SigningKey
from match_domain.match.envelopes import has_unknown_fields
from match_domain.match.opening import newer
from match_domain.tournament import views
from match_domain.tournament.place import concerned_by
from match_domain.tournament.signed_tournament import SignedTournament
from match_domain.tournament.table import Table
from match_service.auth.caller import Caller
from match_service.auth.keyring import Keyring
from match_service.runtime.pace import Pace
from match_service.store import EVERY_TABLE, Task

# In place of a player's number.
EVERYONE = 0

T = TypeVar("T")


class LiveTournament:
    """A tournament's committed entries, its state and its secrets.

    It changes on the event loop, under its lock. So the loop may always read it, and a thread under the lock.
    """

    def __init__(
        self, tournament_id: str, first: TournamentEntry, secrets: TournamentSecrets, keyring: Keyring
    ) -> None:
        self.id = tournament_id
        with self._checking(first):
            self.signed = SignedTournament(first)
        self.state = self.signed.tournament
        self.seed, self.simulated = secrets.seed, secrets.simulated
        self.lock = asyncio.Lock()
        # A pairing wakes the streams of the whole hall.
        self.pace = Pace()
        # Why this copy must not be used, once the store is found to lack some of it.
        self.loss = ""
        # How many times settling has begun, and which of those was the last to finish.
        self.settlings = self.last_settled = 0
        # By player: the lock of the present link, the entry that gave it, and the organiser's id.
        self.links: dict[int, TicketLock] = {}
        self.link_entries: dict[int, int] = {}
        self.member_ids: dict[int, str] = {}
        # By the entry that registered each, and its player.
        self.decks: dict[tuple[int, int], Deck] = {}
        # By the player whose link gave each, if any, and its id.
        self.commands: dict[tuple[int, str], TournamentSecrets] = {}
        # What has been worked out from the state as it is.
        self.views: dict[Hashable, Any] = {}
        # The entry of the last view that was long work, and when the rest after it ends.
        self.rests_after, self.rests_until = 0, 0.0
        self._keyring = keyring
        self._touched: dict[int, list[Table]] = {}
        # By player: the entries to keep, the last that may have changed the place, and the streams to wake.
        self._concerning: dict[int, list[int]] = defaultdict(list, {EVERYONE: [1]})
        self._place_changed = {EVERYONE: 1}
        self._watchers: dict[int, set[asyncio.Event]] = {}

    @property
    def number(self) -> int:
        return self.state.number

    @property
    def key(self) -> SigningKey:
        return self._keyring.signer(self.state.plan.opened.server_key, "tournament")

    @property
    def watched(self) -> bool:
        return bool(self._watchers)

    def entry(self, number: int) -> TournamentEntry:
        return self.signed.entries[number - 1]

    def view(self, name: Hashable, make: Callable[[], T]) -> T:
        """Something that is made once for each entry. It is shared, and must not be changed."""
        if name not in self.views:
            self.views[name] = make()
        view: T = self.views[name]
        return view

    def summary(self) -> TournamentSummary:
        return self.view("summary", lambda: views.summary(self.state))

    def player_of(self, caller: Caller) -> int:
        """The number of the player whose link the caller has shown, or 0 without a link."""
        if caller.link is None:
            return 0
        caller.link.check(self.links.get(caller.link.player))
        return caller.link.player

    def deck_at(self, table: Table | None, player: int) -> Deck | None:
        """The deck that a player was paired with at a table. Without a table, the latest."""
        registered = table.decks.get(player) if table else self.state.roster[player].deck
        return self.decks[registered.entry, player] if registered else None

    def tables_touched(self, entry: int) -> Sequence[Table]:
        return self._touched.get(entry, ())

    def tables_for(self, task: Task) -> Sequence[Table]:
        if task.match_id:
            paired = self.state.pairings.get(task.pairing)
            return paired.tables[task.table - 1 : task.table] if paired else ()
        if task.entry == EVERY_TABLE or self.entry(min(task.entry, self.number)).event.HasField("closed"):
            return [table for paired in self.state.pairings.values() for table in paired.tables]
        return self.tables_touched(task.entry)

    def numbers_concerning(self, player: int, after: int) -> Iterable[int]:
        lists = (self._concerning.get(one, []) for one in (EVERYONE, player))
        return merge(*(numbers[bisect_right(numbers, after) :] for numbers in lists))

    def place_changed(self, player: int) -> int:
        """The last entry that may have changed where a player is to be."""
        return max(self._place_changed[EVERYONE], self._place_changed.get(player, 0))

    def take_in(self, entries: Sequence[TournamentEntry], secrets: Mapping[int, TournamentSecrets]) -> None:
        """Add entries that are stored, checking each."""
        status, changed = self.state.status, set[int]()
        self.views = {}
        for entry in entries:
            with self._checking(entry):
                tables = self.signed.follow(entry)
            if tables:
                self._touched[entry.number] = tables
            if entry.number in secrets:
                self._keep(entry, secrets[entry.number])
            concerned = concerned_by(self.state, entry)
            players = [EVERYONE] if concerned is None else concerned
            for player in players:
                self._concerning[player].append(entry.number)
            changed.update(players, *(table.players for table in tables))
        if self.state.status != status:
            changed.add(EVERYONE)
        self._place_changed |= dict.fromkeys(changed, self.number)
        self._wake(self._watchers if EVERYONE in changed else {EVERYONE, *changed})

    @contextmanager
    def watching(self, player: int) -> Iterator[asyncio.Event]:
        woken = asyncio.Event()
        self._watchers.setdefault(player, set()).add(woken)
        try:
            yield woken
        finally:
            self._watchers[player].discard(woken)
            if not self._watchers[player]:
                del self._watchers[player]

    def give_up(self, loss: str) -> None:
        self.loss = loss
        self._wake(self._watchers)

    def check_not_lost(self) -> None:
        if self.loss:
            raise MatchError(Reason.REASON_DAMAGED, self.loss)

    def _keep(self, entry: TournamentEntry, secrets: TournamentSecrets) -> None:
        if entry.command_id:
            self.commands[entry.player, entry.command_id] = secrets
        for one in secrets.players:
            if one.HasField("link"):
                self.links[one.player], self.link_entries[one.player] = one.link, entry.number
            if one.member_id:
                self.member_ids[one.player] = one.member_id
            if one.HasField("deck"):
                self.decks[entry.number, one.player] = one.deck

    def _wake(self, players: Iterable[int]) -> None:
        for player in players:
            for watcher in self._watchers.get(player, ()):
                watcher.set()

    @contextmanager
    def _checking(self, entry: TournamentEntry) -> Iterator[None]:
        try:
            yield
        except (BrokenChainError, MatchError) as error:
            if isinstance(error, MatchError) and error.code == Reason.REASON_NEWER_FORMAT:
                raise
            if has_unknown_fields(entry):
                raise newer(f"Entry {entry.number} of tournament {self.id} has a field") from error
            raise MatchError(
                Reason.REASON_DAMAGED,
                f"The stored log of tournament {self.id} is damaged at entry {entry.number}. Restore a backup.",
            ) from error
