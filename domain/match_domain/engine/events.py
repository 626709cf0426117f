"""Events as rules emit them, and the table in which a game finds what each does to the state."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn, ParamSpec, TypeVar

from google.protobuf.message import Message

from match_domain.engine.copying import quickly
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


def partly_secret(public: EventT, secret: EventT, to: Iterable[int]) -> Emitted:
    """An event whose public part is for everyone, and its secret part for some seats as well."""
    secret.MergeFrom(public)
    return quickly(Emitted, (secret, tuple(sorted(to)), public))


class Kept(Emitted):
    """An event that is emitted again and again."""

    # The log keeps the event's bytes here.
    encoded: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Emitted, tuple(self)


@dataclass(slots=True)
class Recurring:
    """An event that play keeps coming back to. It is made, read and encoded once."""

    event: Kept
    handler: Handler[Any, Any]
    reading: Any


class ForeignEventError(ValueError):
    """An event that the game has no handler for: another game's, or one that was left out of its table."""


class EventHandlers(dict[type[Message], Handler[StateT, Any]]):
    """A handler for each type of event. Looking up any other type raises.

    Handlers are the only place where state changes. They decide nothing and never ask who is looking.
    A loop over a repeated field is quicker over its copy, `[:]`, so the frequent ones take that.
    """

    def __init__(self) -> None:
        # For the kinds whose handler is given a reading: what reads it, and that handler.
        self.in_two_steps: dict[type[Message], tuple[Callable[[Any], Any], Handler[StateT, Any]]] = {}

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
    ) -> Callable[[Handler[StateT, ReadingT]], Handler[StateT, ReadingT]]:
        """Like `on`, for a frequent event. The handler is given `read(event)`, and may not change it.

        A reading outlives its event, so it holds plain values and no part of the message.
        """

        def enter(handler: Handler[StateT, ReadingT]) -> Handler[StateT, ReadingT]:
            self.on(kind)(lambda state, event: handler(state, read(event)))
            self.in_two_steps[kind] = read, handler
            return handler

        return enter

    def step_for(self, event: Message) -> Step:
        read, handler = self.in_two_steps.get(type(event)) or (None, self[type(event)])
        return handler, read(event) if read else event

    def recurring(self, make: Callable[P, Message | Emitted]) -> Callable[P, Recurring]:
        """A decorator for a function that makes one of the game's own events, for `Game.emit_recurring`."""

        def prepare(*arguments: P.args, **named: P.kwargs) -> Recurring:
            event = make(*arguments, **named)
            kept = quickly(Kept, event if isinstance(event, Emitted) else (event, None, None))
            return Recurring(kept, *self.step_for(kept.full))

        return shared(prepare)

    def already_read(self, event: Message, reading: object) -> Recurring:
        """An event for everyone, from a maker that has at hand what its `on_reading` would read."""
        return Recurring(quickly(Kept, (event, None, None)), self.in_two_steps[type(event)][1], reading)

    def changes_nothing(self, *kinds: type[Message]) -> None:
        """Enter the events that only tell what happened, and leave the state as it is."""
        for kind in kinds:
            self.on(kind)(lambda state, event: None)

    def __missing__(self, kind: type[Message]) -> NoReturn:
        raise ForeignEventError(f"This game has no handler for the event {kind.DESCRIPTOR.full_name}.")
