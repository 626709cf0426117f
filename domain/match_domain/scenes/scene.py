"""What each game supplies in order to be shown."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Generic

from google.protobuf.message import Message

from match_domain.engine.questions import StateT
from match_domain.scenes.parts import Line, Part, Roll


class Scene(ABC, Generic[StateT]):
    """Shows one viewer's state under the players' names. It reads the state and never changes it."""

    # How each of the game's end conditions finishes the sentence "Ada wins ..." or "The match is drawn ...".
    conditions: ClassVar[dict[str, str]]
    # What each of the game's questions asks of a player, to follow "Your decision: ".
    prompts: ClassVar[dict[str, str]]
    # The actions that do least after the game's passive ones. The first that is legal is preselected.
    mild_actions: ClassVar[tuple[type[Message], ...]] = ()

    def __init__(self, state: StateT, names: Sequence[str]) -> None:
        self.state = state
        self._names = names

    def name(self, seat: int) -> str:
        return self._names[seat - 1]

    @abstractmethod
    def tell(self, event: Message) -> Line:
        """One of the game's events as a sentence. The state is still as it was before the event."""

    @abstractmethod
    def table(self) -> Sequence[Part]:
        """The table as it stands, from the opening on."""

    @abstractmethod
    def offer(self, seat: int, action: Message) -> tuple[str, str]:
        """A legal action in words: a short heading that groups it with its like, and what it does."""

    @abstractmethod
    def taps(self, seat: int, action: Message) -> tuple[str, ...]:
        """The pieces of the table that a player taps to make a legal action, in order. Empty if it touches none.

        A piece's name tells nothing that the viewer does not know, and holds while the piece stays in place.
        """

    def situation(self, seat: int) -> str:
        """What the seat's open decision is about, in a sentence that stays in view while the seat decides."""
        return ""

    def why_no_choice(self, seat: int) -> str:
        """Why the seat can only decline, in a sentence. Asked only when its one legal action is a passive one."""
        return ""

    @abstractmethod
    def standing(self, seat: int) -> dict[str, int]:
        """The game's own public measures of how a seat is doing, under the same names throughout."""

    @abstractmethod
    def rolls(self, event: Message) -> Sequence[Roll]:
        """The dice that an event reports. The state is still as it was before the event."""
