"""Fit a game's win chances to self-play, and write its weights: `uv run scripts/fit_win_chances.py GAME VERSION`."""

import json
import sys
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from self_play import Floats, Played, Settings, self_play

from match_domain.engine.spec import GameSpec
from match_domain.games import find_game

_BATCH = 512
_HELD_OUT = 10
_DIGITS = 5

Index = NDArray[np.intp] | slice


class Positions:
    """All the positions of some matches, end to end."""

    def __init__(self, matches: Sequence[Played]) -> None:
        depth = max(match.rows.shape[1] for match in matches)
        padding = [((0, 0), (0, depth - match.rows.shape[1])) for match in matches]
        self.rows = np.concatenate([np.pad(m.rows, (*pad, (0, 0))) for m, pad in zip(matches, padding, strict=True)])
        self.row_seats = np.concatenate(
            [np.pad(m.row_seats, pad, constant_values=-1) for m, pad in zip(matches, padding, strict=True)]
        ).astype(np.intp)
        self.in_play = np.concatenate([match.in_play for match in matches])
        self.explored = np.concatenate([match.explored for match in matches])
        self.lengths = np.array([len(match.rows) for match in matches])
        self.results = np.repeat([match.result for match in matches], self.lengths, axis=0)
        # Those after which only greedy actions were played, so that the result is a fair sample of their worth.
        self.greedy = np.flatnonzero(np.concatenate([np.cumsum(m.explored[::-1])[::-1] == 0 for m in matches]))

    def targets(self, estimates: Floats, trace: float) -> Floats:
        """TD(lambda). Nothing is learnt across a random action, so these are the chances between greedy bots."""
        targets, ends = self.results.copy(), np.cumsum(self.lengths)
        for back in range(1, self.lengths.max() + 1):
            here = (ends - back)[self.lengths >= back]
            if back > 1:
                targets[here] = trace * targets[here + 1] + (1 - trace) * estimates[here + 1]
            random = here[self.explored[here]]
            targets[random] = estimates[random]
        return targets


