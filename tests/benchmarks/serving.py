"""64 matches at once, on our server and on boardgame.io's."""

import json
import os
import subprocess
import tempfile
from contextlib import ExitStack, closing
from itertools import count
from pathlib import Path

from tests.benchmarks.load import run_load
from tests.benchmarks.rounds import in_turn, ratio
from tests.support.postgres import Cluster, execute
from tests.support.processes import Server, spawn

PEER = Path(__file__).parent / "boardgame_io"
FIGURES = ("moves_per_s", "p50_ms", "p99_ms", "server_cpu_ms", "client_cpu_ms")


def peer(*words, **env):
    if not (PEER / "node_modules").is_dir():
        subprocess.run(["npm", "ci", "--silent"], cwd=PEER, check=True)
    command = ["node", "bench.js", *map(str, words)]
    figures = json.loads(subprocess.check_output(command, cwd=PEER, env=os.environ | env))
    return {key: figures[key] for key in FIGURES}


def ours(scratch, store="", replicas=1, keys=FIGURES, **load):
    home = Path(tempfile.mkdtemp(dir=scratch))
    with ExitStack() as running:
        servers = [running.enter_context(closing(Server(home, store=store, launch=spawn))) for _ in range(replicas)]
        figures = run_load(servers, **load)
    return {key: figures[key] for key in keys}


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
    names = (f"benchmark_{number}" for number in count())

    def database():
        execute(cluster.url, f"CREATE DATABASE {(name := next(names))}")
        return cluster.url.replace("/postgres?", f"/{name}?")

    with closing(Cluster()) as cluster:
        medians = in_turn(
            {
                "bgio-postgres": lambda: peer("postgres", 64, 200, 20, PEER_PG_URL=database().partition("?")[0]),
                "unsigned": lambda: ours(scratch, database()),
                "signed": lambda: ours(scratch, database(), signed=True),
                "unsigned, two replicas": lambda: ours(scratch, database(), replicas=2),
            },
            rounds,
        )
    ratio(medians, "moves_per_s", "unsigned", "bgio-postgres")
    ratio(medians, "moves_per_s", "unsigned, two replicas", "unsigned")
