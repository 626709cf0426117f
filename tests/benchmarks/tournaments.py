"""A tournament and one with ten times the players: its standings, its publishing, and the audit of its folder.

Both have the same rounds, so the larger has ten times the matches. Each figure is a whole process.
"""

import json
import shutil
import subprocess
from functools import partial

from tests.benchmarks.rounds import in_turn, ratio, run_timed
from tests.support.processes import MATCHCTL


def ten_times_the_size(scratch, rounds, players=8, swiss_rounds=3):
    contenders = {}
    for count in (players, 10 * players):
        store, folder = ["--store", scratch / f"{count}.db"], scratch / f"{count} players"
        plan = ["--game", "4789", "--players", str(count), "--rounds", str(swiss_rounds), "--seed", "1", "--json"]
        made = subprocess.check_output([*MATCHCTL, "tournament", "simulate", *plan, *store], stderr=subprocess.DEVNULL)
        name = f"{count} players, {count // 2 * swiss_rounds} matches"
        contenders[name] = partial(_measure, json.loads(made)["id"], store, folder)
    small, large = contenders
    medians = in_turn(contenders, rounds)
    for key in medians[small]:
        ratio(medians, key, large, small)


def _measure(tournament, store, folder):
    shutil.rmtree(folder, ignore_errors=True)
    commands = {
        "standings ms": ["tournament", "standings", tournament, *store],
        "export ms": ["export", tournament, "-o", folder, *store],
        "audit DIR ms": ["audit", folder],
    }
    return {key: run_timed([*MATCHCTL, *words])["ms"] for key, words in commands.items()}
