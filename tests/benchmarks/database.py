"""Where one PostgreSQL ends: replicas that do nothing but commit moves, and hear of each other's."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from itertools import count

import psutil

from match_api.v1.service_pb2 import WatchRequest
from match_service.store import Change, Store
from tests.benchmarks.load import cpu_of, database_cpu
from tests.benchmarks.rounds import in_turn
from tests.support.matches import played
from tests.support.postgres import Cluster, execute
from tests.support.processes import Server, spawn
from tests.support.wire import Table

_SECONDS = 2
# Replicas, entries a commit, and microseconds added to each flush.
_ROWS = ((1, 1, 0), (1, 32, 0), (8, 1, 0), (8, 32, 0), (32, 32, 0), (8, 1, 2000), (8, 32, 2000))
_CONNECTIONS = "SELECT count(*) FROM pg_stat_activity WHERE datname = %s AND application_name = 'matchctl'"


def _commit_until(end, log, group, store, name):
    """Takes `group` matches through a real log together, again and again. Returns the number of commits."""
    commits = 0
    while time.perf_counter() < end:
        lap, index = divmod(commits, len(log))
        ids = (f"{seat:04x}{name:04x}{lap:08x}" for seat in range(group))
        store.matches.save([Change(one, [log[index]], follows=log[index - 1] if index else None) for one in ids])
        commits += 1
    return commits


def _measure(cluster, log, replicas, group, delay):
    url = cluster.new_database()
    database = execute(url, "SELECT current_database()")[0][0]
    execute(
        url, f"ALTER DATABASE {database} SET commit_delay = {delay}; ALTER DATABASE {database} SET commit_siblings = 0"
    )
    with ExitStack() as running, ThreadPoolExecutor(replicas) as threads:
        stores = [running.enter_context(closing(Store(url))) for _ in range(replicas)]
        for number, store in enumerate(stores):
            # A store that is all but empty plans each commit afresh.
            store.matches.save([Change(f"{number} {one}", log[:1]) for one in range(1000 // replicas + 1)])
            running.enter_context(store.listening((), lambda: None))
        cpu, own_cpu, began = database_cpu(cluster), time.process_time(), time.perf_counter()
        commits = sum(threads.map(partial(_commit_until, began + _SECONDS, log, group), stores, count()))
        seconds, entries = time.perf_counter() - began, commits * group
        return {
            "commits_per_s": commits / seconds,
            "entries_per_s": entries / seconds,
            "db_cpu_us": 1e6 * (database_cpu(cluster) - cpu) / entries,
            "writer_cpu_us": 1e6 * (time.process_time() - own_cpu) / entries,
            "connections": execute(url, _CONNECTIONS, database)[0][0],
        }


def _bystander(scratch, cluster, log):
    """What a server spends on each entry of the matches that it does not hold, its idle rounds included."""
    url = cluster.new_database()
    with closing(Server(scratch / "server", store=url, launch=spawn)) as server, closing(Store(url)) as other:
        # With no stream open it would follow nothing at all.
        next(stream := Table(server).call("Watch", WatchRequest(), 1))
        processes = [psutil.Process(server.process.pid)]
        cpu, commits = cpu_of(processes), _commit_until(time.perf_counter() + 2 * _SECONDS, log, 16, other, 0)
        time.sleep(other.poll_seconds)
        stream.cancel()
        return {"server_cpu_us": 1e6 * (cpu_of(processes) - cpu) / (16 * commits)}


def one_postgres(scratch, rounds):
    log = played("royal-four-ces")
    with closing(Cluster(durable=True)) as cluster:
        rows = {
            f"{replicas} x {group} a commit{f', flush +{delay // 1000} ms' if delay else ''}": partial(
                _measure, cluster, log, replicas, group, delay
            )
            for replicas, group, delay in _ROWS
        }
        in_turn(rows, rounds)
        print("  A row is replicas x entries a commit, with fsync on. CPU is for one entry.")
        print("  The writers are threads of one process, which limits a row in which they take a whole core.")
        in_turn({"an entry of another replica's match": partial(_bystander, scratch, cluster, log)}, rounds)
