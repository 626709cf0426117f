"""Turns what a program passes to the public classes into messages."""

from collections.abc import Mapping, Sequence

from google.protobuf.message import Message

from match_api.v1.games_pb2 import Choice, Materials
from match_api.v1.log_pb2 import Setting
from match_api.v1.service_pb2 import LegalAction, MatchPlan
from match_domain.engine.errors import MatchError, Reason
from match_domain.match.envelopes import unwrap, wrap


def as_settings(values: Mapping[str, object] | None) -> list[Setting]:
    return [Setting(name=name, value=str(value)) for name, value in (values or {}).items()]


def as_match_plan(
    game: str,
    players: Sequence[str],
    seats: int,
    options: Mapping[str, object] | None,
    labels: Mapping[str, object] | None,
    materials: Materials | None,
    private: bool,
    clock: int,
    hold: bool,
    rules_version: int,
) -> MatchPlan:
    return MatchPlan(
        game=game,
        players=players,
        seats=seats,
        options=as_settings(options),
        labels=as_settings(labels),
        materials=materials,
        private=private,
        clock_seconds=clock,
        hold=hold,
        rules_version=rules_version,
    )


def as_choice(action: Message) -> Choice:
    if isinstance(action, LegalAction):
        return action.choice
    if isinstance(action, Choice):
        return action
    if isinstance(action, type):
        message = f"{action.__name__} is a class, not an action. Make one, as in {action.__name__}()."
        raise MatchError(Reason.REASON_MALFORMED_ACTION, message)
    try:
        return wrap(Choice, action)
    except (KeyError, AttributeError):
        raise MatchError(Reason.REASON_MALFORMED_ACTION, f"A {type(action).__name__} is not an action.") from None


def as_action(action: Message) -> Message:
    """The game's own message."""
    if (inside := unwrap(as_choice(action))) is None:
        raise MatchError(Reason.REASON_MALFORMED_ACTION, "An empty choice is not an action.")
    return inside
