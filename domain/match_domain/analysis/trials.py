"""Tries actions out, over guesses at what is hidden and rolls of the dice."""

from collections.abc import Sequence
from math import fsum
from random import Random
from typing import Any, NamedTuple

from google.protobuf.message import Message

from match_domain.analysis.knowledge import Knowledge
from match_domain.analysis.win_chances import win_chances
from match_domain.engine.chance import Chance
from match_domain.engine.game import Game
from match_domain.engine.lookahead import Effort
from match_domain.games import lookahead_of

# A draw's purpose, its number of outcomes, and how many like it came before in the trial.
_Roll = tuple[str, int, int]


class EvenDice:
    """Fair dice for a series of trials. Over the series, a roll shows every face once before it shows any twice.

    An average over them settles far sooner than over free dice, and two actions in one trial meet the same luck.
    """

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._faces: dict[_Roll, list[int]] = {}

    def for_trial(self, trial: int) -> Chance:
        return _TrialChance(self, trial)

    def face(self, roll: _Roll, trial: int) -> int:
        faces = self._faces.setdefault(roll, [])
        while len(faces) <= trial:
            faces += sorted(range(roll[1]), key=lambda _: self._rng.random())
        return faces[trial]


class _TrialChance(Chance):
    def __init__(self, dice: EvenDice, trial: int) -> None:
        super().__init__()
        self._dice, self._trial = dice, trial
        self._rolled: dict[str, int] = {}

    def _pick(self, purpose: str, outcomes: Sequence[object]) -> int:
        before = self._rolled.get(purpose, 0)
        self._rolled[purpose] = before + 1
        return self._dice.face((purpose, len(outcomes), before), self._trial)


class Line(NamedTuple):
    """An action, and perhaps another that the seat plays as soon as it can after that."""

    action: Message
    then: Message | None = None


class Trials:
    """The trials of one seat's decision, which use only what that seat knows."""

    def __init__(self, known: Knowledge, rng: Random) -> None:
        self.steps = 0
        self._seat, self._rng, self._count = known.viewer, rng, 0
        self._guess, self._dice = known.guesser(), EvenDice(rng)
        self._greedy, self._chances = known.spec.greedy, win_chances(known.spec)
        self._turn, self._half_made = lookahead_of(known.spec).turn, lookahead_of(known.spec).half_made

    def run(self, lines: Sequence[Line], effort: Effort) -> list[float]:
        """The seat's win chance after each line, over a batch of trials. One that uses up the steps is cut short."""
        limit, next_batch = self.steps + effort.steps, self._count + effort.batch
        trials = [self._trial(lines, effort)]
        while self._count < next_batch and self.steps < limit:
            trials.append(self._trial(lines, effort))
        self._count = next_batch
        return [fsum(of_line) / len(trials) for of_line in zip(*trials, strict=True)]

    def _trial(self, lines: Sequence[Line], effort: Effort) -> list[float]:
        """All the lines meet one new guess and one new set of dice."""
        guess, chances = self._guess(self._rng), []
        for line in lines:
            game = guess.copy()
            game.chance = self._dice.for_trial(self._count)
            self._play(game, line, effort)
            chances.append(self._chances.of(game)[self._seat - 1])
        self._count += 1
        self.steps += 2 * len(lines)
        return chances

    def _play(self, game: Game[Any], line: Line, effort: Effort) -> None:
        (action, then), turn, turns_left = line, self._turn(game.state), effort.turns
        game.act(self._seat, action, "")
        if effort.at_once and self._turn(game.state) != turn:
            return
        game.play_on()
        for _ in range(effort.depth):
            if (now := self._turn(game.state)) != turn:
                turn, turns_left = now, turns_left - 1
            if game.result is not None or turns_left <= 0:
                break
            if then is not None and then in game.legal_actions(self._seat):
                game.play(self._seat, then)
                then, self.steps = None, self.steps + 1
            else:
                self._step(game)
        while self._half_made and game.result is None and self._half_made(game.state):
            self._step(game)

    def _step(self, game: Game[Any]) -> None:
        seat = min(game.questions())
        legal = game.legal_actions(seat)
        game.play(seat, self._greedy(game, seat, legal, self._rng) if len(legal) > 1 else legal[0])
        self.steps += 1
