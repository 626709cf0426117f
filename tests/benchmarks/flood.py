"""A move in one match, while one ticket of another keeps 100 audits under way."""

import os
import tempfile
import time
from contextlib import closing, contextmanager
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from queue import SimpleQueue
from statistics import median, quantiles

import grpc

from match_api.v1 import service_pb2 as api
from match_api.v1.service_pb2_grpc import MatchServiceStub
from tests.benchmarks.rounds import in_turn, ratio
from tests.support.processes import Server, bearer
from tests.support.wire import Table

AUDITS, AUDITED_MOVES = 100, 300
MOVES, LONGEST_SECONDS = 100, 30


def moves_beside_audits(scratch, rounds):
    print(f"  load average at the start: {os.getloadavg()[0]:.2f}")
    with closing(Server(Path(tempfile.mkdtemp(dir=scratch)))) as server:
        tables = (Table(server, options={"max_turns": 2000}).advance(AUDITED_MOVES) for _ in count())
        # Some matches end before they are that long.
        audited = next(table for table in tables if table.asked())

        def beside_audits():
            table = Table(server)
            with _flood(server.address, audited.tickets[1]) as answered:
                before, began = answered.value, time.perf_counter()
                return _moves(table) | {"audits_per_s": (answered.value - before) / (time.perf_counter() - began)}

        medians = in_turn({"idle": lambda: _moves(Table(server)), "beside audits": beside_audits}, rounds)
    for key in ("p50_ms", "p95_ms"):
        ratio(medians, key, "beside audits", "idle")


def _moves(table):
    """Each is a `GetView` for the decision, then a `Submit`."""
    times, until = [], time.perf_counter() + LONGEST_SECONDS
    while len(times) < MOVES and (len(times) < 2 or time.perf_counter() < until) and (asked := table.asked()):
        began = time.perf_counter()
        table.submit(asked[0])
        times.append(1000 * (time.perf_counter() - began))
    return {"p50_ms": median(times), "p95_ms": quantiles(times, n=20, method="inclusive")[-1], "moves": len(times)}


@contextmanager
def _flood(address, ticket):
    """From a process of its own. Gives the count of audits answered."""
    context = get_context("spawn")
    answered, under_way, stop = context.Value("i"), context.Event(), context.Event()
    process = context.Process(target=_audit_on, args=(address, ticket, answered, under_way, stop))
    process.start()
    try:
        assert under_way.wait(120)
        yield answered
    finally:
        stop.set()
        process.join()
    assert process.exitcode == 0


def _audit_on(address, ticket, answered, under_way, stop):
    with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        audit, ended = MatchServiceStub(channel).AuditMatch, SimpleQueue()

        def send():
            audit.future(api.AuditMatchRequest(), metadata=bearer(ticket)).add_done_callback(ended.put)

        for _ in range(AUDITS):
            send()
        while not stop.is_set():
            ended.get().result()
            answered.value += 1
            under_way.set()
            send()
        # So that the next idle moves are idle.
        for _ in range(AUDITS):
            ended.get().result()
