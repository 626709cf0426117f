"""The use cases by name. Each call is checked for its role and rate here, whatever the transport."""

from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack
from enum import Flag, auto
from typing import Any

from google.protobuf.descriptor import ServiceDescriptor

from match_api.v1 import service_pb2, tournament_pb2
from match_domain.engine.errors import MatchError, Reason
from match_service.application.archive import Archive
from match_service.application.heavy_work import HeavyWork
from match_service.application.judging import Judging
from match_service.application.organisers import Organisers
from match_service.application.organising import Organising
from match_service.application.playing import Playing
from match_service.application.tournaments.use_cases import Tournaments
from match_service.auth.caller import Caller
from match_service.auth.credentials import Credentials
from match_service.auth.keyring import Keyring
from match_service.auth.limits import DEFAULT_LIMITS, Limiter, Limits
from match_service.runtime.heartbeat import Heartbeat
from match_service.runtime.live_matches import LiveMatches
from match_service.runtime.timekeeper import Timekeeper
from match_service.runtime.tournaments.parts import TournamentRuntime
from match_service.runtime.writer import Writer
from match_service.store import Store


class Role(Flag):
    SPECTATOR = auto()
    SEAT = auto()
    # The bearer of a tournament's link.
    PLAYER = auto()
    ORGANISER = auto()


# Who may make a call, and its use case.
Route = tuple[Role, Callable[[Caller, Any], Any]]

# Where spectators may call, a ticket or link that the call has no use for counts as no credential.
ANYONE = Role.SPECTATOR | Role.SEAT | Role.ORGANISER
ANYONE_AT_A_TOURNAMENT = Role.SPECTATOR | Role.PLAYER | Role.ORGANISER
_PUBLIC = Role.SPECTATOR | Role.ORGANISER
_NEEDS = {
    Role.SEAT: "a seat's ticket",
    Role.ORGANISER: "an organiser's token",
    Role.SEAT | Role.ORGANISER: "a seat's ticket or an organiser's token",
    Role.PLAYER: "a player's link",
    Role.PLAYER | Role.ORGANISER: "a player's link or an organiser's token",
}


