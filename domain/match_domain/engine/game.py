"""The base class of every game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Self, TypeVar

from google.protobuf.message import Message

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1.games_pb2 import Ending, MatchEnded, PlayBegan, SeatLeft
from match_domain.engine.chance import Chance, RecordedChance
from match_domain.engine.copying import quickly
from match_domain.engine.errors import MatchError
from match_domain.engine.events import Emitted, EventHandlers, Recurring, Step, partly_secret
from match_domain.engine.questions import OpenQuestions, QuestionTable, StateT, open_questions

IndexT = TypeVar("IndexT")


@dataclass(frozen=True)
class GameSetup:
    """What the first opening fixes for a match and all its forks."""

    seats: int
    options: Mapping[str, str]
    materials: Any
    rules_version: int
    _indexes: dict[object, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def indexed(self, index: Callable[[Any], IndexT]) -> IndexT:
        """`index(materials)`, made once for all the matches that share this setup."""
        if index not in self._indexes:
            self._indexes[index] = index(self.materials)
        found: IndexT = self._indexes[index]
        return found


EventT = TypeVar("EventT", bound=Message)

_SHARED_EVENTS = frozenset((PlayBegan, SeatLeft, MatchEnded))
# It refuses every draw, so it never changes.
_NO_CHANCE = RecordedChance(())


def other(seat: int) -> int:
    """The opponent, in a game of two."""
    return 3 - seat


class Game(ABC, Generic[StateT]):
    """One game in play: a state, and the rules that emit events into it.

    The same class holds the full state and a viewer's. `start`, `act`, `withdraw` and `take_forced_step` run on
    the full state only; everything else must work from what one viewer was sent.
    """

    # From the game's events.py and turns.py.
    handlers: ClassVar[EventHandlers[Any]]
    question_table: ClassVar[QuestionTable[Any]]
    # The actions that do least, in order of preference (G7).
    passive_actions: ClassVar[tuple[type[Message], ...]] = ()
    # The actions that may carry free text.
    actions_with_text: ClassVar[tuple[type[Message], ...]] = ()
    # Whether a replay looks events up in place of reading them. That pays only if some nine in ten were met before.
    events_recur: ClassVar[bool] = False
    # The numbers and flags in events and views that may be hidden from any viewer but the message's own `seat`.
    secret_numbers: ClassVar[tuple[tuple[type[Message], str], ...]] = ()

    def __init__(self, setup: GameSetup, state: StateT) -> None:
        self.state = state
        self.seats = range(1, setup.seats + 1)
        self.began = False
        # Those who have given up, and those of them whom the game has already taken out.
        self.resigned: set[int] = set()
        self.left: set[int] = set()
        self.result: MatchEnded | None = None
        self.chance: Chance = _NO_CHANCE
        self.emitted: list[Emitted] = []
        # Kept until the next event, as finding them can mean listing every legal action.
        self.cached_questions: OpenQuestions[StateT] | None = None

    @abstractmethod
    def start(self, decks: Mapping[int, Deck]) -> None:
        """Set up. `decks` has the checked deck of each seat that brought one."""

    @abstractmethod
    def objection(self, seat: int, action: Message) -> MatchError:
        """Why an action that is not among the legal ones is refused."""

    @abstractmethod
    def act(self, seat: int, action: Message, text: str) -> None:
        """Emit all that follows from a legal action."""

    @abstractmethod
    def view(self) -> Message:
        """This state as the game's View message."""

    def copy(self) -> Self:
        """A game that goes on by itself, once it is given a `chance` of its own."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self))
        copy.state, copy.resigned, copy.left = self.state.copy(), self.resigned.copy(), self.left.copy()
        copy.chance, copy.emitted = _NO_CHANCE, []
        return copy

    def questions(self) -> dict[int, str]:
        """Who must act, and a word for what each is asked."""
        return {seat: question.word for seat, (question, _) in self.open_questions().items()}

    def legal_actions(self, seat: int) -> Sequence[Message]:
        """All that a seat may do, which is nothing unless it is asked. The list is shared, so do not change it."""
        asked = self.open_questions().get(seat)
        if asked is None:
            return ()
        question, listed = asked
        return listed or question.choices(self.state, seat)

    def can_only_decline(self, seat: int) -> bool:
        """Whether the seat is asked, and its one legal action is a passive one. That may be its secret (G4)."""
        legal = self.legal_actions(seat)
        return len(legal) == 1 and isinstance(legal[0], self.passive_actions)

    def open_questions(self) -> OpenQuestions[StateT]:
        if self.cached_questions is None:
            self.cached_questions = open_questions(self.question_table, self.state)
        return self.cached_questions

    def take_forced_step(self) -> bool:
        """Emit the next step that needs no seat's word, and say whether there was one. Use public facts only (G4)."""
        return False

    def play_on(self) -> None:
        """Until a seat has a choice or the match is over. It follows every `start`, `act` and `withdraw`."""
        while self.result is None and self.take_forced_step():
            pass

    def play(self, seat: int, action: Message, text: str = "") -> None:
        """Make a legal action, and every forced step after it."""
        self.act(seat, action, text)
        self.play_on()

    def contenders(self) -> set[int]:
        """The seats that can still win."""
        return set(self.seats) - self.left

    def withdraw(self, seat: int) -> None:
        """Take a resigned seat out while two or more others play on (G1)."""
        self.emit(SeatLeft(seat=seat))

    def default_action(self, seat: int) -> Message:
        """What a timeout plays: a passive action, or else a random one, as a fixed one could tell a secret (G7)."""
        legal = self.legal_actions(seat)
        for kind in self.passive_actions:
            for action in legal:
                if isinstance(action, kind):
                    return action
        return self.chance.choose("default action", legal)

    def apply(self, event: Message) -> None:
        """Change the state by one event. One that is not this game's raises ForeignEventError, and changes nothing."""
        self.cached_questions = None
        kind = type(event)
        if kind not in _SHARED_EVENTS:
            self.handlers[kind](self.state, event)
        elif isinstance(event, MatchEnded):
            self.result = event
        elif isinstance(event, SeatLeft):
            self.handlers[kind](self.state, event)
            self.left.add(event.seat)
        else:
            self.began = True

    @classmethod
    def step_for(cls, event: Message) -> Step | Message:
        """An event made ready for `apply_steps`. Those that all games share stay as they are."""
        return event if type(event) in _SHARED_EVENTS else cls.handlers.step_for(event)

    def apply_steps(self, steps: Iterable[Step | Message]) -> None:
        """The same as applying their events, and quicker."""
        self.cached_questions = None
        state = self.state
        for step in steps:
            if isinstance(step, tuple):
                handler, reading = step
                handler(state, reading)
            else:
                # The game may keep it as its result, and hand that out.
                self.apply(deepcopy(step))

    def emit(self, event: Message) -> None:
        """Tell everyone. The event is applied at once, so later steps see it."""
        self.emitted.append(quickly(Emitted, (event, None, None)))
        self.apply(event)

    def emit_recurring(self, *events: Recurring) -> None:
        """The same as `emit` or `emit_private` for each, and quicker."""
        self.cached_questions = None
        emitted, state = self.emitted, self.state
        for recurring in events:
            emitted.append(recurring.event)
            handler = recurring.handler
            handler(state, recurring.reading)

    def emit_private(self, public: EventT, secret: EventT, *, to: Iterable[int]) -> None:
        """Tell everyone the public part of an event, and some seats the secret part as well."""
        self.emitted.append(partly_secret(public, secret, to))
        self.apply(secret)

    def roll(self, purpose: str, sides: int) -> int:
        return self.chance.choose(purpose, range(1, sides + 1))

    def finish(self, winners: Iterable[int], condition: str, ending: Ending.ValueType = Ending.ENDING_RULES) -> None:
        # Seats that resigned before a fork was seated are taken out one by one, and play may end in between.
        if standing := set(winners) - self.resigned:
            self.emit(MatchEnded(winners=sorted(standing), ending=ending, condition=condition))
        else:
            self.finish_drawn((), condition, ending)

    def finish_drawn(
        self, seats: Iterable[int], condition: str, ending: Ending.ValueType = Ending.ENDING_RULES
    ) -> None:
        standing = set(seats) - self.resigned or set(self.seats) - self.resigned
        self.emit(MatchEnded(drawn=sorted(standing), ending=ending, condition=condition))
