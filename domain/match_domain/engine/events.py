"""The table in which a game finds what each of its events does to the state."""

from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from google.protobuf.message import Message

StateT = TypeVar("StateT")
EventT = TypeVar("EventT", bound=Message)

Handler = Callable[[StateT, EventT], None]


class ForeignEventError(ValueError):
    """An event that the game has no handler for: another game's, or one that was left out of its table."""


class EventHandlers(dict[type[Message], Handler[StateT, Any]]):
    """A handler for each type of event. Looking up any other type raises.

    Handlers are the only place where state changes. They decide nothing and never ask who is looking.
    """

    def on(self, kind: type[EventT]) -> Callable[[Handler[StateT, EventT]], Handler[StateT, Any]]:
        """A decorator that enters a function as the handler of a type of event. Stack it for several types."""

        def enter(handler: Handler[StateT, EventT]) -> Handler[StateT, Any]:
            if kind in self:
                raise TypeError(f"{kind.DESCRIPTOR.full_name} has two handlers.")
            self[kind] = handler
            return handler

        return enter

    def changes_nothing(self, *kinds: type[Message]) -> None:
        """Enter the events that only tell what happened, and leave the state as it is."""
        for kind in kinds:
            self.on(kind)(lambda state, event: None)

    def __missing__(self, kind: type[Message]) -> NoReturn:
        raise ForeignEventError(f"This game has no handler for the event {kind.DESCRIPTOR.full_name}.")
