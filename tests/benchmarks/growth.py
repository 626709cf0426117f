"""How costs grow with the length of a log, the size of a store and the number of live matches."""

import subprocess
import time
from contextlib import closing, suppress
from functools import partial
from random import Random

import psutil

from match_api.v1.log_pb2 import Cause, Resignation
from match_domain.log.replay import replay
from match_service.store import Change, Store
from tests.benchmarks.offline import PROGRAM
from tests.benchmarks.rounds import in_turn, ratio, run_timed
from tests.benchmarks.serving import ours
from tests.support.matches import START, join_cause, open_match, plan_for, played
from tests.support.processes import Server, spawn


def long_log(scratch, rounds):
    """Notes lengthen the logs, so that both sets of moves are made in the same kind of position."""
    measure = partial(ours, scratch, keys=("server_cpu_ms", "p50_ms"), matches=16, moves=100)
    short, long = "logs of 200 entries", "logs of 2,000 entries"
    medians = in_turn({short: partial(measure, notes=100), long: partial(measure, notes=1900)}, rounds)
    ratio(medians, "server_cpu_ms", long, short)


def big_store(scratch, rounds):
    def figures(path, match_id):
        return {
            "list_ms": run_timed([PROGRAM, "list", "--store", path], 5)["ms"],
            "replay_ms": run_timed([PROGRAM, "replay", match_id, "--store", path], 5)["ms"],
            "start_ms": _start_ms(scratch, path),
            **_audit_all(path),
        }

    stores = {f"{count:,} matches": _fill(scratch / f"{count}.sqlite", count) for count in (2000, 20_000)}
    medians = in_turn({name: partial(figures, *store) for name, store in stores.items()}, rounds)
    for key in medians["2,000 matches"]:
        ratio(medians, key, "20,000 matches", "2,000 matches")


def crowd(scratch, rounds):
    keys = ("server_mb", "moves_per_s")
    in_turn({"2,000 live matches, 4,000 streams": lambda: ours(scratch, keys=keys, matches=2000, moves=100)}, 1)


def _fill(path, count):
    """One whole match to replay, among matches that were resigned after the deal."""
    whole, rng = played("royal-four-ces"), Random(1)
    summary = replay(whole).summary()
    with closing(Store(path)) as store:
        store.matches.save([Change(summary.id, whole, summary)])
        for first in range(1, count, 500):
            store.matches.save([_resigned(rng) for _ in range(min(500, count - first))])
    return path, summary.id


def _resigned(rng):
    signed_match, log = open_match(plan_for("royal-four-ces"), rng)
    for cause in (join_cause(1), join_cause(2), Cause(seat=2, resignation=Resignation())):
        log += signed_match.record(cause, START)
    return Change(signed_match.match.id, [sealed.entry for sealed in log], signed_match.match.summary())


def _start_ms(scratch, path):
    with closing(Server(scratch / "server", store=str(path), launch=spawn)) as server:
        server.kill()
        began = time.perf_counter()
        server.start()
        return 1000 * (time.perf_counter() - began)


def _audit_all(path):
    """Memory is the most that the command and its workers held together."""
    began, most = time.perf_counter(), 0
    with psutil.Popen(
        [PROGRAM, "audit", "--all", "--store", path], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                most = max(most, sum(one.memory_info().rss for one in (process, *process.children())))
            time.sleep(0.1)
        assert process.wait() == 0
    return {"audit_all_s": time.perf_counter() - began, "audit_all_mb": most / 1e6}
