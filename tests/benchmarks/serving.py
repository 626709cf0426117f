"""64 matches at once, on our server and on boardgame.io's."""

import json
import os
import subprocess
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from tests.benchmarks.load import run_load
from tests.benchmarks.rounds import in_turn, ratio
from tests.support.nginx import Nginx
from tests.support.postgres import Cluster
from tests.support.processes import Server, spawn

PEER = Path(__file__).parent / "boardgame_io"
FIGURES = ("moves_per_s", "p50_ms", "p99_ms", "server_cpu_ms", "client_cpu_ms")


def peer(*words, **env):
    if not (PEER / "node_modules").is_dir():
        subprocess.run(["npm", "ci", "--silent"], cwd=PEER, check=True)
    command = ["node", "bench.js", *map(str, words)]
    figures = json.loads(subprocess.check_output(command, cwd=PEER, env=os.environ | env))
    return {key: figures[key] for key in FIGURES}


def ours(scratch, cluster=None, replicas=1, routed=False, keys=FIGURES, **load):
    """On SQLite, or in a new database of the cluster."""
    home, store = Path(tempfile.mkdtemp(dir=scratch)), cluster.new_database() if cluster else ""
    with ExitStack() as running:
        servers = [running.enter_context(closing(Server(home, store=store, launch=spawn))) for _ in range(replicas)]
        proxy = running.enter_context(closing(Nginx(servers))) if routed else None
        figures = run_load(servers, proxy, cluster, **load)
    return {key: figures[key] for key in (*keys, *["db_cpu_ms"] * bool(cluster), *["proxy_cpu_ms"] * routed)}


def on_sqlite(scratch, rounds):
    medians = in_turn(
        {
            "boardgame.io in memory": lambda: peer("memory", 64, 200, 20, 1),
            "boardgame.io flat file": lambda: peer("flatfile", 64, 200, 45),
            "unsigned": lambda: ours(scratch),
            "signed": lambda: ours(scratch, signed=True),
            "unsigned, with typed views": lambda: ours(scratch, views=True),
        },
        rounds,
    )
    for key in ("server_cpu_ms", "p99_ms"):
        for theirs in ("boardgame.io flat file", "boardgame.io in memory"):
            ratio(medians, key, "unsigned", theirs)


def on_postgres(scratch, rounds):
    one, routed, unrouted = "one replica", "two, routed by nginx", "two, with each match on both"
    with closing(Cluster()) as cluster:
        medians = in_turn(
            {
                "bgio-postgres": lambda: peer(
                    "postgres", 64, 200, 20, PEER_PG_URL=cluster.new_database().split("?")[0]
                ),
                one: lambda: ours(scratch, cluster),
                routed: lambda: ours(scratch, cluster, replicas=2, routed=True),
                unrouted: lambda: ours(scratch, cluster, replicas=2),
                "one replica, signed": lambda: ours(scratch, cluster, signed=True),
            },
            rounds,
        )
    ratio(medians, "moves_per_s", one, "bgio-postgres")
    for key in ("server_cpu_ms", "moves_per_s"):
        for two in (routed, unrouted):
            ratio(medians, key, two, one)
    medians["the routed two and nginx"] = {"cpu_ms": medians[routed]["server_cpu_ms"] + medians[routed]["proxy_cpu_ms"]}
    medians[one]["cpu_ms"] = medians[one]["server_cpu_ms"]
    ratio(medians, "cpu_ms", "the routed two and nginx", one)
    print("  server_cpu_ms is the replicas' alone. proxy_cpu_ms is that of nginx's workers, with TLS, which only the")
    print("  routed row has. PostgreSQL runs with fsync off, for the peer too.")
