"""A tournament's round as its organiser paired it, from the sheets that `new --from` takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from match_api.v1.tournament_log_pb2 import RoundOutcome
from match_domain.engine.errors import quoted
from match_domain.engine.text import folded
from match_domain.tournament.plan import DRAW, LOSS, WIN
from matchctl.files.pairings import Pairing, read_pairings
from matchctl.files.problems import Cell, Problems, Upload
from matchctl.files.tables import whole_number


@dataclass(frozen=True)
class OwnTable:
    # Names or numbers as they are written, in seat order.
    players: tuple[str, ...]
    place: str


@dataclass(frozen=True)
class OwnBye:
    player: str
    # A half-point bye scores as a draw does, whatever that is.
    outcome: RoundOutcome.ValueType
    place: str


@dataclass(frozen=True)
class OwnPairings:
    # From table 1 up.
    tables: list[OwnTable]
    byes: list[OwnBye]
    not_paired: list[str]
    notices: list[str]


def read_own_pairings(path: Path | Upload, seats: int, encoding: str = "", *, round: int = 0) -> OwnPairings:
    """`seats` is the most that a table has. `round` is the one being paired, which picks from a sheet of several."""
    sheet, problems = read_pairings(path, encoding=encoding), Problems(path, "pairings")
    notices: list[str] = []
    pairings = _of_round(sheet.pairings, round, problems, notices)
    _check_players(pairings, seats, problems)
    problems.refuse()
    tables = [one for one in pairings if not one.bye]
    numbers = [whole_number(one.labels.get("table", "")) or 0 for one in tables]
    if all(numbers):
        tables = [one for _, one in sorted(zip(numbers, tables, strict=True), key=lambda pair: pair[0])]
    if any("table" in one.labels for one in tables) and sorted(numbers) != list(range(1, len(tables) + 1)):
        notices.append("Tables are numbered from 1 with no gaps, so some have another number than in the sheet.")
    return OwnPairings(
        [OwnTable(one.players, f"line {one.line}") for one in tables],
        [OwnBye(one.players[0], _outcome(one.points), f"line {one.line}") for one in pairings if one.bye],
        # The sheet does not keep the round in which a player was not paired.
        sheet.not_paired if len(pairings) == len(sheet.pairings) else [],
        notices,
    )


def _outcome(share: float | None) -> RoundOutcome.ValueType:
    return WIN if share == 1 else DRAW if share else LOSS


def _of_round(pairings: list[Pairing], round: int, problems: Problems, notices: list[str]) -> list[Pairing]:
    rounds = list(dict.fromkeys(one.labels.get("round", "") for one in pairings))
    if len(rounds) == 1:
        if round and whole_number(rounds[0]) not in (None, round):
            notices.append(f"The sheet says round {rounds[0]}, and is used for round {round}.")
        return pairings
    if str(round) not in rounds:
        wanted = f", and none is round {round}" if round else ""
        raise problems.fatal(f"It has {len(rounds)} rounds{wanted}. Keep only the round that is to be paired.")
    notices.append(f"The sheet has {len(rounds)} rounds. Only round {round} is used.")
    return [one for one in pairings if one.labels.get("round") == str(round)]


def _check_players(pairings: Sequence[Pairing], seats: int, problems: Problems) -> None:
    lines: dict[str, int] = {}
    for one in pairings:
        at = Cell("", one.line)
        if len(one.players) > seats:
            problems.add(f"This table has {len(one.players)} players, and the tournament's have {seats} seats.", at)
        # A sheet may repeat a player in another group or stage, and a round may not.
        for player in one.players:
            if (line := lines.setdefault(folded(player), one.line)) != one.line:
                problems.add(f"{quoted(player)} is already paired, on line {line}. Correct one of the two.", at)
