"""What a game supplies so that its positions can be sampled, weighed and searched."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Generic, NamedTuple

from google.protobuf.message import Message

from match_domain.engine.game import Game, GameSetup
from match_domain.engine.questions import StateT

# Makes a copy of a viewer's state whole, by inventing all that is hidden from that viewer.
FillIn = Callable[[StateT, Random], None]


class Effort(NamedTuple):
    """How hard to look at one decision. It is counted in steps and not in time, so that a seed repeats anywhere."""

    # A step is one action played, or one position weighed.
    steps: int
    # After an action, greedy bots play on until so many turns have ended, but for no more than `depth` actions.
    turns: int = 0
    depth: int = 0
    # The most actions that are tried.
    width: int = 24
    # The win chance by which an action must beat the favourite, beyond `caution` standard errors.
    margin: float = 0.005
    caution: float = 0.5
    # How far out the first trial may be in comparing two actions. With less, actions are dropped sooner.
    doubt: float = 0.04
    # So many trials count as one. With a die's number of sides, each batch shows all its faces.
    batch: int = 1
    # Whether an action that itself ends the turn is weighed at once, before the forced steps roll any dice.
    at_once: bool = False


@dataclass(frozen=True)
class Lookahead(Generic[StateT]):
    """One version of a game, as the search sees it. Its fitted weights are in weights.json beside it."""

    # From a viewer's game once play has begun, that viewer, and every event that it was sent.
    guesser: Callable[[Game[StateT], GameSetup, int, Iterable[Message]], FillIn[StateT]]
    # A row of numbers for each seat, from a whole state in play. Seats are weighed against each other, and one
    # without a row weighs 0, so a game of two needs only one row.
    features: Callable[[StateT], Mapping[int, Sequence[float]]]
    # Anything that changes when a turn ends.
    turn: Callable[[StateT], Hashable]
    # For the bot; for an analysis; and for an analysis's check of what seems a mistake.
    search: Effort
    first_look: Effort
    second_look: Effort
    # A seat's legal actions that are worth trying, the likeliest first, from its own game. Else they are drawn by lot.
    shortlist: Callable[[Game[StateT], int, Sequence[Message]], Sequence[Message]] | None = None
    # Whether an action is only half made, so that greedy bots must finish it before the position is weighed.
    half_made: Callable[[StateT], bool] | None = None
    # Whether an action commits its seat to nothing yet, so that it is neither a mistake nor the better action.
    binds_nothing: Callable[[StateT, int, Message], bool] | None = None
    # A row's score, which is the logarithm of its odds, brought within what the rules are sure to give.
    bounded: Callable[[Sequence[float], float], float] | None = None
    # Whether the first action only puts off the second, which can still follow. That is never called a mistake.
    puts_off: Callable[[Message, Message], bool] | None = None
    # What the bot alone tries, its favourite first, in place of the greedy action and the shortlist.
    candidates: Callable[[Game[StateT], int, Sequence[Message], Random], Sequence[Message]] | None = None
