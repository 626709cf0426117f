"""Runs matchctl and its peers in turn: `uv run --group bench python -m tests.benchmarks [PART]... [--rounds N]`."""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

# As an installed program runs: compiled once, and with no settings of the user's.
sys.dont_write_bytecode = False
for name in [name for name in os.environ if name.startswith("MATCHCTL_") or name == "PYTHONDONTWRITEBYTECODE"]:
    del os.environ[name]
os.environ["GRPC_ENABLE_FORK_SUPPORT"] = "0"

from tests.benchmarks import database, flood, growth, hall, offline, pairing, serving, tournaments  # noqa: E402

PARTS = {
    "sqlite": serving.on_sqlite,
    "postgres": serving.on_postgres,
    "database": database.one_postgres,
    "flood": flood.moves_beside_audits,
    "playouts": offline.playouts,
    "logs": offline.logs,
    "commands": offline.commands,
    "pairing": pairing.late_round,
    "tournament": tournaments.ten_times_the_size,
    "hall": hall.full_hall,
    "long-log": growth.long_log,
    "big-store": growth.big_store,
    "crowd": growth.crowd,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; default: all")
    parser.add_argument("--rounds", type=int, default=3, help="each figure is the median of this many")
    asked = parser.parse_args()
    if unknown := set(asked.parts) - set(PARTS):
        parser.error(f"no part is called {', '.join(unknown)}")
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, medians of {asked.rounds} rounds")
    for name in asked.parts or PARTS:
        print(f"\n{name}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["MATCHCTL_HOME"] = str(Path(scratch, "home"))
            PARTS[name](Path(scratch), asked.rounds)


if __name__ == "__main__":
    main()
