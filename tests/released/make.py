"""Writes what this version stores into a new folder: `uv run python -m tests.released.make FOLDER`.

Run it when a release adds a format or rules version. Its keys and tickets guard nothing.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from match_api.v1.log_pb2 import Reseat, Result, Rewind
from match_domain.games import GAMES, all_games
from matchctl.files.materials import takes_cards
from tests.released.surface import surface
from tests.support.event import Dispute
from tests.support.postgres import Cluster
from tests.support.processes import Server, matchctl
from tests.support.stores import sql


def write_logs(folder, scratch):
    """Whole matches, so that the audit of each pins much of its game's rules."""
    store = ("--store", scratch / "simulated.sqlite")
    for game in GAMES:
        match_id = matchctl("simulate", game, "--seed", 1, "--json", *store).record["id"]
        matchctl("export", match_id, "-o", folder / f"{game}.jsonl", *store)
    fork = matchctl("fork", folder / "royal-four-ces.jsonl", "--at", 40, "--playout", "--json", *store).record
    matchctl("export", fork["id"], "-o", folder / "fork.jsonl", *store)


def play_an_event(server, folder):
    """A rewound match with a later ruling, and a live match of each game. Returns the live ones' tickets."""
    first = Dispute(server, folder, players=["Ada", "Zoë"], labels={"round": 1}, clock=86_400).advance(12)
    with closing(first.client):
        first.id, superseded = first.rule(rewind=Rewind(at=10)).fork.id, first.id
        for seat in first.seats.values():
            while seat.match_id != first.id:
                seat._listen()
        first.advance(4).end().rule(result=Result(drawn=[1, 2]))
    for name, match_id in (("superseded", superseded), ("rewind", first.id)):
        matchctl("export", match_id, "-o", folder / "logs" / f"{name}.jsonl", env=server.env)
    matchctl("results", "--csv", folder / "results.csv", env=server.env)
    live = {}
    for game in GAMES:
        match = Dispute(server, folder, game, labels={"round": 2}, clock=86_400 * (not live)).advance(8)
        match.client.close()
        live[match.id] = [*match.rule(reseat=Reseat(seat=1)).tickets, *match.tickets[1:]]
    return {match_id: [ticket.partition("@")[0] for ticket in tickets] for match_id, tickets in live.items()}


def write_stores(folder, store):
    sql(store, "VACUUM INTO ?", str(folder / "matches.sqlite"))
    matchctl("export", "--whole-store", "-o", folder / "matches.store", "--store", store)
    with closing(Cluster()) as cluster:
        matchctl("import", folder / "matches.store", "--store", cluster.url)
        dump = [cluster.programs / "pg_dump", "--inserts", "--no-owner", "--no-privileges", cluster.url]
        (folder / "postgres.sql").write_bytes(subprocess.check_output(dump))


def main(folder):
    folder.mkdir()
    for name in ("logs", "cards"):
        (folder / name).mkdir()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        os.environ |= {"MATCHCTL_HOME": temporary, "GRPC_ENABLE_FORK_SUPPORT": "0"}
        write_logs(folder / "logs", scratch)
        with closing(Server(scratch)) as server:
            facts = {"token": server.token, "server_key": server.facts["server_key"]}
            facts["live"] = play_an_event(server, folder)
        write_stores(folder, scratch / "matches.sqlite")
        shutil.copytree(scratch / "keys", folder / "keys")
        for spec in filter(takes_cards, all_games()):
            for form in ("toml", "csv"):
                matchctl("cards", "export", spec.id, "-o", folder / "cards" / f"{spec.id}.{form}")
        (folder / "event.json").write_text(json.dumps(facts, indent=2) + "\n")
        (folder / "surface.json").write_text(json.dumps(sorted(surface(folder, scratch)), indent=0) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
