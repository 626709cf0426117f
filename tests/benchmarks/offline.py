"""Rules, replay, audit and the command line, each beside a peer in Python."""

import io
import json
import sys
from contextlib import closing
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from random import Random

import chess
import chess.pgn
import open_spiel.python.games.block_dominoes  # noqa: F401 (registers the game)
import pyspiel

from match_api.v1.audit_pb2 import Verdict
from match_domain.games import all_versions
from match_domain.log.audit import audit
from match_domain.log.replay import replay
from match_service.store import Store
from tests.benchmarks.playouts import random_matches
from tests.benchmarks.rounds import beside, in_turn, rate, ratio, run_timed
from tests.support.processes import finish, matchctl, spawn

PROGRAM = Path(sys.executable).with_name("matchctl")
RULES = {f"{spec.id}, version {spec.rules_version}": (spec.id, spec.rules_version) for spec in all_versions()}
READ_AGAIN, READ_ONCE = 8, 10
EMPTY_APP = "import typer\napp = typer.Typer()\n\n\n@app.command()\ndef main():\n    pass\n\n\napp()\n"


def playouts(scratch, rounds):
    game, rng = pyspiel.load_game("python_block_dominoes"), Random(1)

    def dominoes(count_chance):
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            if state.is_chance_node():
                action, steps = rng.choice(state.chance_outcomes())[0], steps + count_chance
            else:
                action, steps = rng.choice(state.legal_actions()), steps + 1
            state.apply_action(action)
        return steps

    def figures(matches):
        return beside(matches, partial(dominoes, True), 2)

    games = {name: partial(figures, random_matches(game, version=version)) for name, (game, version) in RULES.items()}
    in_turn(games | {"dominoes, decisions only": lambda: {"per_s": rate(partial(dominoes, False))}}, rounds)


def logs(scratch, rounds):
    """What recurs in matches is kept, which flatters a second reading. So new matches are measured too."""
    pgn, path = _random_chess(40), scratch / "matches.sqlite"
    ids = {name: _simulated(path, *rules, READ_AGAIN + READ_ONCE * rounds) for name, rules in RULES.items()}
    unread = {}

    def read_pgn():
        file = io.StringIO(pgn)
        return sum(sum(1 for _ in game.mainline_moves()) for game in iter(lambda: chess.pgn.read_game(file), None))

    def replayed(match_id):
        return replay(store.matches.entries(match_id)).number

    def audited(match_id):
        report = audit(store.matches.entries(match_id))
        assert report.verdict == Verdict.VERDICT_CLEAN
        return report.entries

    def again(read, name):
        return beside(map(read, cycle(ids[name][:READ_AGAIN])), read_pgn, 1)

    def once(read, name):
        return beside(map(read, islice(unread[name], READ_ONCE)), read_pgn)

    with closing(Store(path)) as store:
        for title, read in (("replay", replayed), ("audit", audited)):
            unread.update({name: iter(ids[name][READ_AGAIN:]) for name in RULES})
            for which, figures in (("the same matches", again), ("new matches", once)):
                print(f"  {title} of {which}, beside python-chess")
                in_turn({name: partial(figures, read, name) for name in RULES}, rounds)


def _simulated(path, game, version, count):
    """The ids of matches that another process played, so that this one has seen nothing of them."""
    words = ("simulate", game, "--rules-version", version, "-n", count, "--seed", 1, "--store", path, "--json")
    return [json.loads(line)["id"] for line in finish(spawn(*words)).splitlines()]


def commands(scratch, rounds):
    (scratch / "empty.py").write_text(EMPTY_APP)
    match_id = matchctl("simulate", "royal-four-ces", "--seed", 1, "--json").record["id"]
    matchctl("export", match_id, "-o", scratch / "log.jsonl")
    programs = {
        "empty Typer app --help": [sys.executable, scratch / "empty.py", "--help"],
        "--help": [PROGRAM, "--help"],
        "replay ID": [PROGRAM, "replay", match_id],
        "replay FILE": [PROGRAM, "replay", scratch / "log.jsonl"],
    }
    medians = in_turn({name: partial(run_timed, words, 7) for name, words in programs.items()}, rounds)
    for name in list(programs)[1:]:
        ratio(medians, "ms", name, "empty Typer app --help")


def _random_chess(games):
    rng, texts = Random(1), []
    for _ in range(games):
        board = chess.Board()
        while not board.is_game_over() and board.ply() < 120:
            board.push(rng.choice(list(board.legal_moves)))
        texts.append(str(chess.pgn.Game.from_board(board)))
    return "\n\n".join(texts)
