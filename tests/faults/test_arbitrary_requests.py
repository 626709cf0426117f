"""Whatever is sent to an RPC, by whomever, gets a proper answer, and a refusal changes nothing."""

from collections import Counter
from contextlib import closing, suppress
from itertools import cycle

import grpc
import pytest
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass

from match_api.v1 import service_pb2 as api
from match_api.v1.audit_pb2 import Verdict
from match_api.v1.tournament_pb2 import SimulateTournamentRequest
from match_domain.tournament.audit import audit_tournament
from match_service.application.organising import MAX_SIMULATIONS
from match_service.grpc.server import SERVICE
from match_service.grpc.statuses import from_metadata
from match_service.store import Store
from matchctl.client.remote import Remote
from tests.faults import arbitrary
from tests.faults.requests import Subject, TournamentSubject, apart_from
from tests.support.cups import TOURNAMENTS, Desk
from tests.support.processes import bearer, matchctl

STAGES = ("live", "waiting", "finished", "live", "paused", "held")
CHANGE_THEIR_MATCH = ("Join", "Submit", "Play", "Resign", "Rule")
TOURNAMENT_STAGES = ("open", "running", "on paper", "closed")
CALLS_A_SUBJECT = 10
HANG_SECONDS = 60
# Nothing is wrong with the server or its store, so it must not say so.
SERVERS_OWN_FAULT = ("INTERNAL", "UNKNOWN", "DEADLINE_EXCEEDED", "UNAVAILABLE", "DATA_LOSS")


@pytest.mark.parametrize("store_kind", ["sqlite", "postgres"])
@pytest.mark.slow
def test_every_rpc_answers_anything_properly(own_server, rng, cases):
    server, channel, outcomes = own_server, own_server.channel(), Counter()
    revoked = matchctl("token", "former", env=server.local).out.strip()
    matchctl("token", "--revoke", "former", env=server.local)
    other_seat = Subject(server, rng, "live").tickets[1]
    with closing(Store(server.store)) as store:
        for _, stage in zip(cases(len(STAGES)), cycle(STAGES), strict=False):
            shared = Subject(server, rng, stage)
            for method in SERVICE.methods:
                subject = Subject(server, rng, stage) if method.name in CHANGE_THEIR_MATCH else shared
                seat = subject.tickets[subject.seat]
                strangers = ["", revoked, other_seat, seat.replace("seat", "seat9")[:-3], *subject.tickets.values()]
                calls = [(rng.choice([seat, server.token] * 8 + strangers), spoiled) for _ in range(CALLS_A_SUBJECT)]
                for credential, prepare in [*calls, (seat, unspoiled), (server.token, unspoiled)]:
                    sent, before = prepare(subject.valid(method, rng), rng), store.position()
                    accepted = call(channel, method, [*map(bounded(method), sent)], credential)
                    assert accepted or store.position() == before, f"A refused {method.name} wrote: {sent}"
                    outcomes[method.name, accepted] += 1
    assert [method.name for method in SERVICE.methods if not outcomes[method.name, False]] == []
    assert [name for name in CHANGE_THEIR_MATCH if not outcomes[name, True]] == []
    for match in server.organiser.matches():
        assert server.organiser.audit(match.id).verdict != Verdict.VERDICT_FAULTY, match.id


@pytest.mark.parametrize("store_kind", ["sqlite", "postgres"])
@pytest.mark.slow
def test_every_rpc_of_tournaments_answers_anything_properly(own_server, rng, cases):
    server, channel, outcomes = own_server, own_server.channel(), Counter()
    with closing(Store(server.store)) as store, closing(Remote(server.address)) as remote:
        desk = Desk(remote, server.token)
        stranger = desk.cup(1).links[1]
        for _, stage in zip(cases(len(TOURNAMENT_STAGES)), cycle(TOURNAMENT_STAGES), strict=False):
            subject = TournamentSubject(desk, rng, stage)
            cup = subject.cup
            for method in TOURNAMENTS.methods:
                for prepare in [spoiled] * CALLS_A_SUBJECT * (4 if method.name == "RecordEvent" else 1) + [unspoiled]:
                    link = cup.call("GetLinks", players=[1]).links[0].link
                    strangers = ["", stranger, link.replace("player1", "player9"), link[:-25]]
                    credential = rng.choice([link] * 4 + [server.token] * 12 + strangers)
                    sent, before = prepare(subject.valid(method, rng), rng), store.position()
                    accepted = call(channel, method, [*map(bounded(method), sent)], credential)
                    assert accepted or store.position() == before, f"A refused {method.name} wrote: {sent}"
                    outcomes[method.name, accepted] += 1
            logs = [store.matches.log(match.id) for match in cup.matches()]
            assert audit_tournament(cup.entries(), logs)[0].faults == []
    assert [method.name for method in TOURNAMENTS.methods if not outcomes[method.name, False]] == []
    assert [name for name in ("AddPlayers", "ReportResults", "RecordEvent") if not outcomes[name, True]] == []


def unspoiled(messages, _):
    return [message.SerializeToString() for message in messages]


def spoiled(messages, rng):
    rng = apart_from(rng)
    sent, at = unspoiled(messages, rng), rng.randrange(len(messages))
    match rng.choice(("mutated",) * 6 + ("random", "random", "damaged", "bytes")):
        case "mutated":
            sent[at] = arbitrary.mutated(messages[at], rng).SerializeToString()
        case "random":
            sent[at] = arbitrary.message(type(messages[at]), rng).SerializeToString()
        case "damaged":
            sent[at] = arbitrary.damaged(sent[at], rng)
        case "bytes":
            sent[at] = rng.randbytes(rng.randrange(40))
    return sent


def bounded(method):
    """To simulate thousands of matches is a proper request, and takes too long."""

    def bound(sent):
        with suppress(DecodeError):
            if method.name == "SimulateMatches":
                request = api.SimulateMatchesRequest.FromString(sent)
                if 1 < request.count <= MAX_SIMULATIONS:
                    return sent + api.SimulateMatchesRequest(count=1).SerializeToString()
            if method.name == "SimulateTournament" and SimulateTournamentRequest.FromString(sent).players > 2:
                return sent + SimulateTournamentRequest(players=2).SerializeToString()
        return sent

    return bound


def call(channel, method, sent, credential):
    """Whether the server accepted it."""
    shape = "_".join("stream" if streams else "unary" for streams in (method.client_streaming, method.server_streaming))
    rpc = getattr(channel, shape)(
        f"/{method.containing_service.full_name}/{method.name}",
        response_deserializer=GetMessageClass(method.output_type).FromString,
    )
    try:
        reply = rpc(
            iter(sent) if method.client_streaming else sent[0], metadata=bearer(credential), timeout=HANG_SECONDS
        )
        return not method.server_streaming or read_stream(method, reply)
    except grpc.RpcError as error:
        refusal = error
    told = f"{method.name} answered {refusal.code().name}, {refusal.details()}, to {str(sent)[:2000]}"
    assert refusal.code().name not in SERVERS_OWN_FAULT, told
    assert from_metadata(refusal.trailing_metadata()), told
    return False


def read_stream(method, responses):
    """A stream of news stays open while its match goes on, so it is read only as far as the answer."""
    try:
        for response in responses:
            if method.name == "Play" and response.HasField("answer"):
                return bool(response.answer.entry)
            if method.name == "Watch" and response.news.latest:
                break
            if method.name == "WatchTournament" and response.latest:
                break
        return method.name != "Play"
    finally:
        responses.cancel()
