"""The use cases by name. Each call is checked for its role and rate here, whatever the transport."""

from collections.abc import Callable, Mapping
from enum import Flag, auto
from typing import Any

from google.protobuf.descriptor import ServiceDescriptor

from match_api.v1 import service_pb2
from match_domain.engine.errors import MatchError, Reason
from match_service.application.archive import Archive
from match_service.application.heavy_work import HeavyWork
from match_service.application.judging import Judging
from match_service.application.organisers import Organisers
from match_service.application.organising import Organising
from match_service.application.playing import Playing
from match_service.auth.caller import Caller
from match_service.auth.credentials import Credentials
from match_service.auth.keyring import Keyring
from match_service.auth.limits import DEFAULT_LIMITS, Limiter, Limits
from match_service.runtime.heartbeat import Heartbeat
from match_service.runtime.live_matches import LiveMatches
from match_service.runtime.timekeeper import Timekeeper
from match_service.runtime.writer import Writer
from match_service.store import Store


class Role(Flag):
    SPECTATOR = auto()
    SEAT = auto()
    ORGANISER = auto()


# Who may make a call, and its use case.
Route = tuple[Role, Callable[[Caller, Any], Any]]

ANYONE = Role.SPECTATOR | Role.SEAT | Role.ORGANISER
_NEEDS = {
    Role.SEAT: "a seat's ticket",
    Role.ORGANISER: "an organiser's token",
    Role.SEAT | Role.ORGANISER: "a seat's ticket or an organiser's token",
}


class Application:
    """Every use case, wired to one store.

    A server and the command line's local mode both call this, with the same messages.
    """

    def __init__(self, store: Store, keyring: Keyring, limits: Limits = DEFAULT_LIMITS) -> None:
        self.store = store
        self.limiter = Limiter(limits)
        self.writer = writer = Writer(store)
        heartbeat = Heartbeat(store)
        self.matches = matches = LiveMatches(store, writer, keyring, heartbeat, limits.matches)
        self.credentials = Credentials(store.tokens)
        self.heavy_work = heavy = HeavyWork(limits, self.credentials)
        self.organising = organising = Organising(store, writer, keyring, heavy)
        self.timekeeper = Timekeeper(store, matches, heartbeat)
        judging = Judging(store, matches, organising)
        self.playing = playing = Playing(store, matches, self.limiter, heavy)
        self.archive = archive = Archive(store, writer, matches, heavy)
        organisers = Organisers(self.credentials)
        # The public API, which every transport serves. A method's name is unique across all services.
        self.services = [service_pb2.DESCRIPTOR.services_by_name["MatchService"]]
        # What only the pages call. It is served on the web alone, and is no part of the API.
        self.page_services: list[ServiceDescriptor] = []
        # Where browsers reach the pages, with no slash at its end. Empty unless this process serves them.
        self.web_url = ""
        self._routes: dict[str, Route] = {
            "ListGames": (ANYONE, organising.list_games),
            "GetServerKey": (ANYONE, organising.get_server_key),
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

    def call(self, method: str, caller: Caller, request: Any) -> Any:
        """Run a use case for a caller whose rate and role allow it.

        It gives a coroutine, or for a streamed response an async generator. A streamed request is an async iterator.
        """
        self.limiter.charge(caller)
        allowed, handler = self._routes[method]
        role = Role.ORGANISER if caller.organiser else Role.SEAT if caller.ticket else Role.SPECTATOR
        if role not in allowed:
            reason = Reason.REASON_BAD_CREDENTIAL if role is Role.SPECTATOR else Reason.REASON_NOT_ALLOWED
            raise MatchError(reason, f"{method} needs {_NEEDS[allowed]}.")
        return handler(caller, request)

    async def close(self) -> None:
        self.heavy_work.close()
        await self.credentials.close()
        await self.matches.close()
        await self.writer.close()
        self.store.close()
