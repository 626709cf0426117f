"""What a tournament's opening may say, and how an organiser's plan becomes one."""

import re
from dataclasses import dataclass
from decimal import Decimal

from match_api.v1.log_pb2 import Opening
from match_api.v1.service_pb2 import MatchPlan
from match_api.v1.tournament_log_pb2 import RoundOutcome, RoundPoints, TournamentFormat, TournamentOpened
from match_api.v1.tournament_pb2 import TournamentPlan
from match_domain.engine.errors import bad_request, quoted
from match_domain.engine.game import GameSetup
from match_domain.engine.spec import GameSpec
from match_domain.engine.text import check_name, clean, either
from match_domain.match.opening import MATCH_ID, MAX_LABELS, MAX_SEATS, check_opening, draft_opening, newer, read_setup
from match_domain.tournament.pairing import knockout_rounds
from match_domain.tournament.tie_breaks import DEFAULT, tie_break_names

FORMAT_VERSION = 1
MAX_PLAYERS = 2048
MAX_ROUNDS = 30
MAX_ROUND_ROBIN_PLAYERS = 64
MAX_BEST_OF = 9
MAX_ROUND_MINUTES = 14 * 24 * 60
# Each match has these, besides the organiser's.
OWN_LABELS = ("game", "round", "table", "tournament", "tournament-id")

SWISS = TournamentFormat.TOURNAMENT_FORMAT_SWISS
ROUND_ROBIN = TournamentFormat.TOURNAMENT_FORMAT_ROUND_ROBIN
KNOCKOUT = TournamentFormat.TOURNAMENT_FORMAT_KNOCKOUT
WIN, DRAW, LOSS = RoundOutcome.ROUND_OUTCOME_WIN, RoundOutcome.ROUND_OUTCOME_DRAW, RoundOutcome.ROUND_OUTCOME_LOSS

_MOST_POINTS = 10_000
_FIGURE = re.compile(r"\d{1,3}(\.\d{0,2})?|\.\d{1,2}", re.ASCII)


@dataclass(frozen=True)
class Plan:
    """An opening that has been checked, with what follows from it."""

    opened: TournamentOpened
    spec: GameSpec
    setup: GameSetup
    # The seats that a table may have, the full number first.
    sizes: tuple[int, ...]

    def points_for(self, outcome: RoundOutcome.ValueType) -> int:
        """In hundredths, for a round at a table."""
        points = self.opened.points
        return {WIN: points.win_hundredths, DRAW: points.draw_hundredths, LOSS: points.loss_hundredths}[outcome]

    def points_for_bye(self, outcome: RoundOutcome.ValueType) -> int:
        return 0 if outcome == LOSS else self.points_for(outcome)


def draft_opened(plan: TournamentPlan) -> TournamentOpened:
    """The opening that a plan asks for, still without the server's part: id, commitment and key."""
    if plan.match.players:
        raise bad_request("A tournament's plan names no players. Add them once it is made.")
    match = draft_opening(plan.match)
    spec, _ = read_setup(match)
    opened = TournamentOpened(
        format_version=FORMAT_VERSION,
        name=clean(plan.name),
        setup=match.setup,
        rules_version=match.rules_version,
        seats=len(match.players),
        clock_seconds=match.clock_seconds,
        private=match.private,
        # A released log shows its decks to whoever meets them next.
        hold=match.hold or spec.decks is not None,
        labels=match.labels,
        format=plan.format or SWISS,
        rounds=plan.rounds,
        cut=plan.cut,
        best_of=plan.best_of or 1,
        points=parse_points(plan.points or "3,1,0"),
        tie_breaks=_tie_breaks(plan),
        round_minutes=plan.round_minutes,
        paper=plan.paper,
    )
    _check_format(opened, _table_sizes(spec, opened.seats))
    return opened


def read_plan(opened: TournamentOpened) -> Plan:
    if opened.format_version > FORMAT_VERSION:
        raise newer(f"The tournament is in format version {opened.format_version}")
    if not (opened.format_version and MATCH_ID.fullmatch(opened.tournament_id) and opened.seats <= MAX_SEATS):
        raise bad_request("A tournament's opening needs a format version, an id of 16 digits and a number of seats.")
    match = match_draft(opened, [f"Seat {seat}" for seat in range(1, opened.seats + 1)])
    spec, setup = read_setup(match)
    match.match_id, match.seed_commitment = opened.tournament_id, opened.seed_commitment
    check_opening(match)
    sizes = _table_sizes(spec, opened.seats)
    _check_format(opened, sizes)
    return Plan(opened, spec, setup, sizes)


def match_draft(opened: TournamentOpened, names: list[str]) -> Opening:
    """What all of a tournament's matches have in common, for these players."""
    return Opening(
        rules_version=opened.rules_version,
        players=names,
        labels=opened.labels,
        private=opened.private,
        clock_seconds=opened.clock_seconds,
        hold=opened.hold,
        setup=opened.setup,
    )


