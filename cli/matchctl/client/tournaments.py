"""The calls that come before there is a tournament to name: opening, simulating and listing."""

import re
import secrets
from collections.abc import Iterator

from match_api.v1 import tournament_pb2 as api
from match_api.v1.tournament_log_pb2 import TournamentFormat
from match_domain.engine.errors import bad_request, quoted
from match_domain.engine.text import either
from matchctl.client.service_client import ServiceClient

FORMATS = {
    "swiss": TournamentFormat.TOURNAMENT_FORMAT_SWISS,
    "round-robin": TournamentFormat.TOURNAMENT_FORMAT_ROUND_ROBIN,
    "knockout": TournamentFormat.TOURNAMENT_FORMAT_KNOCKOUT,
}


def format_named(name: str) -> TournamentFormat.ValueType:
    found = FORMATS.get(re.sub(r"[ _]", "-", name.strip().lower()))
    if found is None:
        raise bad_request(f"A tournament's format is {either(FORMATS)}, not {quoted(name)}.")
    return found


def create_tournament(service: ServiceClient, plan: api.TournamentPlan, command_id: str = "") -> api.TournamentSummary:
    request = api.CreateTournamentRequest(plan=plan, command_id=command_id or secrets.token_hex(16))
    request.plan.match.CopyFrom(service.playable(plan.match))
    created: api.TournamentSummary = service.call("CreateTournament", request).tournament
    return created


def simulate_tournament(
    service: ServiceClient, plan: api.TournamentPlan, players: int, seed: int
) -> Iterator[api.TournamentSummary]:
    """The tournament after each round. The last one is closed."""
    request = api.SimulateTournamentRequest(plan=plan, players=players, seed=seed)
    request.plan.match.CopyFrom(service.playable(plan.match))
    return (response.tournament for response in service.stream("SimulateTournament", request))


def list_tournaments(service: ServiceClient) -> Iterator[api.TournamentSummary]:
    request = api.ListTournamentsRequest()
    while True:
        page = service.call("ListTournaments", request)
        yield from page.tournaments
        if not page.next_page_token:
            return
        request.page_token = page.next_page_token
