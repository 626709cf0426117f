"""Logged events made ready to apply, for a game whose events mostly recur."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any

from google.protobuf.message import Message

from match_api.v1.log_pb2 import Event
from match_domain.engine.events import Step
from match_domain.engine.game import Game
from match_domain.engine.messages import keep, shared
from match_domain.match.envelopes import event_in, own_envelope


class Steps:
    """One game's events by their bytes, in an entry's form or a sight's."""

    def __init__(self, game: type[Game[Any]], view: type[Message], form: Any) -> None:
        self._game, self._in_entry = game, form is Event
        self._envelope_in, self._in_two_steps = own_envelope(view), game.handlers.in_two_steps
        self._encode: Callable[[Any], bytes] = form.SerializeToString
        self._known: dict[bytes, Step | Message] = {}

    def of(self, events: Sequence[Any]) -> list[Step | Message]:
        find, encode = self._known.get, self._encode
        return [find(encoded := encode(logged)) or self._learn(logged, encoded) for logged in events]

    def _learn(self, logged: Any, encoded: bytes) -> Step | Message:
        fact = logged.full if self._in_entry else logged
        envelope = self._envelope_in(fact)
        name = envelope.WhichOneof("kind")
        event = getattr(envelope, name) if name else event_in(fact)
        step: Step | Message
        if two_steps := self._in_two_steps.get(type(event)):
            read, handler = two_steps
            step = handler, read(event)
        else:
            # The event is part of the caller's entry, so only a copy may be kept.
            step = self._game.step_for(deepcopy(event))
        keep(self._known, encoded, step)
        return step


steps_of = shared(Steps)
