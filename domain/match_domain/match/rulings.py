"""Which rulings an organiser can make, and when."""

from match_api.v1.games_pb2 import Ending, MatchEnded
from match_api.v1.log_pb2 import AddTime, Result, Rewind, Ruling
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.engine.text import check_name
from match_domain.match.envelopes import has_unknown_fields
from match_domain.match.opening import MATCH_ID
from match_domain.match.removal import MARK
from match_domain.match.state import MatchState

# The name on a ruling that is made on a local store, unless its maker gives another.
LOCAL_ORGANISER = "local organiser"
MAX_REASON = 500
MAX_ADDED_SECONDS = 24 * 3600
_NEED_PLAY_TO_COME = ("pause", "resume", "add_time", "rewind", "remove")


def check_ruling(match: MatchState, ruling: Ruling) -> None:
    kind = ruling.WhichOneof("kind")
    if kind is None or has_unknown_fields(ruling):
        raise bad_request("A ruling is a pause, resume, add_time, note, result, rewind, reseat, remove or release.")
    check_name("An organiser's name", ruling.organiser)
    if not ruling.reason.strip() or len(ruling.reason) > MAX_REASON:
        raise bad_request(f"A ruling needs a reason of 1 to {MAX_REASON} characters, not {len(ruling.reason.strip())}.")
    if match.era.superseded_by and kind != "note":
        raise _impossible(f"This match was rewound. Rule on {match.era.superseded_by}, which continues it.")
    if match.over and kind in _NEED_PLAY_TO_COME:
        raise _impossible("The match has ended. A ruling can still give another result, or add a note.")
    paused = match.clocks.paused_at is not None
    match kind:
        case "pause" if paused:
            raise _impossible("The match is already paused.")
        case "resume" if not paused:
            raise _impossible("The match is not paused.")
        case "release" if not match.era.held:
            raise _impossible("There is no hold on this match.")
        case "add_time":
            _check_add_time(match, ruling.add_time)
        case "result":
            _check_result(match, ruling.result)
        case "rewind":
            _check_rewind(match, ruling.rewind)
        case "reseat":
            _check_seat(match, ruling.reseat.seat)
        case "remove":
            _check_removal(match, ruling)


def ruled_result(result: Result) -> MatchEnded:
    return MatchEnded(
        winners=sorted(result.winners),
        drawn=sorted(result.drawn),
        voided=sorted(result.voided),
        ending=Ending.ENDING_RULING,
        condition="ruling",
    )


def _check_add_time(match: MatchState, added: AddTime) -> None:
    if not match.clocks.limit:
        raise _impossible("This match has no clock.")
    if not 1 <= added.seconds <= MAX_ADDED_SECONDS:
        raise bad_request(f"A ruling adds 1 to {MAX_ADDED_SECONDS} seconds, not {added.seconds}.")
    if added.seat:
        _check_seat(match, added.seat)


def _check_result(match: MatchState, result: Result) -> None:
    named = [*result.winners, *result.drawn, *result.voided]
    for seat in named:
        _check_seat(match, seat)
    if len(set(named)) < len(named):
        raise bad_request("A result gives each seat one of win, loss, draw and void, and this one names a seat twice.")


def _check_removal(match: MatchState, ruling: Ruling) -> None:
    seat, longest = ruling.remove.seat, MAX_REASON - len(MARK)
    _check_seat(match, seat)
    if len(ruling.reason) > longest:
        raise bad_request(f"A removal needs a reason of 1 to {longest} characters, not {len(ruling.reason)}.")
    if match.setup.seats < 3:
        raise _impossible("With two seats nobody is left to play on. Rule on the result, with a loss for that seat.")
    if seat in match.resigned:
        raise _impossible(f"Seat {seat} has already left the match.")


def _check_rewind(match: MatchState, rewind: Rewind) -> None:
    # Going back into the match that a what-if fork came from would make the fork count in results.
    earliest = max(era.first_entry for era in match.eras if not era.opening.parent.rewind_of)
    if not earliest <= rewind.at <= match.number:
        raise MatchError(
            Reason.REASON_NO_SUCH_ENTRY,
            f"This match can be rewound to an entry from {earliest} to {match.number}, not to {rewind.at}.",
        )
    if not MATCH_ID.fullmatch(rewind.fork_id):
        raise bad_request("A rewind must name the match that continues this one.")


def _check_seat(match: MatchState, seat: int) -> None:
    if seat not in match.game.seats:
        raise bad_request(f"The match has no seat {seat}. Its seats are 1 to {match.setup.seats}.")


def _impossible(message: str) -> MatchError:
    return MatchError(Reason.REASON_RULING_IMPOSSIBLE, message)
