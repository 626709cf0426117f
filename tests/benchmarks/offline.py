"""Rules, replay, audit and the command line, each beside a peer in Python."""

import io
import sys
from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random

import chess
import chess.pgn
import open_spiel.python.games.block_dominoes  # noqa: F401 (registers the game)
import pyspiel

from match_api.v1.audit_pb2 import Verdict
from match_domain.games import GAMES
from match_domain.log.audit import audit
from match_domain.log.replay import replay
from match_service.store import Store
from tests.benchmarks.playouts import steps_a_second
from tests.benchmarks.rounds import in_turn, rate, ratio, run_timed
from tests.support.processes import matchctl

PROGRAM = Path(sys.executable).with_name("matchctl")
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

    peers = {
        "dominoes": lambda: {"steps_per_s": rate(partial(dominoes, True))},
        "dominoes, decisions only": lambda: {"steps_per_s": rate(partial(dominoes, False))},
    }
    games = {name: lambda name=name: {"steps_per_s": steps_a_second(name, 2)} for name in GAMES}
    medians = in_turn(peers | games, rounds)
    for name in GAMES:
        ratio(medians, "steps_per_s", name, "dominoes")


def logs(scratch, rounds):
    pgn, path = _random_chess(40), scratch / "matches.sqlite"
    ids = {
        game: [
            one["id"]
            for one in matchctl(
                "simulate", game, "--rules-version", 1, "-n", 8, "--seed", 1, "--store", path, "--json"
            ).records
        ]
        for game in GAMES
    }

    def read_pgn():
        file = io.StringIO(pgn)
        return sum(sum(1 for _ in game.mainline_moves()) for game in iter(lambda: chess.pgn.read_game(file), None))

    def audited(match_id):
        report = audit(store.matches.entries(match_id))
        assert report.verdict == Verdict.VERDICT_CLEAN
        return report.entries

    def chess_figures():
        return dict.fromkeys(("replay_per_s", "audit_per_s"), rate(read_pgn))

    def figures(game):
        return {
            "replay_per_s": rate(lambda: sum(replay(store.matches.entries(one)).number for one in ids[game]), 1),
            "audit_per_s": rate(lambda: sum(map(audited, ids[game])), 1),
        }

    with closing(Store(path)) as store:
        medians = in_turn({"python-chess": chess_figures} | {game: partial(figures, game) for game in GAMES}, rounds)
    for key in ("replay_per_s", "audit_per_s"):
        for game in GAMES:
            ratio(medians, key, game, "python-chess")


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
