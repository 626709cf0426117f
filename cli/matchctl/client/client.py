"""The public interface for players, bots, spectators and organisers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Self

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1 import service_pb2 as api
from match_api.v1.audit_pb2 import AuditReport
from match_api.v1.games_pb2 import Materials
from match_api.v1.log_pb2 import Entry, Ruling, Update
from match_api.v1.tournament_pb2 import TournamentPlan, TournamentSummary
from match_service.auth.tickets import Ticket
from matchctl.client.arguments import as_match_plan
from matchctl.client.seat import Seat
from matchctl.client.seat_client import SeatOptions
from matchctl.client.service_client import ServiceClient
from matchctl.client.tournament import Tournament
from matchctl.client.tournaments import create_tournament, format_named, list_tournaments


class Client:
    """A connection to a server. A refused call raises MatchError.

    `server` is HOST:PORT; a client that only joins can leave it to the ticket. `token` is an organiser's token
    or a ticket. Once the server has answered, an outage of up to `patience` seconds is waited out.
    """

    def __init__(self, server: str = "", token: str = "", *, patience: float = 60) -> None:
        self._patience = patience
        self._client = ServiceClient(server, token, patience=patience)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Disconnect. Any thread may do this. Calls that are under way, and later ones, raise MatchError."""
        self._client.close()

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
        options = SeatOptions(self._patience, sign, receipts, on_update)
        return Seat(self._client.join(Ticket.parse(ticket), lambda _: deck, options))

    def watch(self, match_id: str, *, follow: bool = True) -> Iterator[Update]:
        """Each checked update from the first: the public ones, or a seat's if `token` is its ticket."""
        return self._client.watch(match_id, follow=follow)

    def games(self, *, rules_version: int = 1) -> list[api.GameInfo]:
        """The games that have this version of their rules. Each also gives its `newest_rules_version`."""
        return self._client.games(rules_version)

    def server_key(self) -> bytes:
        return self._client.server_keys()[0]

    def view(self, match_id: str) -> api.GetViewResponse:
        return self._client.view(match_id)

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
        rules_version: int = 1,
    ) -> api.CreateMatchResponse:
        """Open a match. The response has its summary and one ticket a seat."""
        plan = as_match_plan(game, players, seats, options, labels, materials, private, clock, hold, rules_version)
        return self._client.create_match(plan, command_id)

    def fork(self, match_id: str, at: int, *, same_dice: bool = False, playout: str = "") -> api.ForkMatchResponse:
        """Open a new match after entry `at` of a released one. `playout` names a bot to finish it."""
        return self._client.fork(match_id, at, same_dice=same_dice, playout=playout)

    def rule(self, match_id: str, ruling: Ruling) -> api.RuleResponse:
        """Record a ruling, such as `Ruling(reason="Fire alarm", pause=Pause())`."""
        return self._client.rule(match_id, ruling)

    def matches(self, *, game: str = "", labels: Mapping[str, object] | None = None) -> Iterator[api.MatchSummary]:
        """The matches of a game or with some labels, newest first."""
        return self._client.matches(game=game, labels=labels)

    def read_log(self, match_id: str, *, look: bool = False) -> list[Entry]:
        """A whole log. With `look`, an organiser may read it before its release, and the log records that."""
        return self._client.read_log(match_id, look=look)

    def import_log(self, entries: Sequence[Entry]) -> api.ImportLogResponse:
        return self._client.import_log(entries)

    def audit(self, match_id: str) -> AuditReport:
        """The server's own audit. To trust the server less, export the log and audit the file."""
        return self._client.audit(match_id)

    def create_tournament(
        self,
        name: str,
        game: str,
        *,
        format: str = "swiss",
        rounds: int = 0,
        cut: int = 0,
        best_of: int = 1,
        points: str = "",
        tie_breaks: Sequence[str] = (),
        round_minutes: int = 0,
        paper: bool = False,
        seats: int = 0,
        options: Mapping[str, object] | None = None,
        labels: Mapping[str, object] | None = None,
        materials: Materials | None = None,
        private: bool = False,
        clock: int = 0,
        hold: bool = False,
        command_id: str = "",
        rules_version: int = 1,
    ) -> Tournament:
        """Open a tournament. `format` is "swiss", "round-robin" or "knockout". The rest is as in TournamentPlan."""
        match = as_match_plan(game, (), seats, options, labels, materials, private, clock, hold, rules_version)
        plan = TournamentPlan(
            name=name,
            match=match,
            format=format_named(format),
            rounds=rounds,
            cut=cut,
            best_of=best_of,
            points=points,
            tie_breaks=tie_breaks,
            round_minutes=round_minutes,
            paper=paper,
        )
        return self.tournament(create_tournament(self._client, plan, command_id).id)

    def tournament(self, name: str) -> Tournament:
        """A tournament by its id, or for an organiser by its name. With a player's link, it acts as that player."""
        return Tournament(self._client, name)

    def tournaments(self) -> Iterator[TournamentSummary]:
        """The tournaments, newest first."""
        return list_tournaments(self._client)
