"""How well the search plays and the analysis judges: `uv run python -m tests.benchmarks.analysis PART [GAME]`.

Every seed here starts with its part's name, and every seed of the fitting with "fitting", so none is shared.
"""

import argparse
import os
import subprocess
import sys
from hashlib import sha256
from pathlib import Path
from random import Random
from statistics import fmean, stdev
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import numpy as np

from match_domain.analysis.bots import at_random, greedy
from match_domain.analysis.estimates import estimates
from match_domain.analysis.knowledge import asked_in
from match_domain.analysis.position import Position
from match_domain.analysis.review import account_of
from match_domain.analysis.search import search
from match_domain.analysis.win_chances import shares, win_chances
from match_domain.games import all_versions, find_game, scene_class, versions_of
from match_domain.match.envelopes import unwrap
from match_domain.match.opening import draft_opening
from matchctl.client.workers import usable_cores
from matchctl.files.log_file import log_text
from tests.support.matches import PLAYERS, plan_for, played


def dealt(spec, seats, seed):
    opening = draft_opening(plan_for(spec.id, seats, rules_version=spec.rules_version))
    return Position.dealt(opening, {}, sha256(seed.encode()).digest())


def play(position, bots, rng, before_each=lambda game: None):
    """Each seat's share of the result. `bots` has the seats that are not greedy."""
    game = position.game
    while asked := asked_in(game):
        before_each(game)
        seat = asked[0]
        position.apply(seat, bots.get(seat, greedy)(position.seen_by(seat), seat, rng))
    return shares(game.result, game.seats)


def mean_and_margin(values, places=3):
    return f"{fmean(values):.{places}f} ± {1.96 * stdev(values) / len(values) ** 0.5:.{places}f}"


class Forecasts:
    """Win chances from before each decision, beside what came of them."""

    def __init__(self, spec):
        self.model, self.chances, self.results = win_chances(spec), [], []

    def note(self, game):
        self.chances.append(self.model.of(game))

    def settle(self, result):
        self.results += [result] * (len(self.chances) - len(self.results))

    def __str__(self):
        chances, results = np.array(self.chances), np.array(self.results)
        return f"Brier skill {brier_skill(chances, results):.3f}, calibration {calibration(chances, results):.3f}"


def brier_skill(chances, results):
    """Against always giving each seat its overall share."""
    return 1 - np.mean((chances - results) ** 2) / np.mean((results - results.mean(axis=0)) ** 2)


def calibration(chances, results):
    """The mean gap between chance and result, in ten bins of equal width, weighted by their sizes."""
    bins = np.minimum(chances * 10, 9).astype(int).ravel()
    return np.abs(np.bincount(bins, (chances - results).ravel())).sum() / len(bins)


def logistic_chances(standings, results):
    """A multinomial logistic model of every seat's standings, fitted by Newton's method to these very matches."""
    inputs = np.column_stack([(standings - standings.mean(0)) / (standings.std(0) + 1e-9), np.ones(len(standings))])
    weights, seats = np.zeros((results.shape[1], inputs.shape[1])), range(results.shape[1])
    for _ in range(12):
        odds = np.exp(inputs @ weights.T)
        chances = odds / odds.sum(axis=1, keepdims=True)
        curvature = np.block(
            [[inputs.T * (chances[:, a] * ((a == b) - chances[:, b])) @ inputs for b in seats] for a in seats]
        )
        slope = ((results - chances).T @ inputs - weights).ravel()
        weights += np.linalg.solve(curvature + np.eye(len(slope)), slope).reshape(weights.shape)
    return chances


def strength(spec, seats, numbers):
    """`search` takes each seat in turn against greedy bots, with the same dice key for each seat."""
    won, times, forecasts = [], [], Forecasts(spec)

    def timed(known, seat, rng):
        began, action = process_time(), search(known, seat, rng)
        if len(known.game.legal_actions(seat)) > 1:
            times.append(process_time() - began)
        return action

    for number in numbers:
        deal, place = divmod(number, seats)
        position = dealt(spec, seats, f"strength {deal}")
        result = play(position, {place + 1: timed}, Random(f"strength {number}"), forecasts.note)
        forecasts.settle(result)
        won.append(result[place])
    by_seat = " ".join(f"{fmean(won[place::seats]):.2f}" for place in range(seats))
    return (
        f"search wins {mean_and_margin(won)} (by seat {by_seat}), {sum(0 < one < 1 for one in won)} drawn;"
        f" a decision takes {fmean(times) * 1000:.0f} ms, at most {max(times) * 1000:.0f}; {forecasts}"
    )


def chances(spec, seats, numbers):
    forecasts, standings, scene = Forecasts(spec), [], scene_class(spec.id)

    def note(game):
        forecasts.note(game)
        table = scene(game.state, PLAYERS)
        standings.append([value for seat in game.seats for value in table.standing(seat).values()])

    for number in numbers:
        forecasts.settle(play(dealt(spec, seats, f"chances {number}"), {}, Random(f"chances {number}"), note))
    results = np.array(forecasts.results)
    baseline = brier_skill(logistic_chances(np.array(standings, float), results), results)
    return f"{forecasts}; the public standings' skill is {baseline:.3f}"


