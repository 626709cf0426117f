"""Which causes a match accepts next, and the refusal for each that it does not."""

from collections.abc import Container

from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp
from google.protobuf.unknown_fields import UnknownFieldSet

from match_api.v1.log_pb2 import Cause, Join, Opening, Rewind, Timeout
from match_domain.engine.decks import deck_problems
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.engine.text import check_name
from match_domain.match.clocks import milliseconds, timestamp
from match_domain.match.envelopes import action_in, has_unknown_fields
from match_domain.match.opening import check_opening, check_rules_version, refuse_problems
from match_domain.match.rulings import check_ruling
from match_domain.match.state import MatchState

MAX_COMMAND_ID = 64
MAX_TEXT = 500
_ENTROPY_BYTES = range(16, 65)
_SEAT_CAUSES = ("join", "resignation", "timeout")


def check_cause(match: MatchState, cause: Cause, time: Timestamp) -> Message | None:
    """Refuse a cause that cannot come next. For an action, return the game's own message."""
    kind, seat = cause.WhichOneof("kind"), cause.seat
    if kind == "action":
        return check_action(match, seat, cause, time, None)
    if kind is None:
        raise bad_request("An entry needs a cause.")
    if kind in _SEAT_CAUSES:
        _check_seat(match, seat)
    elif seat:
        raise bad_request(f"No seat has a part in this {kind}.")
    check_command_id(cause.command_id)
    match kind:
        case "opening":
            _check_opening(match, cause.opening)
        case "join":
            _check_join(match, seat, cause.join)
        case "resignation" if has_unknown_fields(cause.resignation):
            raise bad_request("The resignation has fields that this server does not know.")
        case "resignation" if seat in match.awaited and seat in match.era.entropy:
            raise _must_join_again(seat)
        case "timeout":
            if cause.timeout != due_timeout(match, seat, milliseconds(time)):
                raise bad_request(f"The time of seat {seat} has not run out as this timeout says.")
        case "outage":
            since = milliseconds(cause.outage.since)
            if since < 0 or not any(match.clocks.lost_since(since, milliseconds(time)).values()):
                raise bad_request("No clock ran during this outage.")
        case "ruling" if cause.ruling.HasField("remove"):
            raise bad_request("A log holds a removal as a reseat and a resignation.")
        case "ruling":
            check_ruling(match, cause.ruling)
        case "look":
            check_name("An organiser's name", cause.look.organiser)
            if match.released:
                raise bad_request("A released log is open, so no look at it is recorded.")
        case "reveal" if not match.over or match.era.held or match.released:
            raise bad_request("The seeds are revealed once, when the match is over and no hold stands.")
    return None


def check_command_id(command_id: str) -> None:
    if len(command_id) > MAX_COMMAND_ID:
        raise bad_request(f"A command id has at most {MAX_COMMAND_ID} characters, not {len(command_id)}.")


def due_timeout(match: MatchState, seat: int, now: int) -> Timeout | None:
    deadline = match.clocks.deadline(seat)
    if deadline is None or now < deadline:
        return None
    return Timeout(decision=match.decisions[seat].id, deadline=timestamp(deadline))


def _check_seat(match: MatchState, seat: int) -> None:
    if seat not in match.game.seats:
        raise bad_request(f"The match has no seat {seat}.")
    if match.over:
        fork = match.era.superseded_by
        raise MatchError(Reason.REASON_MATCH_OVER, f"The match goes on as {fork}." if fork else "The match has ended.")
    if seat in match.resigned:
        raise MatchError(Reason.REASON_MATCH_OVER, f"Seat {seat} has left the match.", "G1")


def _check_opening(match: MatchState, opening: Opening) -> None:
    check_opening(opening)
    check_rules_version(match.spec.id, opening.rules_version)
    if not match.eras:
        if opening.HasField("parent"):
            raise bad_request("The first opening cannot name a parent.")
        return
    if opening.HasField("setup") or len(opening.players) != match.setup.seats:
        raise bad_request("A fork keeps its parent's game, options and number of seats.")
    if opening.rules_version != match.spec.rules_version:
        raise bad_request(f"A fork keeps its parent's rules version, {match.spec.rules_version}.")
    if opening.parent.match_id != match.id:
        raise bad_request(f"A fork's opening must name the match before it, {match.id}, as its parent.")
    if any(era.opening.match_id == opening.match_id for era in match.eras):
        raise bad_request("A fork needs a match id of its own.")
    if opening.parent.rewind_of and (opening.parent.same_dice or opening.players != match.players):
        raise bad_request("A rewind keeps its players, and has new dice.")
    acts = opening.parent.set_aside
    rewind = Rewind(at=match.number, fork_id=opening.match_id)
    if opening.parent.rewind_of and not (acts and acts[-1].ruling.rewind == rewind):
        raise bad_request("A rewind's opening must quote the ruling that ordered it.")
    if (acts and not opening.parent.rewind_of) or not all(act.WhichOneof("kind") for act in acts):
        raise bad_request("Only a rewind sets anything aside, and only rulings and looks.")
    if opening.parent.same_dice and not match.eras[match.era.dice_era].seated:
        raise bad_request(
            f"The dice were not yet fixed at entry {match.number}, as not every seat had joined."
            " Fork from a later entry, or with new dice."
        )


