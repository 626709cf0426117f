"""Every call against every role."""

import os

import grpc
import pytest

from match_api.v1 import service_pb2 as api
from match_api.v1.log_pb2 import Join, Note, Reseat, Ruling
from match_domain.engine.errors import MatchError
from match_domain.games import find_game
from match_service.grpc.server import SERVICE
from tests.support.cups import TOURNAMENTS
from tests.support.matches import played
from tests.support.processes import bearer
from tests.support.wire import Table

ROLES = ("none", "spectator", "other match's seat", "own seat", "revoked ticket", "revoked token", "link", "organiser")
# Without a token, "none" names a private match and "spectator" an open one.
ANYONE = set(ROLES) - {"revoked token"}
VIEWERS = {"spectator", "own seat", "organiser"}
ALLOWED = {
    "ListGames": ANYONE,
    "GetServerKey": ANYONE,
    "GetView": VIEWERS,
    "Watch": VIEWERS,
    **dict.fromkeys(("Join", "Submit", "Resign", "Play"), frozenset({"own seat"})),
    **dict.fromkeys(("ReadLog", "AuditMatch"), frozenset({"own seat", "organiser"})),
    **dict.fromkeys(
        ("CreateMatch", "ForkMatch", "SimulateMatches", "Rule", "ListMatches", "ImportLog"), frozenset({"organiser"})
    ),
    **dict.fromkeys(("IssueToken", "RevokeTokens", "ListOrganisers"), frozenset({"organiser"})),
}
REFUSALS = {grpc.StatusCode.UNAUTHENTICATED, grpc.StatusCode.PERMISSION_DENIED}


def issue(server, name):
    return server.stub().IssueToken(api.IssueTokenRequest(organiser=name), metadata=bearer(server.token)).token


def prepare(server, method, private):
    """A match whose seat 1 has a new ticket, its old one, and a request that would succeed."""
    table = Table(server, join=False, private=private)
    old = table.tickets[1]
    table.tickets[1] = server.organiser.rule(table.id, Ruling(reason="lost", reseat=Reseat(seat=1))).tickets[0]
    if method != "Join":
        table.join(1), table.join(2), table.advance(2)
    if method in ("ReadLog", "ForkMatch"):
        table.resign(2)
    plan, at = api.MatchPlan(game="4789"), {"match_id": table.id}
    requests = {
        "ListGames": api.ListGamesRequest,
        "GetServerKey": api.GetServerKeyRequest,
        "CreateMatch": lambda: api.CreateMatchRequest(plan=plan),
        "ForkMatch": lambda: api.ForkMatchRequest(at=1, **at),
        "SimulateMatches": lambda: api.SimulateMatchesRequest(plan=plan, count=1),
        "Rule": lambda: api.RuleRequest(ruling=Ruling(reason="seen", note=Note()), **at),
        "ListMatches": api.ListMatchesRequest,
        "Join": lambda: api.JoinRequest(join=Join(entropy=os.urandom(16)), **at),
        "GetView": lambda: api.GetViewRequest(**at),
        "Submit": lambda: api.SubmitRequest(action=table.request(1).action, **at),
        "Resign": lambda: api.ResignRequest(**at),
        "Watch": lambda: api.WatchRequest(stop_at_latest=True, **at),
        "Play": lambda: iter([api.PlayRequest(start=api.WatchRequest(stop_at_latest=True, **at))]),
        "ReadLog": lambda: api.ReadLogRequest(**at),
        "ImportLog": lambda: iter([api.ImportLogRequest(entries=played("royal-four-ces"))]),
        "AuditMatch": lambda: api.AuditMatchRequest(**at),
        "IssueToken": lambda: api.IssueTokenRequest(organiser="deputy"),
        "RevokeTokens": lambda: issue(server, table.id) and api.RevokeTokensRequest(organiser=table.id),
        "ListOrganisers": api.ListOrganisersRequest,
    }
    return table, old, requests[method]()


