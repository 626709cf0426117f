"""A refusal costs little: however often it is asked for, the log is not read or replayed for each."""

from contextlib import suppress
from dataclasses import replace

import grpc
import pytest

from match_api.v1 import service_pb2 as api
from match_api.v1.log_pb2 import Rewind, Ruling
from match_domain.games import GAMES
from match_domain.match.match import Match
from match_service.auth.tickets import Ticket
from match_service.store.matches import MatchRepository
from tests.support.processes import bearer
from tests.support.stores import refusing_writes, sql
from tests.support.threaded_server import wait_until
from tests.support.wire import Table, lasting, refused

LENGTH, TIMES = 23, 5


@pytest.fixture
def store_kind():
    return "sqlite"


@pytest.fixture
def work(count_calls):
    """Repeats a refused call, and gives how many entries were read or applied for all but the first."""

    def measure(call, reason):
        def refuse():
            with pytest.raises(grpc.RpcError) as caught:
                list(call())
            assert reason.encode() in dict(caught.value.trailing_metadata())["grpc-status-details-bin"]

        refuse(), refuse()
        read, applied = count_calls(MatchRepository, "entries"), count_calls(Match, "_begin")
        for _ in range(TIMES):
            refuse()
        return sum(map(len, read)) + len(applied)

    return measure


@pytest.mark.parametrize(
    ("method", "who", "state", "fields", "reason"),
    [
        ("ReadLog", "seat", "live", {}, "NOT_RELEASED"),
        ("ReadLog", "seat", "rewound", {}, "NOT_RELEASED"),
        ("ReadLog", "organiser", "live", {}, "NOT_RELEASED"),
        ("ReadLog", "stranger", "ended", {}, "BAD_CREDENTIAL"),
        ("AuditMatch", "stranger", "live", {}, "BAD_CREDENTIAL"),
        ("ForkMatch", "organiser", "live", {"at": 2}, "NOT_RELEASED"),
        ("ForkMatch", "organiser", "ended", {"at": 999}, "NO_SUCH_ENTRY"),
        ("ForkMatch", "organiser", "ended", {"at": 2, "playout_bot": "wise"}, "BAD_REQUEST"),
        ("ForkMatch", "organiser", "ended", {"at": 2, "address": "nowhere"}, "BAD_REQUEST"),
        ("ForkMatch", "organiser", "ended", {"at": 2, "command_id": "x" * 65}, "BAD_REQUEST"),
        ("ForkMatch", "organiser", "ended", {"at": 2, "command_id": "used"}, "COMMAND_ID_REUSED"),
        (
            "Rule",
            "organiser",
            "live",
            {"command_id": "x" * 65, "ruling": Ruling(reason="misdeal", rewind=Rewind(at=LENGTH))},
            "BAD_REQUEST",
        ),
    ],
)
def test_a_refused_call_reads_no_log(threaded_server, work, method, who, state, fields, reason):
    server = threaded_server()
    table = Table(server, command_id="used").advance(LENGTH - 3)
    if state == "ended":
        table.resign(1)
    elif state == "rewound":
        server.organiser.rule(table.id, Ruling(reason="misdeal", rewind=Rewind(at=5)))
    stranger = str(replace(Ticket.parse(table.tickets[1]), secret="0" * 32))
    metadata = bearer({"seat": table.tickets[1], "organiser": server.token, "stranger": stranger}[who])
    request = getattr(api, f"{method}Request")(match_id=table.id, **fields)
    assert work(lambda: getattr(table.stub, method)(request, metadata=metadata), reason) == 0


@pytest.mark.parametrize("game", GAMES)
def test_a_move_that_cannot_be_stored_is_undone_without_a_replay(threaded_server, work, game):
    server = threaded_server()
    table = Table(server, game, options=lasting(game)).advance(LENGTH)
    for _ in range(2):
        seat = table.asked()[0]
        request = table.request(seat)
        with refusing_writes(server.store):
            assert work(lambda: table.submit(seat, request), "UNAVAILABLE") == TIMES  # noqa: B023
        table.advance(3)
    report = server.organiser.audit(table.id)
    assert (report.holds_to, report.HasField("fault")) == (table.view().match.entries, False)


def test_a_full_server_does_not_load_the_match_that_it_refuses(threaded_server, work):
    server = threaded_server(matches=1)
    other, watched = Table(server).advance(LENGTH), Table(server)
    stream = watched.call("Watch", api.WatchRequest(), 1)
    next(stream)
    assert work(other.view, "OVER_LIMIT") == 0
    stream.cancel()


def test_a_damaged_log_is_not_loaded_for_each_call_and_is_served_once_repaired(threaded_server, work):
    server = threaded_server()
    table = Table(server).advance(LENGTH).through(threaded_server())
    ((state,),) = sql(server.store, "SELECT state FROM stored_events WHERE originator_version = 20")
    sql(server.store, "UPDATE stored_events SET state = 'nonsense' WHERE originator_version = 20")
    assert work(table.view, "DAMAGED") < 3 * LENGTH
    with refused("DATA_LOSS", "DAMAGED"):
        table.view()
    sql(server.store, "UPDATE stored_events SET state = ? WHERE originator_version = 20", state)

    def is_served():
        with suppress(grpc.RpcError):
            return table.view().match.entries == LENGTH + 3

    wait_until(is_served)
