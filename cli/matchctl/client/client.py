"""The client for players, bots, spectators and organisers."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1 import service_pb2 as api
from match_api.v1.audit_pb2 import AuditReport
from match_api.v1.games_pb2 import Materials
from match_api.v1.log_pb2 import Entry, Ruling, Setting, Update
from match_domain.engine.errors import MatchError, bad_request
from match_domain.match.match import Match
from match_domain.match.state import SPECTATOR
from match_service.application.batches import in_batches
from match_service.auth.tickets import TICKET_PREFIX, Ticket
from matchctl.client.seat import Habits, Seat
from matchctl.client.transport import Patience, Transport
from matchctl.client.witness import Witness


class Client:
    """A connection to a server. A refused call raises MatchError.

    `server` is HOST:PORT; a client that only joins can leave it to the ticket. `token` is an organiser's token
    or a ticket. Once the server has answered, an outage of up to `patience` seconds is waited out.
    """

    def __init__(self, server: str = "", token: str = "", *, patience: float = 60) -> None:
        self._token = token
        self._patience = patience
        self._opened = ExitStack()
        self._transport = self._dial(server) if server else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._opened.close()

    def join(
        self,
        ticket: str,
        *,
        deck: Deck | None = None,
        sign: bool = True,
        receipts: Path | None = None,
        on_update: Callable[[Update], None] | None = None,
    ) -> Seat:
        """Take a ticket's seat, or take it up again.

        With `sign`, every action is signed with a key that is kept in MATCHCTL_HOME. `receipts` is a folder to
        keep the seat's receipts in. `on_update` is called with each update once it is checked.
        """
        return self._join(Ticket.parse(ticket), lambda _: deck, Habits(self._patience, sign, receipts, on_update))

    def watch(self, match_id: str, *, follow: bool = True) -> Iterator[Update]:
        """Each checked update from the first: the public ones, or a seat's if `token` is its ticket."""
        ticket = Ticket.parse(self._token) if self._token.strip().lower().startswith(TICKET_PREFIX) else None
        viewer, key = (ticket.seat, ticket.fingerprint) if ticket else (SPECTATOR, "")
        witness = Witness(match_id.strip().lower(), viewer, key)
        patience = Patience(self._service, self._patience)
        while True:
            request = api.WatchRequest(
                match_id=match_id, after=len(witness.updates), stop_at_latest=not follow, lean=True
            )
            try:
                for response in self._stream("Watch", request):
                    patience.renew()
                    for update in response.news.updates:
                        witness.take(update)
                    if response.news.latest:
                        witness.check_identity()
                    yield from response.news.updates
                return
            except MatchError as error:
                patience.wait_out(error)

    def games(self) -> list[api.GameInfo]:
        return list(self._call("ListGames", api.ListGamesRequest()).games)

    def server_key(self) -> bytes:
        return bytes(self._call("GetServerKey", api.GetServerKeyRequest()).server_key)

    def view(self, match_id: str) -> api.GetViewResponse:
        response: api.GetViewResponse = self._call("GetView", api.GetViewRequest(match_id=match_id))
        return response

    def create_match(
        self,
        game: str,
        *,
        players: Sequence[str] = (),
        seats: int = 0,
        options: Mapping[str, object] | None = None,
        labels: Mapping[str, object] | None = None,
        materials: Materials | None = None,
        private: bool = False,
        clock: int = 0,
        hold: bool = False,
        command_id: str = "",
    ) -> api.CreateMatchResponse:
        """Open a match. The response has its summary and one ticket a seat."""
        plan = api.MatchPlan(
            game=game,
            players=players,
            seats=seats,
            options=_settings(options),
            labels=_settings(labels),
            materials=materials,
            private=private,
            clock_seconds=clock,
            hold=hold,
        )
        return self._create(plan, command_id)

    def fork(self, match_id: str, at: int, *, same_dice: bool = False, playout: str = "") -> api.ForkMatchResponse:
        """Open a new match after entry `at` of a released one. `playout` names a bot to finish it."""
        request = api.ForkMatchRequest(
            match_id=match_id,
            at=at,
            same_dice=same_dice,
            playout_bot=playout,
            command_id=secrets.token_hex(16),
            address=self._service.address,
        )
        response: api.ForkMatchResponse = self._call("ForkMatch", request)
        return response

    def rule(self, match_id: str, ruling: Ruling) -> api.RuleResponse:
        """Record a ruling, such as `Ruling(reason="Fire alarm", pause=Pause())`."""
        request = api.RuleRequest(
            match_id=match_id, command_id=secrets.token_hex(16), ruling=ruling, address=self._service.address
        )
        response: api.RuleResponse = self._call("Rule", request)
        return response

    def matches(self, *, game: str = "", labels: Mapping[str, object] | None = None) -> Iterator[api.MatchSummary]:
        """Newest first."""
        request = api.ListMatchesRequest(game=game, labels=_settings(labels))
        while True:
            page = self._call("ListMatches", request)
            yield from page.matches
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def read_log(self, match_id: str, *, look: bool = False) -> list[Entry]:
        """A whole log. With `look`, an organiser may read it before its release, and the log records that."""
        responses = self._stream("ReadLog", api.ReadLogRequest(match_id=match_id, look=look))
        return [entry for response in responses for entry in response.entries]

    def import_log(self, entries: Sequence[Entry]) -> api.ImportLogResponse:
        requests = (api.ImportLogRequest(entries=batch) for batch in in_batches(entries))
        response: api.ImportLogResponse = self._service.call("ImportLog", requests, self._token)
        return response

    def audit(self, match_id: str) -> AuditReport:
        """The server's own audit. To trust the server less, export the log and audit the file."""
        report: AuditReport = self._call("AuditMatch", api.AuditMatchRequest(match_id=match_id)).report
        return report

    @classmethod
    def _over(cls, transport: Transport, token: str = "") -> Self:
        client = cls(token=token)
        client._transport = transport
        client._opened.callback(transport.close)
        return client

    @property
    def _service(self) -> Transport:
        if self._transport is None:
            raise bad_request("This call needs a server: Client('HOST:PORT').")
        return self._transport

    def _dial(self, address: str) -> Transport:
        # Here, so that work on a local store does not wait for gRPC to load.
        from matchctl.client.remote import Remote

        transport = Remote(address)
        self._opened.callback(transport.close)
        return transport

    def _join(self, ticket: Ticket, deck: Callable[[Match], Deck | None], habits: Habits) -> Seat:
        transport = self._dial(ticket.address) if ticket.address and not self._transport else self._service
        seat = Seat(transport, ticket, deck, habits)
        self._opened.callback(seat.close)
        seat._sit_down()
        return seat

    def _create(self, plan: api.MatchPlan, command_id: str = "", address: str = "") -> api.CreateMatchResponse:
        request = api.CreateMatchRequest(
            plan=plan,
            command_id=command_id or secrets.token_hex(16),
            address=address or self._service.address,
        )
        response: api.CreateMatchResponse = self._call("CreateMatch", request)
        return response

    def _call(self, method: str, request: Any) -> Any:
        patience = Patience(self._service, self._patience)
        while True:
            try:
                return self._service.call(method, request, self._token)
            except MatchError as error:
                patience.wait_out(error)

    def _stream(self, method: str, request: Any) -> Iterable[Any]:
        return self._service.stream(method, request, self._token)


def _settings(values: Mapping[str, object] | None) -> list[Setting]:
    return [Setting(name=name, value=str(value)) for name, value in (values or {}).items()]
