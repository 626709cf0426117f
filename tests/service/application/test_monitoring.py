"""Logs, metrics, health and stopping."""

import json
import re
import signal
from contextlib import closing
from http.client import HTTPConnection

import psycopg
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from prometheus_client.parser import text_string_to_metric_families

from match_api.v1 import service_pb2 as api
from match_service.auth.tickets import Ticket
from match_service.grpc.server import SERVICE
from tests.support.cups import TOURNAMENTS
from tests.support.event import Dispute
from tests.support.postgres import PASSWORD, Cluster
from tests.support.stores import refusing_writes
from tests.support.wire import Table, refused

WATCHED = ("--metrics", "127.0.0.1:0", "--verbose")


def get(server, path):
    with closing(HTTPConnection(server.facts["metrics"], timeout=30)) as connection:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.read().decode()


def test_logs_and_metrics_tell_what_happened_and_hold_no_secret(start_server, new_store):
    server = start_server(new_store(), *WATCHED)
    table = Table(server).advance(4)
    with refused("ABORTED", "STALE_DECISION"):
        table.submit(1, api.SubmitRequest(action={"decision": 1, "choice": table.request(1).action.choice}))
    with refusing_writes(server.store), refused("UNAVAILABLE", "UNAVAILABLE"):
        table.submit(1)
    table.resign(2)
    seed = server.organiser.read_log(table.id)[-1].cause.reveal.seeds[0]
    metrics = get(server, "/metrics")[1]
    samples = {
        (sample.name, *sorted(sample.labels.values())): sample.value
        for family in text_string_to_metric_families(metrics)
        for sample in family.samples
    }
    assert samples["matchctl_entries_total",] == table.view().match.entries
    assert [samples["matchctl_calls_total", reason, "Submit"] for reason in ("OK", "STALE_DECISION")] == [4, 1]
    lines = [json.loads(line) for line in server.log.splitlines()]
    assert {"reason": "STALE_DECISION", "match": table.id, "seat": 1}.items() <= next(
        line for line in lines if line.get("reason") == "STALE_DECISION"
    ).items()
    # With no other keys, and only fixed words under these, there is nowhere for a card to be.
    calls = [line for line in lines if line["message"] == "call"]
    assert {key for line in calls for key in line} == {
        *("time", "level", "message", "method", "reason", "match", "seat", "organiser")
    }
    key = (server.home / "keys" / "server.key").read_text().strip()
    secrets = [
        server.token[6:],
        seed.hex(),
        key,
        PASSWORD,
        *(Ticket.parse(one).secret for one in table.tickets.values()),
    ]
    assert not [secret for secret in secrets if secret in server.log + metrics]
    assert not re.search("SUIT_|RANK_|%40", server.log + metrics)


@pytest.mark.parametrize("store_kind", ["postgres"])
def test_health_follows_the_database(start_server, store_kind):
    with closing(Cluster()) as cluster:
        server = start_server(cluster.url, *WATCHED)
        table = Table(server).advance(2)
        stream = health_pb2_grpc.HealthStub(server.channel()).Watch(health_pb2.HealthCheckRequest(), timeout=120)
        answers = (health_pb2.HealthCheckResponse.ServingStatus.Name(response.status) for response in stream)
        assert (next(answers), get(server, "/health")[0]) == ("SERVING", 200)
        cluster.stop()
        assert (next(answers), get(server, "/health")[0]) == ("NOT_SERVING", 503)
        cluster.start()
        assert (next(answers), get(server, "/health")[0]) == ("SERVING", 200)
        with psycopg.connect(cluster.url) as hog:
            hog.execute("LOCK TABLE matchctl_events IN ACCESS EXCLUSIVE MODE")
            with refused("UNAVAILABLE", "UNAVAILABLE"):
                table.view(1)
            assert (next(answers), get(server, "/health")[0]) == ("NOT_SERVING", 503)
        assert next(answers) == "SERVING"
        assert table.submit(1) == 6
        server.kill()


def test_a_server_told_to_stop_exits_cleanly_and_its_seats_play_on_after_a_restart(own_server, tmp_path):
    match = Dispute(own_server, tmp_path).advance(3)
    own_server.process.send_signal(signal.SIGTERM)
    own_server.process.communicate(timeout=60)
    levels = {json.loads(line)["level"] for line in own_server.log.splitlines()}
    assert (own_server.process.returncode, levels) == (0, {"info"})
    own_server.start()
    assert Table(own_server).id
    assert len(match.advance(3).end().log()) == 11


def test_every_count_of_calls_is_there_at_zero_before_the_first(start_server, new_store):
    families = text_string_to_metric_families(get(start_server(new_store(), *WATCHED), "/metrics")[1])
    calls = {
        (sample.labels["method"], sample.labels["reason"]): sample.value
        for family in families
        for sample in family.samples
        if sample.name == "matchctl_calls_total"
    }
    reasons = ["OK", "CANCELLED", "INTERNAL", *(name.removeprefix("REASON_") for name in api.Reason.keys()[1:])]
    assert calls == {
        (method.name, reason): 0 for method in (*SERVICE.methods, *TOURNAMENTS.methods) for reason in reasons
    }
