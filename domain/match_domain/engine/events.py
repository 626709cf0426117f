"""Events as rules emit them, and the table in which a game finds what each does to the state."""

from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn, ParamSpec, TypeVar

from google.protobuf.message import Message

from match_domain.engine.messages import shared

P = ParamSpec("P")
ReadingT = TypeVar("ReadingT")
StateT = TypeVar("StateT")
EventT = TypeVar("EventT", bound=Message)

Handler = Callable[[StateT, ReadingT], None]
# An event that is ready to apply: its handler, and what that is given with the state.
Step = tuple[Handler[Any, Any], Any]


class Emitted(NamedTuple):
    full: Message
    # None means everyone.
    audience: tuple[int, ...] | None
    public: Message | None


class Recurring(Emitted):
    """An event for everyone that play keeps coming back to. It is made, read and encoded once."""

    handler: Handler[Any, Any]
    reading: Any
    # The log keeps the event's bytes here.
    encoded: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Emitted, tuple(self)


class ForeignEventError(ValueError):
    """An event that the game has no handler for: another game's, or one that was left out of its table."""


class EventHandlers(dict[type[Message], Handler[StateT, Any]]):
    """A handler for each type of event. Looking up any other type raises.

    Handlers are the only place where state changes. They decide nothing and never ask who is looking.
    A loop over a repeated field is quicker over its copy, `[:]`, so the frequent ones take that.
    """

    def __init__(self) -> None:
        self._in_two_steps: dict[type[Message], tuple[Callable[[Any], Any], Handler[StateT, Any]]] = {}

    def on(self, kind: type[EventT]) -> Callable[[Handler[StateT, EventT]], Handler[StateT, Any]]:
        """A decorator that enters a function as the handler of a type of event. Stack it for several types."""

        def enter(handler: Handler[StateT, EventT]) -> Handler[StateT, Any]:
            if kind in self:
                raise TypeError(f"{kind.DESCRIPTOR.full_name} has two handlers.")
            self[kind] = handler
            return handler

        return enter

    def on_reading(
        self, kind: type[EventT], read: Callable[[EventT], ReadingT]
    ) -> Callable[[Handler[StateT, ReadingT]], None]:
        """Like `on`, for an event that is slow to read. The handler is given `read(event)`, and may not change it."""

        def enter(handler: Handler[StateT, ReadingT]) -> None:
            self.on(kind)(lambda state, event: handler(state, read(event)))
            self._in_two_steps[kind] = read, handler

        return enter

    def step_for(self, event: Message) -> Step:
        read, handler = self._in_two_steps.get(type(event)) or (None, self[type(event)])
        return handler, read(event) if read else event

    def recurring(self, make: Callable[P, Message]) -> Callable[P, Recurring]:
        """A decorator for a function that makes one of the game's own events, for `Game.emit_recurring`."""

        def prepare(*arguments: P.args, **named: P.kwargs) -> Recurring:
            event = make(*arguments, **named)
            made = Recurring(event, None, None)
            made.handler, made.reading = self.step_for(event)
            return made

        return shared(prepare)

    def changes_nothing(self, *kinds: type[Message]) -> None:
        """Enter the events that only tell what happened, and leave the state as it is."""
        for kind in kinds:
            self.on(kind)(lambda state, event: None)

    def __missing__(self, kind: type[Message]) -> NoReturn:
        raise ForeignEventError(f"This game has no handler for the event {kind.DESCRIPTOR.full_name}.")
