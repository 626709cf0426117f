"""Results and rulings in sentences, the same for every game."""

from collections.abc import Iterable, Sequence

from match_api.v1.audit_pb2 import AuditReport
from match_api.v1.games_pb2 import Ending, MatchEnded
from match_api.v1.log_pb2 import Cause, Parent, Ruling, SetAside
from match_domain.games import GAMES, scene_class
from match_domain.log.audit import NO_MOVE
from match_domain.match.match import Match
from match_domain.match.removal import as_made
from match_domain.match.rulings import ruled_result
from match_domain.scenes.parts import counted, listed

_ENDINGS = {
    Ending.ENDING_RESIGNATION: "by resignation",
    Ending.ENDING_TIME: "on time",
    Ending.ENDING_RULING: "by ruling",
}


def _names(players: Sequence[str], seats: Iterable[int]) -> str:
    return listed([_player(players, seat) for seat in seats])


def tell_result(game: str, players: Sequence[str], result: MatchEnded) -> str:
    how = _ENDINGS.get(result.ending) or scene_class(game).conditions.get(result.condition, f"({result.condition})")
    if len(result.drawn) == len(players):
        return f"The match is drawn {how}."
    if len(result.voided) == len(players):
        return f"The match is void {how}."
    verbs = (
        (result.winners, "wins", "win"),
        (result.drawn, "draws", "draw"),
        (result.voided, "is left out", "are left out"),
    )
    clauses = [
        f"{_names(players, seats)} {one if len(seats) == 1 else several}" for seats, one, several in verbs if seats
    ]
    return f"{listed(clauses or ['Every seat loses'])} {how}."


def how_it_stands(match: Match) -> str:
    game, players = match.spec.id, match.players
    if match.result is not None:
        told = tell_result(game, players, match.result)
        in_play = match.overruled_result
        return f"{told} In play: {tell_result(game, players, in_play)}" if in_play else told
    if match.over:
        return f"The match was rewound, and goes on as {match.era.superseded_by}."
    if match.clocks.paused_at is not None:
        return "The match is paused."
    if not match.era.seated:
        return f"Waiting for {_names(players, match.awaited)} to join."
    asked = [f"{players[seat - 1]} ({decision.question})" for seat, decision in match.decisions.items()]
    return f"To decide: {listed(asked)}."


def tell_organiser(name: str) -> str:
    """The subject of a sentence. A token that was issued without a name is called "organiser"."""
    return "The organiser" if name == "organiser" else f"An organiser ({name})"


def tell_intervention(players: Sequence[str], cause: Cause) -> str:
    """A ruling, a look or an outage."""
    if cause.HasField("look"):
        return f"{tell_organiser(cause.look.organiser)} looks at the whole log."
    if cause.HasField("outage"):
        return "No server ran for a while. That time is charged to nobody."
    return f"{tell_organiser(cause.ruling.organiser)} {tell_ruling(players, cause.ruling)}"


def cause_of(act: SetAside) -> Cause:
    return Cause(look=act.look) if act.HasField("look") else Cause(ruling=act.ruling)


def tell_branch(players: Sequence[str], entry: int, parent: Parent) -> str:
    """How a log came from another, given the number of its new opening."""
    if parent.rewind_of:
        told = " ".join(tell_intervention(players, cause_of(act)) for act in parent.set_aside)
        return f"This continues match {parent.rewind_of}, whose log went on after entry {entry - 1}. There: {told}"
    dice = " It keeps that match's dice, which anyone with that log could foresee." * parent.same_dice
    return f"From here on this is a what-if fork of match {parent.match_id}, and counts in no results.{dice}"


def tell_in_full(report: AuditReport, cause: Cause) -> str:
    """An intervention, with any result that it gave."""
    told = tell_intervention(report.players, cause)
    if cause.ruling.HasField("result"):
        return f"{told} {tell_result(report.game, report.players, ruled_result(cause.ruling.result))}"
    return told


def tell_outcome(report: AuditReport) -> str:
    """How an audited match ended. Empty if it has not."""
    if report.HasField("result") and report.game in GAMES:
        # A ruling or a resignation must not pass for a game that was played and checked.
        unplayed = any(check.detail == NO_MOVE for check in report.checks)
        return tell_result(report.game, report.players, report.result) + " No move was played." * unplayed
    own = report.branches[-1].entry if report.branches else 0
    rewinds = (sight.cause.ruling.rewind for sight in report.interventions if sight.number > own)
    return next((f"It was rewound to entry {one.at}, and goes on as {one.fork_id}." for one in rewinds if one.at), "")


def remarks(report: AuditReport) -> list[tuple[int, str]]:
    """By entry, all that a reader should know besides the play: rulings, looks, outages, forks and rewinds."""
    told = [(sight.number, tell_in_full(report, sight.cause)) for sight in report.interventions]
    return sorted(told + [(one.entry, tell_branch(report.players, one.entry, one.parent)) for one in report.branches])


def _player(players: Sequence[str], seat: int) -> str:
    """A seat's name. A log that was altered can name any seat."""
    return players[seat - 1] if 1 <= seat <= len(players) else f"Seat {seat}"


def tell_ruling(players: Sequence[str], ruling: Ruling) -> str:
    """A sentence without its subject."""
    ruling = as_made(ruling)
    match ruling.WhichOneof("kind"):
        case "pause":
            act = "pauses the match"
        case "resume":
            act = "resumes the match"
        case "add_time":
            whom = _player(players, ruling.add_time.seat) if ruling.add_time.seat else "every seat"
            act = f"gives {whom} {counted(ruling.add_time.seconds, 'more second')}"
        case "result":
            act = "rules on the result"
        case "rewind":
            act = f"rewinds the match to entry {ruling.rewind.at}, to go on as {ruling.rewind.fork_id}"
        case "reseat":
            act = f"gives {_player(players, ruling.reseat.seat)} a new ticket"
        case "remove":
            act = f"removes {_player(players, ruling.remove.seat)} from the match"
        case "release":
            act = "lifts the hold on the log"
        case _:
            act = "notes"
    return f'{act}: "{ruling.reason}".'
