"""Makes every call of the service, over any transport. `Client` is its public part."""

import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from threading import Lock
from typing import Any, Self

from match_api.v1 import service_pb2 as api
from match_api.v1.audit_pb2 import AuditReport
from match_api.v1.log_pb2 import Entry, Ruling, Update
from match_domain.engine.errors import MatchError, Reason, bad_request, quoted
from match_domain.games import game_id
from match_domain.match.opening import plain_plan
from match_domain.match.state import SPECTATOR
from match_service.application.batches import in_batches
from match_service.auth.tickets import TICKET_PREFIX, Ticket
from matchctl.client.arguments import as_settings
from matchctl.client.backoff import Backoff
from matchctl.client.seat_client import DeckChooser, SeatClient, SeatOptions
from matchctl.client.transport import Transport
from matchctl.client.verified_view import VerifiedView


class ServiceClient:
    """Makes the service's calls.

    `server` is HOST:PORT or a transport, which is closed with the client. Without one it can only join.
    """

    def __init__(self, server: str | Transport = "", token: str = "", *, patience: float = 60) -> None:
        self._token = token
        self.patience = patience
        self._opened, self._opening = ExitStack(), Lock()
        self._transport = self._open(server) if server else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._opening:
            opened = self._opened.pop_all()
        opened.close()

    def holding(self, credential: str, address: str) -> "ServiceClient":
        """A client with another credential, which is closed with this one. `address` serves if this has no server."""
        other = ServiceClient(token=credential, patience=self.patience)
        other._transport = self._transport_to(address)
        self._close_later(other.close)
        return other

    def join(self, ticket: Ticket, deck: DeckChooser, options: SeatOptions) -> SeatClient:
        seat = SeatClient(self._transport_to(ticket.address), ticket, deck, options)
        self._close_later(seat.close)
        seat.take_seat()
        return seat

    def watch(self, match_id: str, *, follow: bool = True) -> Iterator[Update]:
        ticket = Ticket.parse(self._token) if self._token.strip().lower().startswith(TICKET_PREFIX) else None
        viewer, key = (ticket.seat, ticket.fingerprint) if ticket else (SPECTATOR, "")
        verified = VerifiedView(match_id.strip().lower(), viewer, key)
        backoff = Backoff(self.transport, self.patience)
        while True:
            request = api.WatchRequest(
                match_id=match_id, after=len(verified.updates), stop_at_latest=not follow, lean=True
            )
            try:
                for response in self.stream("Watch", request):
                    backoff.reset()
                    for update in response.news.updates:
                        verified.take(update)
                    if response.news.latest:
                        verified.check_identity()
                    yield from response.news.updates
                return
            except MatchError as error:
                backoff.wait_out(error)

    def games(self, rules_version: int | None = 1) -> list[api.GameInfo]:
        """The games that have this version, or with None the newest version of each."""
        request = (
            api.ListGamesRequest(newest=True)
            if rules_version is None
            else api.ListGamesRequest(rules_version=rules_version)
        )
        games: list[api.GameInfo] = list(self.call("ListGames", request).games)
        # A server of the first release answers with version 1 whatever it is asked.
        for game in games:
            game.newest_rules_version = game.newest_rules_version or game.rules_version
        return [game for game in games if not rules_version or game.rules_version == rules_version]

    def newest_rules_version(self, game: str) -> int:
        """The newest version of a game that the server plays.

        It is 1 for a game that the server lacks, which it will say itself when asked for a match.
        """
        return next((info.newest_rules_version for info in self.games() if info.id == game_id(game)), 1)

    def server_keys(self) -> list[bytes]:
        """The key that signs new matches, then the retired ones."""
        response = self.call("GetServerKey", api.GetServerKeyRequest())
        return [response.server_key, *response.retired_keys]

    def view(self, match_id: str) -> api.GetViewResponse:
        response: api.GetViewResponse = self.call("GetView", api.GetViewRequest(match_id=match_id))
        return response

    def create_match(self, plan: api.MatchPlan, command_id: str = "", address: str = "") -> api.CreateMatchResponse:
        request = api.CreateMatchRequest(
            plan=self.playable(plan),
            command_id=command_id or secrets.token_hex(16),
            address=address or self.transport.address,
        )
        response: api.CreateMatchResponse = self.call("CreateMatch", request)
        _check_version(response.match, plan)
        return response

    def simulate(
        self, plan: api.MatchPlan, count: int, seed: int, bots: Sequence[str]
    ) -> Iterator[api.SimulateMatchesResponse]:
        """Each match as the bots finish it."""
        request = api.SimulateMatchesRequest(plan=self.playable(plan), count=count, seed=seed, bots=bots)
        for response in self.stream("SimulateMatches", request):
            _check_version(response.match, plan)
            yield response

    def fork(self, match_id: str, at: int, *, same_dice: bool = False, playout: str = "") -> api.ForkMatchResponse:
        request = api.ForkMatchRequest(
            match_id=match_id,
            at=at,
            same_dice=same_dice,
            playout_bot=playout,
            command_id=secrets.token_hex(16),
            address=self.transport.address,
        )
        response: api.ForkMatchResponse = self.call("ForkMatch", request)
        return response

    def rule(self, match_id: str, ruling: Ruling) -> api.RuleResponse:
        request = api.RuleRequest(
            match_id=match_id, command_id=secrets.token_hex(16), ruling=ruling, address=self.transport.address
        )
        response: api.RuleResponse = self.call("Rule", request)
        return response

    def matches(self, *, game: str = "", labels: Mapping[str, object] | None = None) -> Iterator[api.MatchSummary]:
        request = api.ListMatchesRequest(game=game, labels=as_settings(labels))
        while True:
            page = self.call("ListMatches", request)
            yield from page.matches
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def read_log(self, match_id: str, *, look: bool = False) -> list[Entry]:
        responses = self.stream("ReadLog", api.ReadLogRequest(match_id=match_id, look=look))
        return [entry for response in responses for entry in response.entries]

    def import_log(self, entries: Sequence[Entry]) -> api.ImportLogResponse:
        backoff = Backoff(self.transport, self.patience)
        while True:
            requests = (api.ImportLogRequest(entries=batch) for batch in in_batches(entries))
            try:
                response: api.ImportLogResponse = self.transport.call("ImportLog", requests, self._token)
                return response
            except MatchError as error:
                backoff.wait_out(error)

    def audit(self, match_id: str) -> AuditReport:
        report: AuditReport = self.call("AuditMatch", api.AuditMatchRequest(match_id=match_id)).report
        return report

    def issue_token(self, organiser: str) -> str:
        return str(self.call("IssueToken", api.IssueTokenRequest(organiser=organiser)).token)

    def revoke_tokens(self, organiser: str) -> int:
        """Revoke an organiser's tokens, and return how many there were."""
        return int(self.call("RevokeTokens", api.RevokeTokensRequest(organiser=organiser)).revoked)

    def organisers(self) -> list[str]:
        return list(self.call("ListOrganisers", api.ListOrganisersRequest()).organisers)

    def playable(self, plan: api.MatchPlan) -> api.MatchPlan:
        """Check that the server plays the plan's version.

        A server of the first release would ignore the plan's version, and make a match of version 1.
        """
        if plan.rules_version > 1 and (newest := self.newest_rules_version(plan.game)) < plan.rules_version:
            raise bad_request(
                f"The server has no rules version {plan.rules_version} of {quoted(plan.game)}."
                f" Ask for version {newest}, or upgrade the server."
            )
        return plain_plan(plan)

    @property
    def transport(self) -> Transport:
        if self._transport is None:
            raise bad_request("This call needs a server: Client('HOST:PORT').")
        return self._transport

    def _transport_to(self, address: str) -> Transport:
        return self._open(address) if address and not self._transport else self.transport

    def _open(self, server: str | Transport) -> Transport:
        if not isinstance(server, Transport):
            # Here, so that work on a local store does not wait for gRPC to load.
            from matchctl.client.remote import Remote

            server = Remote(server)
        self._close_later(server.close)
        return server

    def _close_later(self, close: Callable[[], None]) -> None:
        with self._opening:
            self._opened.callback(close)

    def call(self, method: str, request: Any) -> Any:
        backoff = Backoff(self.transport, self.patience)
        while True:
            try:
                return self.transport.call(method, request, self._token)
            except MatchError as error:
                backoff.wait_out(error)

    def stream(self, method: str, request: Any) -> Iterator[Any]:
        """A streamed call, tried again while the server is busy.

        A server that is busy says so before the first response, so asking again repeats nothing.
        """
        backoff = Backoff(self.transport, self.patience)
        while True:
            try:
                yield from self.transport.stream(method, request, self._token)
                return
            except MatchError as error:
                if error.code != Reason.REASON_TOO_FAST:
                    raise
                backoff.wait_out(error)


def _check_version(made: api.MatchSummary, plan: api.MatchPlan) -> None:
    """Refuse a match that was made under other rules than those asked for.

    During an upgrade, one replica may list the games and an older one make the match.
    """
    if plan.rules_version > (version := made.rules_version or 1):
        raise bad_request(
            f"The server made match {made.id} with rules version {version}, not {plan.rules_version}."
            " Upgrade all its replicas, void that match, and make another."
        )