@pytest.mark.parametrize("method", list(SERVICE.methods), ids=lambda method: method.name)
def test_a_call_is_open_to_its_roles_and_changes_nothing_for_the_rest(server, desk, method):
    revoked = issue(server, "former")
    server.stub().RevokeTokens(api.RevokeTokensRequest(organiser="former"), metadata=bearer(server.token))
    stranger, admitted = Table(server, join=False).tickets[1], set()
    link = desk.cup(1).links[1]
    for role in ROLES:
        table, old, request = prepare(server, method.name, private=role != "spectator")
        credential = {
            "other match's seat": stranger,
            "own seat": table.tickets[1],
            "revoked ticket": old,
            "revoked token": revoked,
            "link": link,
            "organiser": server.token,
        }.get(role)
        before = next(server.organiser.matches())
        try:
            response = getattr(table.stub, method.name)(request, metadata=bearer(credential), timeout=30)
            assert list(response) if method.server_streaming else response is not None
            admitted.add(role)
        except grpc.RpcError as error:
            assert error.code() in REFUSALS, (role, error.details())  # noqa: PT017
            assert next(server.organiser.matches()) == before
    assert admitted == ALLOWED[method.name]


AT_A_TOURNAMENT = (
    *("none", "spectator", "seat", "other tournament's link", "own link", "replaced link", "revoked token"),
    "organiser",
)
ALLOWED_AT_A_TOURNAMENT = {
    **dict.fromkeys(("ListTournaments", "SignUp"), frozenset(AT_A_TOURNAMENT) - {"revoked token"}),
    **dict.fromkeys(
        ("GetTournament", "GetStandings", "ExplainRank", "WatchTournament"),
        frozenset({"spectator", "own link", "organiser"}),
    ),
    **dict.fromkeys(("RegisterDeck", "ReportResults", "RecordEvent"), frozenset({"own link", "organiser"})),
    "GetPlace": {"own link", "other tournament's link"},
}


def prepare_tournament(desk, method, private):
    """A tournament whose player 1 has a new link, the old one, and the fields of a request that would succeed."""
    cup = desk.cup(2, "friends", {"private": private}, paper=True)
    old, cup.links[1] = cup.links[1], cup.call("ReplaceLink", player=1).link.link
    cup.pair() if method == "ReportResults" else cup.record(sign_up_set={"open": True})
    fields = {
        "tournament": cup.id,
        "plan": {"name": "Cup", "match": {"game": "royal-four-ces"}},
        "players": {"SimulateTournament": 2, "AddPlayers": [{"name": "Wren"}]}.get(method),
        "code": cup.call("GetLinks").sign_up_code,
        "name": "Wren",
        "player": 1,
        "deck": find_game("friends").materials.house().decks[0],
        "slips": [{"table": 1, "winner": 1}],
        "event": {"player_dropped": {"player": 1}},
        "organiser": "judge",
        "stop_at_latest": True,
    }
    known = TOURNAMENTS.methods_by_name[method].input_type.fields_by_name
    return cup, old, {name: value for name, value in fields.items() if name in known}


@pytest.mark.parametrize("store_kind", ["sqlite"])
@pytest.mark.parametrize("method", list(TOURNAMENTS.methods), ids=lambda method: method.name)
def test_a_tournaments_call_is_open_to_its_roles_and_changes_nothing_for_the_rest(server, desk, method):
    revoked = issue(server, "former")
    server.stub().RevokeTokens(api.RevokeTokensRequest(organiser="former"), metadata=bearer(server.token))
    strangers = {"seat": Table(server, join=False).tickets[1], "other tournament's link": desk.cup(1).links[1]}
    admitted = set()
    for role in AT_A_TOURNAMENT:
        cup, old, fields = prepare_tournament(desk, method.name, private=role != "spectator")
        own = {"own link": cup.links[1], "replaced link": old, "revoked token": revoked, "organiser": server.token}
        before = cup.entries()
        try:
            response = desk.call(method.name, (strangers | own).get(role, ""), **fields)
            assert list(response) if method.server_streaming else response is not None
            admitted.add(role)
        except MatchError as error:
            assert error.reason in ("BAD_CREDENTIAL", "NOT_ALLOWED"), (role, error.message)  # noqa: PT017
            assert cup.entries() == before
    assert admitted == ALLOWED_AT_A_TOURNAMENT.get(method.name, {"organiser"})
