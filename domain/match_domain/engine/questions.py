"""The table in which a game finds what each phase asks, of whom, and what may be answered."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Generic, Protocol, Self, TypeVar

from google.protobuf.message import Message


class GamePhase(Enum):
    """The base of a game's phases."""

    # A phase is looked up after every step, and an enum's own hash is slow.
    __hash__ = object.__hash__


class GameState(Protocol):
    @property
    def phase(self) -> Enum: ...

    def copy(self) -> Self:
        """One that shares nothing that an event can change. A search makes thousands, so it must be quick."""


StateT = TypeVar("StateT", bound=GameState)


@dataclass(frozen=True, slots=True)
class Question(Generic[StateT]):
    """Something that a game asks. Whether it arises, and for whom, must follow from public facts alone (G4)."""

    # Its name in a decision, such as "turn".
    word: str
    # Who is asked. With nobody, the question does not arise.
    seats: Callable[[StateT], Iterable[int]]
    # The legal actions of a seat that is asked: at least one, and at most 500.
    choices: Callable[[StateT, int], Sequence[Message]]
    # If set, a seat with fewer choices is not asked. Only for choices that every viewer can count that far.
    min_choices: int = 0


# For every phase, its questions in order. The first that arises is the one that is asked.
QuestionTable = Mapping[Enum, Sequence[Question[StateT]]]
# For each seat that is asked: its question, and its choices if `min_choices` had them listed already.
OpenQuestions = dict[int, tuple[Question[StateT], Sequence[Message]]]


def open_questions(table: QuestionTable[StateT], state: StateT) -> OpenQuestions[StateT]:
    asked: OpenQuestions[StateT] = {}
    for question in table[state.phase]:
        for seat in question.seats(state):
            listed = question.choices(state, seat) if question.min_choices else ()
            if len(listed) >= question.min_choices:
                asked[seat] = question, listed
        if asked:
            break
    return asked
