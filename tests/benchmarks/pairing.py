"""The last round of a Swiss beside gacrux, which pairs by FIDE's Dutch rules and so solves another problem.

Both are timed as whole processes that read the same history from a file.
"""

import json
import subprocess
import sys
import time
from dataclasses import astuple
from functools import partial
from random import Random

from match_domain.tournament.pairing import pair_swiss, round_key, usual_rounds
from tests.benchmarks.rounds import in_turn, ratio
from tests.domain.tournament.pairing.fields import after, fresh

LIMIT_SECONDS = 300
OURS = """
import json, sys
from match_domain.tournament.pairing import Entrant, pair_swiss, round_key
rows = json.load(open(sys.argv[1]))
field = [Entrant(number, points, tuple(met), byes, tuple(seats)) for number, points, met, byes, seats in rows]
print(len(pair_swiss(field, round_key(b"benchmark", 0)).tables))
"""


def late_round(scratch, rounds, fields=(128, 1024)):
    for players in fields:
        last = usual_rounds(players, 2)
        history = _played(players, last - 1)
        ours, theirs = scratch / "field.json", scratch / "field.trf"
        ours.write_text(json.dumps([astuple(one) for one in history[-1]]))
        theirs.write_text(_trf(history))
        commands = {
            "matchctl": ["-c", OURS, ours],
            "gacrux": ["-m", "gacrux.pairingchecker", "-i", theirs, "-m", "dutch", "-p", "-d", "T"],
        }
        print(f"  round {last} of {players:,} players")
        stopped = set()
        contenders = {name: partial(_timed, name, command, players, stopped) for name, command in commands.items()}
        ratio(in_turn(contenders, rounds), "seconds", "matchctl", "gacrux")
        for name in stopped:
            print(f"  {name} was stopped at the limit of {LIMIT_SECONDS} s, so its time is more than is shown")


def _timed(name, arguments, players, stopped):
    """One that has reached the limit is not run again."""
    if name not in stopped:
        began = time.perf_counter()
        try:
            printed = subprocess.check_output([sys.executable, *arguments], text=True, timeout=LIMIT_SECONDS)
        except subprocess.TimeoutExpired:
            stopped.add(name)
        else:
            assert printed.split()[0] == str(players // 2), printed
            return {"seconds": time.perf_counter() - began}
    return {"seconds": LIMIT_SECONDS}


def _played(players, rounds):
    """The field at the start and after each round, scored as chess is."""
    rng, history = Random(1), [fresh(players)]
    for round in range(1, rounds + 1):
        pairing = pair_swiss(history[-1], round_key(b"benchmark", round))
        history.append(after(history[-1], pairing, rng, win=100, draw=50))
    return history


def _trf(history):
    """FIDE's Tournament Report File, for an even field."""
    lines = ["012 Benchmark", f"062 {len(history[0])}", f"XXR {len(history)}"]
    for states in zip(*history, strict=True):
        one = states[-1]
        name, rating = f"Player {one.number}", 2600 - one.number
        line = f"001 {one.number:4}      {name:33} {rating:4}{'':28}{one.points / 100:4.1f} {one.number:4}"
        for played, (opponent, seat) in enumerate(zip(one.opponents, one.seats, strict=True)):
            result = "0=1"[(states[played + 1].points - states[played].points) // 50]
            line += f"  {opponent:4} {'wb'[seat - 1]} {result}"
        lines.append(line)
    return "\n".join(lines) + "\n"