def _check_join(match: MatchState, seat: int, join: Join) -> None:
    if seat in match.era.keys:
        raise MatchError(Reason.REASON_ALREADY_JOINED, f"Seat {seat} has already joined.")
    if len(join.entropy) not in _ENTROPY_BYTES:
        raise bad_request(f"A join needs 16 to 64 random bytes of entropy, not {len(join.entropy)}.")
    if has_unknown_fields(join):
        raise bad_request("The join has fields that this server does not know.")
    if not join.HasField("deck"):
        return
    if match.spec.decks is None:
        raise bad_request(f"Seats bring no deck to {match.spec.title}.")
    if match.game.began:
        raise bad_request("Play has begun, and goes on with the decks that it began with. Join without a deck.")
    problems = deck_problems(match.spec, match.setup.materials, join.deck, match.setup.options)
    refuse_problems("deck", match.spec.decks.rule, problems)


def check_action(
    match: MatchState, seat: int, cause: Cause, time: Timestamp, legal: Container[Message] | None
) -> Message:
    """`check_cause` for a cause that is known to be this seat's action.

    `legal` has the seat's legal actions, if they were listed already from its own state.
    """
    decision, request = match.decisions.get(seat), cause.action
    # No decision is open once the match is over.
    if decision is None or seat in match.resigned:
        _check_seat(match, seat)
    check_command_id(cause.command_id)
    action, text, era = action_in(request.choice), request.text, match.era
    if action is None or not match.spec.owns(action) or UnknownFieldSet(request):
        raise _malformed(f"The choice is not an action of {match.spec.title}. Send one of the legal actions.")
    if text:
        _check_text(match, action, text)
    if decision is None or decision.id != request.decision:
        raise _not_open(match, seat, request.decision)
    if seat not in era.keys:
        raise _must_join_again(seat)
    if era.clocks.paused_at is not None:
        raise MatchError(Reason.REASON_MATCH_PAUSED, "An organiser has paused the match. Act again once it resumes.")
    if late := era.clocks.limit and due_timeout(match, seat, milliseconds(time)):
        raise MatchError(
            Reason.REASON_TOO_LATE,
            f"The action arrived at {time.ToJsonString()}, and was due before {late.deadline.ToJsonString()}.",
            "G7",
        )
    if action not in (match.legal_actions(seat) if legal is None else legal):
        raise match.game.objection(seat, action)
    return action


def _check_text(match: MatchState, action: Message, text: str) -> None:
    if not isinstance(action, match.game.actions_with_text):
        raise _malformed(f"The action {action.DESCRIPTOR.name} takes no text.")
    if len(text) > MAX_TEXT:
        raise _malformed(f"An action's text has at most {MAX_TEXT} characters, not {len(text)}.")


def _not_open(match: MatchState, seat: int, answered: int) -> MatchError:
    """The refusal of an action that answers no open decision of its seat."""
    if not match.era.seated:
        waiting = " and ".join(f"seat {seat}" for seat in match.awaited)
        return MatchError(Reason.REASON_MATCH_WAITING, f"Play has not begun: {waiting} must join first.")
    decision = match.decisions.get(seat)
    if decision is None and not 0 < answered <= match.last_asked.get(seat, 0):
        waiting = " and ".join(f"seat {seat}" for seat in sorted(match.decisions))
        return MatchError(Reason.REASON_OUT_OF_TURN, f"Seat {seat} has nothing to decide: {waiting} must act.")
    if not answered:
        return _malformed("The action must name the id of the decision that it answers.")
    now = f"The open one is {decision.id}." if decision else "It has no open one."
    return MatchError(Reason.REASON_STALE_DECISION, f"Decision {answered} is not open for seat {seat}. {now}")


def _malformed(message: str) -> MatchError:
    return MatchError(Reason.REASON_MALFORMED_ACTION, message)


def _must_join_again(seat: int) -> MatchError:
    return MatchError(Reason.REASON_MATCH_WAITING, f"Seat {seat} has a new ticket, and must join again first.")
