"""Heavy calls wait their turn, and hold up neither moves nor other callers. Work is counted, and never timed."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import grpc
import pytest

from match_api.cards.v1.deck_pb2 import Copies, Deck
from match_api.v1 import service_pb2 as api
from match_api.v1.log_pb2 import Join, Note, Rewind, Ruling
from match_domain.engine import decks
from match_domain.log.chain import Sealed
from match_domain.log.signed_match import SignedMatch
from match_service.application import archive
from match_service.application.remote_calls import RemoteCalls
from match_service.auth.tickets import Ticket
from match_service.store.matches import MatchRepository
from matchctl.client.service_client import ServiceClient
from tests.support.matches import plan_for, played
from tests.support.processes import bearer, matchctl
from tests.support.threaded_server import wait_until
from tests.support.wire import Table, refused


@pytest.fixture
def store_kind():
    return "sqlite"


@pytest.fixture
def held_audits(monkeypatch):
    """While this block runs, an audit of one of these tables does not end. Gives the matches of the audits begun."""

    @contextmanager
    def hold(*tables):
        real, begun, release = archive.audit, [], threading.Event()

        def audit(entries, **options):
            begun.append(match_id := entries[0].cause.opening.match_id)
            if match_id in [table.id for table in tables]:
                release.wait(60)
            return real(entries, **options)

        monkeypatch.setattr(archive, "audit", audit)
        try:
            yield begun
        finally:
            release.set()

    return hold


def audits(table, count, credential=None):
    request, metadata = api.AuditMatchRequest(match_id=table.id), bearer(credential or table.tickets[1])
    return [table.stub.AuditMatch.future(request, metadata=metadata, timeout=60) for _ in range(count)]


def waiting(server, count):
    wait_until(lambda: len(server.application.heavy_work) == count)


def test_a_flood_of_audits_holds_up_no_move_and_no_other_callers_audit(threaded_server, held_audits):
    server = threaded_server()
    flooded, other = Table(server), Table(server)
    with held_audits(flooded) as begun:
        flood = audits(flooded, 100)
        wait_until(lambda: begun)
        assert other.advance(3).view().match.entries == 6
        assert audits(other, 1)[0].result().report.entries == 6
        assert begun == [flooded.id, other.id]
    assert {call.result().report.entries for call in flood} == {3}


def test_callers_take_turns_when_every_thread_is_busy(threaded_server, held_audits):
    server = threaded_server()
    first, second, late = Table(server), Table(server), Table(server)
    with held_audits(first, second) as begun:
        calls = audits(first, 20) + audits(second, 20)
        waiting(server, 40)
        calls += audits(late, 1)
        waiting(server, 41)
    assert all(call.result() for call in calls)
    # In order of arrival it would be last, at 40. Its turn is third, but the other thread runs on while it reads.
    assert 2 <= begun.index(late.id) < 20


def test_cancelling_a_call_frees_no_thread_before_its_work_ends(threaded_server, held_audits):
    server = threaded_server()
    flooded, other = Table(server), Table(server)
    with held_audits(flooded) as begun:
        for _ in range(3):
            (call,) = audits(flooded, 1)
            waiting(server, 1)
            wait_until(lambda: begun)
            call.cancel()
            waiting(server, 0)
        assert audits(other, 1)[0].result()
        assert begun == [flooded.id, other.id]


def test_past_the_bounds_a_call_is_refused_but_never_a_callers_only_one(threaded_server, held_audits):
    server = threaded_server(heavy_each=3, heavy=4)
    first, second, third = Table(server), Table(server), Table(server)
    # The server has no use for the fingerprint, so another one must not make another caller.
    respelled = str(replace(Ticket.parse(first.tickets[1]), fingerprint="0" * 32))
    with held_audits(first, second, third):
        calls = audits(first, 3)
        waiting(server, 3)
        with refused("RESOURCE_EXHAUSTED", "TOO_FAST") as caught:
            audits(first, 1, respelled)[0].result()
        assert "A caller may have 3 " in caught.value.details()
        calls += audits(second, 1)
        waiting(server, 4)
        with refused("RESOURCE_EXHAUSTED", "TOO_FAST") as caught:
            audits(second, 1)[0].result()
        assert "limit of 4 " in caught.value.details()
        calls += audits(third, 1)
        waiting(server, 5)
    assert all(call.result() for call in calls)


HEAVY_CALLS = {
    "audit": lambda client, ended: client.audit(ended).entries,
    "read": lambda client, ended: client.read_log(ended),
    "import": lambda client, ended: client.import_log(played("royal-four-ces")).added,
    "fork": lambda client, ended: client.fork(ended, 2).tickets,
    "create": lambda client, ended: client.create_match(plan_for("rex")).tickets,
    "simulate": lambda client, ended: list(client.simulate(plan_for("4789"), 2, 0, ())),
    "list": lambda client, ended: list(client.matches()),
}


@pytest.mark.parametrize("name", HEAVY_CALLS)
def test_the_client_waits_out_the_bound(threaded_server, held_audits, count_calls, name):
    server = threaded_server(heavy_each=1)
    busy, ended = Table(server), Table(server)
    ended.resign(1)
    with ThreadPoolExecutor() as pool, ServiceClient(server.address, server.token) as client:
        with held_audits(busy):
            held = audits(busy, 1, server.token)
            waiting(server, 1)
            answered = count_calls(RemoteCalls, "_record")
            call = pool.submit(HEAVY_CALLS[name], client, ended.id)
            wait_until(lambda: len(answered) >= 2)
            assert not call.done()
        assert call.result()
        assert held[0].result()


def test_a_revoked_tokens_waiting_work_is_never_begun(threaded_server, held_audits):
    server = threaded_server()
    table, token = Table(server), server.issue_token("deputy")
    simulate = api.SimulateMatchesRequest(plan=api.MatchPlan(game="4789"), count=5)
    with held_audits(table) as begun:
        calls = audits(table, 5, token)
        waiting(server, 5)
        wait_until(lambda: begun)
        calls.append(table.stub.SimulateMatches(simulate, metadata=bearer(token), timeout=60))
        waiting(server, 6)
        matchctl("token", "--revoke", "deputy", "--store", server.store)
        assert {call.code() for call in calls} == {grpc.StatusCode.UNAUTHENTICATED}
    assert (begun, len(list(server.organiser.matches()))) == ([table.id], 1)


def test_the_thread_that_serves_moves_does_no_long_work(threaded_server, monkeypatch):
    server, threads = threaded_server(), {}
    # No dice end a match of Rex so soon.
    table, waits = Table(server, "rex").advance(58), Table(server, "friends", join=False)
    serves_moves = server.thread

    def note(owner, name):
        real = getattr(owner, name)

        def noted(*arguments):
            threads.setdefault(name, []).append(threading.current_thread())
            return real(*arguments)

        monkeypatch.setattr(owner, name, noted)

    note(Sealed, "of"), note(decks, "did_you_mean"), note(SignedMatch, "rewound")
    assert [update.sight.number for news in table.news(0) for update in news.updates] == list(range(1, 64))
    sealed_again = threads.pop("of")
    with refused("INVALID_ARGUMENT", "BAD_REQUEST", "FR1"):
        waits.call("Join", api.JoinRequest(join=Join(entropy=bytes(16), deck=Deck(cards=[Copies(card="?")]))), 1)
    server.organiser.rule(table.id, Ruling(reason="misdeal", rewind=Rewind(at=60)))
    assert serves_moves not in {*sealed_again, *threads["did_you_mean"], *threads["rewound"]}


def test_calls_that_come_together_load_a_match_once(threaded_server, count_calls):
    server = threaded_server()
    table = Table(server)
    for _ in range(100):
        server.organiser.rule(table.id, Ruling(reason="seen", note=Note()))
    stub, read = threaded_server().stub(), count_calls(MatchRepository, "entries")
    views = [stub.GetView.future(api.GetViewRequest(match_id=table.id)) for _ in range(30)]
    assert {view.result().match.entries for view in views} == {103}
    assert sum(map(len, read)) == 103
