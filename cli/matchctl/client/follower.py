"""Follows a link's player through a tournament: checks and keeps its entries, and finds each game to play."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from pathlib import Path

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1.tournament_log_pb2 import TournamentEntry, TournamentOpened
from match_api.v1.tournament_pb2 import Place, WatchTournamentRequest
from match_domain.engine.errors import MatchError, Reason
from match_domain.log.chain import BrokenChainError
from match_domain.log.keys import fingerprint
from match_domain.tournament.chain import check_receipt
from match_service.auth.links import Link
from match_service.auth.tickets import Ticket
from matchctl.client.backoff import Backoff
from matchctl.client.seat_client import SeatClient, SeatOptions
from matchctl.client.service_client import ServiceClient
from matchctl.files.tournament_log import TournamentReceiptsFile


class Follower:
    """`service` holds the link. Of `options`, it takes the patience, the receipts and `on_outage`."""

    def __init__(
        self, service: ServiceClient, link: Link, options: SeatOptions, on_place: Callable[[Place], None] | None = None
    ) -> None:
        self._service = service
        self._link = link
        self._options = options
        self._on_place = on_place
        self._place = Place()
        self._opened: TournamentOpened | None = None
        self._last = 0
        # A match may still be offered for a moment after its end.
        self._played: set[str] = set()
        self._seat: SeatClient | None = None
        folder = options.receipts
        self._receipts = TournamentReceiptsFile(Path(folder), link.tournament_id, link.player) if folder else None

    def games(self) -> Iterator[Place]:
        """The player's place at the start of each game, until the player will be paired no more."""
        while place := self._next_game():
            self._played.add(Ticket.parse(place.ticket).match_id)
            yield place
            if self._seat is not None:
                # After a rewind it has another id.
                self._played.add(self._seat.match_id)
                self._seat.close()

    def join(self, place: Place, options: SeatOptions, own_deck: Deck | None = None) -> SeatClient:
        """Take the seat, with the registered deck. `own_deck` serves at a table that was paired without one."""
        ticket = Ticket.parse(place.ticket)
        if ticket.fingerprint != self._link.fingerprint:
            raise BrokenChainError(1, "signatures", "The game's ticket names another key than the link does.")
        deck = place.deck if place.HasField("deck") else own_deck
        self._seat = self._service.join(ticket, lambda _: deck, options)
        return self._seat

    def _next_game(self) -> Place | None:
        with closing(self._places()) as places:
            for place in places:
                if place.ticket and Ticket.parse(place.ticket).match_id not in self._played:
                    self._tell(place)
                    return place
                if not place.ticket:
                    self._tell(place)
                if place.done:
                    break
        return None

    def _places(self) -> Generator[Place, None, None]:
        transport = self._service.transport
        backoff = Backoff(transport, self._options.patience)
        while True:
            request = WatchTournamentRequest(after=self._last, own_only=True)
            try:
                with closing(transport.stream("WatchTournament", request, str(self._link))) as responses:
                    for response in responses:
                        backoff.reset()
                        for entry in response.entries:
                            self._keep(entry)
                        if response.HasField("place"):
                            self._check_nothing_lost(response.place)
                            yield response.place
                raise MatchError(Reason.REASON_UNAVAILABLE, "The server ended the stream before the tournament ended.")
            except MatchError as error:
                backoff.wait_out(error)
                if self._options.on_outage is not None:
                    self._options.on_outage()

    def _keep(self, entry: TournamentEntry) -> None:
        if self._opened is None:
            opened, link = entry.event.opened, self._link
            if (fingerprint(opened.server_key), opened.tournament_id) != (link.fingerprint, link.tournament_id):
                raise BrokenChainError(1, "signatures", "The tournament is not opened by the key that the link names.")
            self._opened = opened
        if self._receipts is None:
            check_receipt(entry, self._opened)
        else:
            self._receipts.keep(entry)
        self._last = entry.number

    def _check_nothing_lost(self, place: Place) -> None:
        latest = place.tournament.seal.entry
        if self._receipts is not None and self._receipts.last > latest:
            problem = f"The server no longer has it, though {self._receipts.path} holds its signature."
            raise BrokenChainError(self._receipts.last, "receipts", problem)

    def _tell(self, place: Place) -> None:
        before, self._place = self._place, place
        if self._on_place is not None and (place.text, place.ticket) != (before.text, before.ticket):
            self._on_place(place)