def chances_with_random(spec, seats, numbers):
    forecasts = Forecasts(spec)
    for number in numbers:
        bots, seed = {number % seats + 1: at_random}, f"random {number}"
        forecasts.settle(play(dealt(spec, seats, seed), bots, Random(seed), forecasts.note))
    return str(forecasts)


def log_of(spec, seats, seed, bots="greedy"):
    return played(spec.id, seed, bots, seats=seats, rules_version=spec.rules_version)


def luck(spec, seats, numbers):
    logs = (log_of(spec, seats, f"luck {number}") for number in numbers)
    totals = [sum(estimate.luck[0] for estimate in estimates(log, choices=False)) for log in logs]
    return f"seat 1's mean luck is {mean_and_margin(totals)}"


def loss(spec, seats, numbers):
    """A random seat, in each place in turn, beside the mean of its greedy opponents."""
    charged, net_losses, won = [], [], []
    for number in numbers:
        bots = ["random" if place == number % seats else "greedy" for place in range(seats)]
        entries = log_of(spec, seats, f"loss {number}", bots)
        found = list(estimates(entries, luck=False))
        accounts = [account_of(seat, entries, found) for seat in range(1, seats + 1)]
        own = accounts.pop(number % seats)
        charged.append((own.loss, fmean(one.loss for one in accounts)))
        net_losses.append(own.net_loss)
        won.append(own.last)
    more = sum(random > greedy for random, greedy in charged)
    means = " and ".join(f"{fmean(one):.2f}" for one in zip(*charged, strict=True))
    return (
        f"random is charged more in {more} of {len(charged)}; mean losses {means};"
        f" it loses more than it is given in {sum(one > 0 for one in net_losses)}, and wins {fmean(won):.3f}"
    )


def mistakes(spec, seats, numbers, playouts=150):
    """Each greedy match's top mistake, played out both ways by greedy bots from samples of what its seat knew."""
    claimed, found = [], []
    for number in numbers:
        entries = log_of(spec, seats, f"mistakes {number}")
        top = max((one for one in estimates(entries, luck=False) if one.choosing), key=lambda one: one.choosing.loss)
        seat, actions = top.choosing.seat, (top.choosing.best, entries[top.entry - 1].cause.action.choice)
        known, gaps = Position.after(entries[: top.entry - 1], b"").seen_by(seat), []
        for playout in range(playouts):
            sample = Position.sample(known, Random(f"mistakes {number} {playout}"))
            better, worse = (finished(sample.copy(), seat, unwrap(action), Random(playout)) for action in actions)
            gaps.append(better - worse)
        claimed.append(top.choosing.loss)
        found.append(fmean(gaps))
    return f"top mistakes are said to cost {fmean(claimed):.3f}, and played out cost {mean_and_margin(found)}"


def finished(sample, seat, action, rng):
    """The seat's share of the result. A sample tells no other seat's knowledge, so the bots are given it whole."""
    sample.apply(seat, action)
    game = sample.game
    while asked := asked_in(game):
        sample.apply(asked[0], sample.spec.greedy(game, asked[0], game.legal_actions(asked[0]), rng))
    return shares(game.result, game.seats)[seat - 1]


def time_to_analyse(spec, seats, numbers):
    """The whole command, on the greedy match of median length."""
    entries = sorted((log_of(spec, seats, f"time {number}") for number in numbers), key=len)[len(numbers) // 2]
    with TemporaryDirectory() as folder:
        path = Path(folder, "match.jsonl")
        path.write_text(log_text(entries), encoding="utf-8")
        command, home = [sys.executable, "-m", "matchctl", "analyse", path], {"MATCHCTL_HOME": folder}
        began, used = perf_counter(), children_time()
        subprocess.run(command, env=os.environ | home, capture_output=True, check=True)
        took, used = perf_counter() - began, children_time() - used
    return f"analyse of {len(entries)} entries takes {took:.1f} s on {usable_cores()} cores, and {used:.1f} s of CPU"


def children_time():
    return os.times().children_user + os.times().children_system


PARTS = {
    "strength": (strength, 400),
    "chances": (chances, 1000),
    "random": (chances_with_random, 300),
    "luck": (luck, 100),
    "loss": (loss, 40),
    "mistakes": (mistakes, 8),
    "time": (time_to_analyse, 15),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("game", nargs="?", help="all, if none is named")
    parser.add_argument("version", nargs="?", type=int, help="all, if none is named")
    parser.add_argument("-n", type=int, help="how many matches")
    parser.add_argument("--first", type=int, default=0, help="the first match's number; tune from 100000 on")
    parser.add_argument("--seats", type=int)
    asked = parser.parse_args()
    part, usual = PARTS[asked.part]
    specs = versions_of(asked.game) if asked.game else all_versions()
    for spec in [find_game(asked.game, asked.version)] if asked.version else specs:
        seats, count, began = asked.seats or spec.seat_counts[0], asked.n or usual, process_time()
        found = part(spec, seats, range(asked.first, asked.first + count))
        took = process_time() - began
        print(f"{spec.id} {spec.rules_version}, {seats} seats, {count} matches, {took:.0f} s: {found}", flush=True)


if __name__ == "__main__":
    main()
