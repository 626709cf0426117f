"""A seat that claims to have moved in time, against a real server."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from match_api.v1.receipts_pb2 import SignedRefusal
from match_domain.log.keys import is_signed
from match_domain.log.receipts import refusal_to_sign
from match_domain.match.clocks import milliseconds
from match_service.grpc.statuses import from_metadata
from matchctl import Client
from tests.support.processes import matchctl
from tests.support.wire import Table, refused


def test_a_refusal_of_a_unary_call_is_signed(server):
    table = Table(server)
    seat = table.asked()[0]
    with refused("PERMISSION_DENIED", "OUT_OF_TURN") as caught:
        table.submit(3 - seat, table.request(seat))
    signed = from_metadata(caught.value.trailing_metadata()).signed
    assert isinstance(signed, SignedRefusal)
    assert is_signed(server.organiser.server_key(), refusal_to_sign(signed), signed.signature)


def test_a_move_that_races_its_deadline_and_the_timeout_never_both_land(server):
    def race(lead):
        table = Table(server, clock=2)
        asked = table.view().asked[0]
        request = table.request(asked.seat)
        time.sleep(max(0, milliseconds(asked.deadline) / 1000 - lead - time.time()))
        try:
            accepted = bool(table.submit(asked.seat, request))
        except grpc.RpcError:
            accepted = False
        answers = []
        while not answers:
            sights = [update.sight for news in table.news(asked.seat) for update in news.updates]
            causes = [sight.cause for sight in sights if sight.cause.seat == asked.seat]
            answers = [one for one in causes if request.action.decision in (one.action.decision, one.timeout.decision)]
            time.sleep(0.05)
        table.resign(1)
        assert [cause.HasField("action") for cause in answers] == [accepted]
        return table.id

    with ThreadPoolExecutor(8) as pool:
        ids = list(pool.map(race, [0.5, 0.02, 0.005, 0.002, 0, -0.01, -0.26, -0.4]))
    matchctl("audit", *ids, env=server.env)


@pytest.mark.parametrize("outage", ["restart", "freeze", "pause made meanwhile"])
@pytest.mark.slow
def test_time_without_a_server_costs_nobody(own_server, outage):
    table = Table(own_server, clock=3)
    seat = table.asked()[0]
    request, due = table.request(seat), milliseconds(table.view().asked[0].deadline)
    if outage == "freeze":
        os.kill(own_server.process.pid, signal.SIGSTOP)
    else:
        own_server.kill()
    time.sleep(due / 1000 - time.time() + 0.3)
    if outage == "freeze":
        os.kill(own_server.process.pid, signal.SIGCONT)
    else:
        for kind in ("pause", "resume") * (outage != "restart"):
            matchctl("rule", kind, table.id, "--reason", "Power cut", env=own_server.local)
        own_server.start()
        table.stub = own_server.stub()
    entry = table.submit(seat, request)
    table.resign(1)
    with Client(own_server.address, own_server.token) as organiser:
        kinds = [one.cause.WhichOneof("kind") for one in organiser.read_log(table.id)[:entry]]
    assert ("outage" in kinds, "timeout" in kinds) == (True, False)
    matchctl("audit", table.id, env=own_server.env)
