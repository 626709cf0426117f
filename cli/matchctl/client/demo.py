"""Gives the demo its parts: a server of its own, bots that play over gRPC, a log to alter, and a tournament."""

import secrets
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, closing, contextmanager
from pathlib import Path

from match_api.v1.audit_pb2 import AuditReport
from match_api.v1.log_pb2 import Entry
from match_api.v1.service_pb2 import IssueTokenRequest, MatchPlan, RevokeTokensRequest
from match_api.v1.tournament_pb2 import GetStandingsResponse, TournamentPlan
from match_domain.log.audit import audit
from match_domain.log.evidence import Evidence
from match_domain.tournament.audit import TournamentReport, audit_tournament
from match_service.grpc.server import serving
from matchctl.client.client import Client
from matchctl.client.local import Local
from matchctl.client.service_client import ServiceClient
from matchctl.client.source import MatchSource
from matchctl.client.tournament import Tournament
from matchctl.client.tournaments import simulate_tournament
from matchctl.files.log_file import log_text, read_log_file


@contextmanager
def own_server(source: MatchSource) -> Iterator[tuple[str, str, str]]:
    """A real gRPC server on a thread of this process: its address, a token that ends with it, and its store's place."""
    with closing(Local(source.application())) as local:
        running = AsyncExitStack()
        address = local.run(running.enter_async_context(serving(local.application, "127.0.0.1:0")))
        organiser = f"demo on {address}"
        try:
            token = local.call("IssueToken", IssueTokenRequest(organiser=organiser), "").token
            yield address, token, local.application.store.location
        finally:
            local.run(running.aclose())
            local.call("RevokeTokens", RevokeTokensRequest(organiser=organiser), "")


def play_by_bots(tickets: Iterable[str]) -> None:
    """Have bots play a match to its end. Each seat is a client of its own, as a player's program would be."""
    with ThreadPoolExecutor() as pool:
        list(pool.map(_play, tickets))


def _play(ticket: str) -> None:
    with Client(patience=5) as client:
        client.join(ticket).play("greedy")


def small_tournament(address: str, token: str, match: MatchPlan) -> tuple[GetStandingsResponse, TournamentReport]:
    """Have four bots play two Swiss rounds, and audit the tournament with its matches."""
    with ServiceClient(address, token) as service:
        plan = TournamentPlan(name="Demo Cup", match=match, rounds=2)
        *_, closed = simulate_tournament(service, plan, 4, secrets.randbelow(10**9))
        tournament = Tournament(service, closed.id)
        logs = [service.read_log(one.id) for one in service.matches(labels={"tournament-id": closed.id})]
        report, _ = audit_tournament(list(tournament.entries()), logs, Evidence(own_keys=service.server_keys()))
        return tournament.standings(), report


def audit_as_file(entries: list[Entry], key: bytes) -> AuditReport:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "match.jsonl")
        path.write_text(log_text(entries), encoding="utf-8")
        return audit(read_log_file(path).whole(), server_key=key)


def alter_a_draw(entries: list[Entry], *, after: int) -> tuple[int, str]:
    """Change one draw in place, after an entry if there is one. Returns its entry's number and its purpose."""
    entry = next(entry for entry in entries[after:] + entries if entry.draws and entry.draws[-1].bound > 1)
    draw = entry.draws[-1]
    draw.value = (draw.value + 1) % draw.bound
    return entry.number, draw.purpose