def as_planned(opened: TournamentOpened) -> TournamentPlan:
    """The plan that gives this opening, apart from a board or card set."""
    match = MatchPlan(
        game=opened.setup.game,
        seats=opened.seats,
        options=opened.setup.options,
        labels=opened.labels,
        private=opened.private,
        clock_seconds=opened.clock_seconds,
        hold=opened.hold,
        rules_version=opened.rules_version,
    )
    return TournamentPlan(
        name=opened.name,
        match=match,
        format=opened.format,
        rounds=opened.rounds,
        cut=opened.cut,
        best_of=opened.best_of,
        points=",".join(f"{hundredths / 100:g}" for hundredths in round_hundredths(opened)),
        tie_breaks=opened.tie_breaks,
        round_minutes=opened.round_minutes,
        paper=opened.paper,
    )


def parse_points(text: str) -> RoundPoints:
    figures = re.split(r"\s*[,;/-]\s*|\s+", text.strip().replace("1/2", ".5").replace("½", ".5"))
    if len(figures) != 3 or not all(_FIGURE.fullmatch(figure) for figure in figures):
        raise bad_request(
            f"The points are for a win, a draw and a loss, such as 3,1,0 or 1,0.5,0, and not {quoted(text)}."
        )
    win, draw, loss = (int(Decimal(figure) * 100) for figure in figures)
    return RoundPoints(win_hundredths=win, draw_hundredths=draw, loss_hundredths=loss)


def round_hundredths(opened: TournamentOpened) -> tuple[int, int, int]:
    """The points for a win, a draw and a loss."""
    return opened.points.win_hundredths, opened.points.draw_hundredths, opened.points.loss_hundredths


def check_round_count(rounds: int) -> None:
    if not 1 <= rounds <= MAX_ROUNDS:
        raise bad_request(f"A tournament has 1 to {MAX_ROUNDS} Swiss rounds, not {rounds:,}.")


def _tie_breaks(plan: TournamentPlan) -> tuple[str, ...]:
    if [name.strip().lower() for name in plan.tie_breaks] == ["none"]:
        return ()
    return tie_break_names(plan.tie_breaks) or (() if plan.format == KNOCKOUT else DEFAULT)


def _table_sizes(spec: GameSpec, seats: int) -> tuple[int, ...]:
    return tuple(sorted((count for count in spec.seat_counts if count <= seats), reverse=True))


def _check_format(opened: TournamentOpened, sizes: tuple[int, ...]) -> None:
    check_name("A tournament's name", opened.name)
    if opened.format not in (SWISS, ROUND_ROBIN, KNOCKOUT):
        raise bad_request("A tournament's format is Swiss, round robin or knockout.")
    if opened.format != SWISS and (opened.rounds or opened.cut):
        raise bad_request("Only a Swiss tournament takes a number of rounds or a cut. The others follow the roster.")
    if opened.format == KNOCKOUT and opened.tie_breaks:
        raise bad_request("A knockout ranks by how far each player comes, and takes no tie-breaks.")
    if opened.seats > 2 and (opened.format == ROUND_ROBIN or opened.best_of > 1):
        what = "A series" if opened.best_of > 1 else "A round robin"
        raise bad_request(f"{what} is for tables of two, and these have {opened.seats} seats.")
    if not 1 <= opened.best_of <= MAX_BEST_OF:
        raise bad_request(f"A series is the best of 1 to {MAX_BEST_OF} games, not {opened.best_of:,}.")
    if opened.rounds:
        check_round_count(opened.rounds)
    if opened.cut and not min(sizes) <= opened.cut <= MAX_PLAYERS:
        raise bad_request(f"A cut takes {min(sizes)} to {MAX_PLAYERS:,} players, not {opened.cut:,}.")
    if opened.cut:
        knockout_rounds(opened.cut, sizes)
    if opened.round_minutes > MAX_ROUND_MINUTES:
        raise bad_request(f"A round takes at most {MAX_ROUND_MINUTES:,} minutes, two weeks.")
    win, draw, loss = round_hundredths(opened)
    if not _MOST_POINTS >= win >= draw >= loss or win == loss:
        raise bad_request("A win is worth at most 100 points and more than a loss, and a draw lies between the two.")
    if tie_break_names(opened.tie_breaks) != tuple(opened.tie_breaks):
        raise bad_request("An opening spells its tie-breaks in lower case, with hyphens.")
    if len(opened.labels) > MAX_LABELS - len(OWN_LABELS) or any(one.name in OWN_LABELS for one in opened.labels):
        raise bad_request(
            f"A tournament takes at most {MAX_LABELS - len(OWN_LABELS)} labels, and none called"
            f" {either(OWN_LABELS)}: it gives each match those itself."
        )