class Application:
    """Every use case, wired to one store.

    A server and the command line's local mode both call this, with the same messages.
    """

    def __init__(self, store: Store, keyring: Keyring, limits: Limits = DEFAULT_LIMITS) -> None:
        self.store = store
        self.keyring = keyring
        # What the pages' calls have started. It is closed first, while the store can still be written.
        self.page_work = AsyncExitStack()
        self.limiter = Limiter(limits)
        self.writer = writer = Writer(store)
        heartbeat = Heartbeat(store)
        self.matches = matches = LiveMatches(store, writer, keyring, heartbeat, limits.matches)
        self.credentials = Credentials(store.tokens)
        self.heavy_work = heavy = HeavyWork(limits, self.credentials)
        self.organising = organising = Organising(store, writer, keyring, heavy)
        runtime = TournamentRuntime(store, writer, keyring, matches, limits.tournaments)
        self.tournaments = tournaments = Tournaments(
            runtime, heavy, self.limiter, organising.ticket_address, lambda: self.web_url
        )
        self.timekeeper = Timekeeper(store, matches, heartbeat, runtime.clocks)
        judging = Judging(store, matches, organising, tournaments.match_checks)
        self.playing = playing = Playing(store, matches, self.limiter, heavy, tournaments.match_checks)
        self.archive = archive = Archive(store, writer, matches, heavy, tournaments.match_checks)
        organisers = Organisers(self.credentials)
        # The public API, which every transport serves. A method's name is unique across all services.
        self.services = [
            service_pb2.DESCRIPTOR.services_by_name["MatchService"],
            tournament_pb2.DESCRIPTOR.services_by_name["TournamentService"],
        ]
        # What only the pages call. It is served on the web alone, and is no part of the API.
        self.page_services: list[ServiceDescriptor] = []
        # Where browsers reach the pages, with no slash at its end. Empty unless this process serves them.
        self.web_url = ""
        self._routes: dict[str, Route] = {
            "ListGames": (_PUBLIC, organising.list_games),
            "GetServerKey": (_PUBLIC, organising.get_server_key),
            "CreateMatch": (Role.ORGANISER, organising.create_match),
            "ForkMatch": (Role.ORGANISER, organising.fork_match),
            "SimulateMatches": (Role.ORGANISER, organising.simulate_matches),
            "Rule": (Role.ORGANISER, judging.rule),
            "ListMatches": (Role.ORGANISER, organising.list_matches),
            "Join": (Role.SEAT, playing.join),
            "GetView": (ANYONE, playing.get_view),
            "Submit": (Role.SEAT, playing.submit),
            "Resign": (Role.SEAT, playing.resign),
            "Watch": (ANYONE, playing.watch),
            "Play": (Role.SEAT, playing.play),
            "ReadLog": (Role.SEAT | Role.ORGANISER, archive.read_log),
            "ImportLog": (Role.ORGANISER, archive.import_log),
            "AuditMatch": (Role.SEAT | Role.ORGANISER, archive.audit_match),
            "IssueToken": (Role.ORGANISER, organisers.issue_token),
            "RevokeTokens": (Role.ORGANISER, organisers.revoke_tokens),
            "ListOrganisers": (Role.ORGANISER, organisers.list_organisers),
            "CreateTournament": (Role.ORGANISER, tournaments.opening.create_tournament),
            "SimulateTournament": (Role.ORGANISER, tournaments.simulating.simulate_tournament),
            "ListTournaments": (_PUBLIC, tournaments.opening.list_tournaments),
            "AddPlayers": (Role.ORGANISER, tournaments.entering.add_players),
            "SignUp": (_PUBLIC, tournaments.entering.sign_up),
            "GetLinks": (Role.ORGANISER, tournaments.links.get_links),
            "ReplaceLink": (Role.ORGANISER, tournaments.links.replace_link),
            "RegisterDeck": (Role.PLAYER | Role.ORGANISER, tournaments.entering.register_deck),
            "PairRound": (Role.ORGANISER, tournaments.running.pair_round),
            "ReportResults": (Role.PLAYER | Role.ORGANISER, tournaments.running.report_results),
            "RecordEvent": (Role.PLAYER | Role.ORGANISER, tournaments.running.record_event),
            "GetTournament": (ANYONE_AT_A_TOURNAMENT, tournaments.reading.get_tournament),
            "GetStandings": (ANYONE_AT_A_TOURNAMENT, tournaments.reading.get_standings),
            "ExplainRank": (ANYONE_AT_A_TOURNAMENT, tournaments.reading.explain_rank),
            "ListJudgeActs": (Role.ORGANISER, tournaments.judge_acts.list_judge_acts),
            "GetPlace": (Role.PLAYER, tournaments.places.get_place),
            "WatchTournament": (ANYONE_AT_A_TOURNAMENT, tournaments.places.watch_tournament),
        }

    @property
    def methods(self) -> list[str]:
        return list(self._routes)

    def add_page_calls(self, service: ServiceDescriptor, routes: Mapping[str, Route]) -> None:
        """Add some or all of the methods of a service for the pages, before serving begins."""
        if wrong := [name for name in routes if name in self._routes or name not in service.methods_by_name]:
            raise ValueError(f"Taken, or not in {service.name}: {', '.join(wrong)}")
        self._routes |= routes
        if service not in self.page_services:
            self.page_services.append(service)

    def counted_as(self, method: str, caller: Caller, origin: str = "") -> Caller:
        """The caller, less any credential that the call would not check. Those cost nothing to make up."""
        allowed = self._routes[method][0]
        return Caller(account=origin) if Role.SPECTATOR in allowed and _role_of(caller) not in allowed else caller

    def call(self, method: str, caller: Caller, request: Any) -> Any:
        """Run a use case for a caller whose rate and role allow it.

        It gives a coroutine, or for a streamed response an async generator. A streamed request is an async iterator.
        """
        caller = self.counted_as(method, caller, caller.account)
        self.limiter.charge(caller)
        allowed, handler = self._routes[method]
        if (role := _role_of(caller)) not in allowed:
            reason = Reason.REASON_BAD_CREDENTIAL if role is Role.SPECTATOR else Reason.REASON_NOT_ALLOWED
            raise MatchError(reason, f"{method} needs {_NEEDS[allowed]}.")
        return handler(caller, request)

    async def close(self) -> None:
        await self.page_work.aclose()
        self.heavy_work.close()
        await self.tournaments.runtime.tournaments.close()
        await self.credentials.close()
        await self.matches.close()
        await self.writer.close()
        self.store.close()


def _role_of(caller: Caller) -> Role:
    if caller.organiser:
        return Role.ORGANISER
    return Role.SEAT if caller.ticket else Role.PLAYER if caller.link else Role.SPECTATOR