class Network:
    """A linear score for each row, plus one layer of rectified units, and a softmax over the seats."""

    def __init__(self, positions: Positions, units: int, rng: np.random.Generator) -> None:
        rows = positions.rows[positions.row_seats >= 0]
        self.mean = rows.mean(axis=0, dtype=np.float64).astype(np.float32)
        self.spread = np.maximum(rows.std(axis=0, dtype=np.float64), 0.05).astype(np.float32)
        # Column 0 is the linear score.
        self.weights = (rng.standard_normal((rows.shape[1], units + 1)) / np.sqrt(rows.shape[1])).astype(np.float32)
        self.weights[:, 0] = 0
        self.biases = np.zeros(units + 1, np.float32)
        self.gains = np.array([1, *rng.standard_normal(units) * 0.1], np.float32)
        self.parameters = (self.weights, self.biases, self.gains)

    def chances(self, positions: Positions, index: NDArray[np.intp], scale: float = 1) -> Floats:
        parts = np.array_split(index, len(index) // 8192 + 1)
        return np.concatenate([self._forward(positions, part, scale)[2] for part in parts])

    def gradients(self, positions: Positions, index: Index, targets: Floats) -> list[Floats]:
        """Of the cross-entropy."""
        inputs, levels, chances = self._forward(positions, index)
        errors = np.pad((chances - targets) / len(targets), ((0, 0), (0, 1)))
        by_row = np.take_along_axis(errors, positions.row_seats[index], axis=1).reshape(-1, 1)
        by_level = by_row * self.gains
        by_level[:, 1:] *= levels[:, 1:] > 0
        return [inputs.T @ by_level, by_level.sum(axis=0), (levels * by_row).sum(axis=0)]

    def as_fitted(self) -> dict[str, Any]:
        """For features as a game gives them, before any scaling."""
        weights = self.weights / self.spread[:, None]
        biases = self.biases - self.mean @ weights
        return {
            "bias": _short(biases[0] * self.gains[0]),
            "weights": [_short(weight * self.gains[0]) for weight in weights[:, 0]],
            "units": [
                {"gain": _short(gain), "bias": _short(bias), "weights": [_short(weight) for weight in column]}
                for gain, bias, column in zip(self.gains[1:], biases[1:], weights.T[1:], strict=True)
            ],
        }

    def _forward(self, positions: Positions, index: Index, scale: float = 1) -> tuple[Floats, Floats, Floats]:
        rows, seats, in_play = positions.rows[index], positions.row_seats[index], positions.in_play[index]
        inputs = (rows.reshape(-1, rows.shape[2]) - self.mean) / self.spread
        levels = inputs @ self.weights + self.biases
        levels[:, 1:] = np.maximum(levels[:, 1:], 0)
        # The last column takes the rows that are only padding.
        scores = np.zeros((len(rows), in_play.shape[1] + 1), np.float32)
        np.put_along_axis(scores, seats, (levels @ self.gains).reshape(seats.shape) * scale, axis=1)
        scores = np.where(in_play, scores[:, :-1], -np.inf)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return inputs, levels, odds / odds.sum(axis=1, keepdims=True)


def fit(positions: Positions, settings: Settings) -> Network:
    """By AdamW. The first epoch learns from the results alone, as there are no estimates yet to lean on."""
    rng, everything = np.random.default_rng(0), np.arange(len(positions.rows))
    network, targets, step = Network(positions, settings.units, rng), positions.results, 0
    moments = [(np.zeros_like(one), np.zeros_like(one)) for one in network.parameters]
    for epoch in range(settings.epochs):
        rate = settings.rate * (1 - epoch / settings.epochs)
        for batch in np.array_split(rng.permutation(everything), len(everything) // _BATCH + 1):
            step += 1
            gradients = network.gradients(positions, batch, targets[batch])
            for values, gradient, (mean, square) in zip(network.parameters, gradients, moments, strict=True):
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient * gradient - square)
                pull = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
                values -= rate * (pull + settings.decay * values)
        targets = positions.targets(network.chances(positions, everything), settings.trace)
    # Leaning on estimates leaves them too timid or too bold, which one factor mends.
    network.gains *= min(np.linspace(0.8, 1.4, 13), key=lambda scale: _brier(network, positions, scale))
    return network


def skill(network: Network, positions: Positions) -> float:
    results = positions.results[positions.greedy]
    return 1 - _brier(network, positions) / float(np.mean((results - results.mean(axis=0)) ** 2))


def write_weights(spec: GameSpec, network: Network) -> Path:
    name = "weights.json" if spec.rules_version == 1 else f"weights.v{spec.rules_version}.json"
    path = Path(str(files(f"{spec.package}.lookahead"))) / name
    text = json.dumps(network.as_fitted()).replace('{"gain"', '\n{"gain"').replace(", \n", ",\n")
    path.write_text(text + "\n", encoding="utf-8")
    return path


def _brier(network: Network, positions: Positions, scale: float = 1) -> float:
    chances = network.chances(positions, positions.greedy, scale)
    return float(np.mean((chances - positions.results[positions.greedy]) ** 2))


def _short(number: float) -> float:
    return float(f"{number:.{_DIGITS}g}")


def fit_and_write(spec: GameSpec, settings: Settings, matches: Sequence[Played]) -> None:
    cut = len(matches) - len(matches) // _HELD_OUT
    fitted, held_out = Positions(matches[:cut]), Positions(matches[cut:])
    network = fit(fitted, settings)
    print(f"Brier skill {skill(network, fitted):.3f}, and {skill(network, held_out):.3f} on the tenth held out.")
    print(f"Wrote {write_weights(spec, network)}.")


if __name__ == "__main__":
    if len(sys.argv) != 3 or not sys.argv[2].isdecimal():
        sys.exit(__doc__)
    chosen = find_game(sys.argv[1], int(sys.argv[2]))
    fit_and_write(chosen, Settings.of(chosen), list(self_play(chosen, Settings.of(chosen))))
