"""Lays out a tournament's standings.csv and tables.csv. docs/tournament-format.md specifies their columns."""

from collections.abc import Iterable
from pathlib import Path

from match_api.v1.tournament_pb2 import GetStandingsResponse, ResultSource, Round, RoundBye, RoundTable, TableResult
from match_domain.engine.errors import bad_request
from match_domain.log.cells import id_cell
from matchctl.files.tables import inert_csv_text
from matchctl.files.text import write_text

Value = str | int | float
# The headings, and then the rows.
Sheet = list[list[Value]]

STANDINGS_NAME, TABLES_NAME = "standings.csv", "tables.csv"
_DECIMALS = 6


def standings_sheet(view: GetStandingsResponse) -> Sheet:
    tie_breaks = view.tournament.plan.tie_breaks
    headings = ["rank", "number", "player", "points", "wins", "draws", "losses", *tie_breaks]
    sheet: Sheet = [[*headings, "placing", "dropped", "reported"]]
    for line in view.standings:
        player = line.player
        left = "disqualified" if player.disqualified else "dropped" * player.dropped
        record = [_figure(line.points), line.wins, line.draws, line.losses, *map(_figure, line.tie_breaks)]
        sheet.append([line.rank, player.number, player.name, *record, line.placing, left, line.reported])
    return sheet


def tables_sheet(rounds: Iterable[Round]) -> Sheet:
    """A row for each table and each bye."""
    rows: list[dict[str, Value]] = []
    seats = 2
    for paired in rounds:
        rows += [*map(_table_row, paired.tables), *(_bye_row(paired, bye) for bye in paired.byes)]
        seats = max([seats, *(len(table.players) for table in paired.tables)])
    by_seat = [f"{name}_{seat}" for seat in range(1, seats + 1) for name in ("number", "player", "result")]
    # A score such as 2-1 would come back from a spreadsheet as a date.
    games = ["games_1", "games_2", "games_drawn"]
    headings = ["round", "table", *by_seat, *games, "source", "note", "bye_points", "matches"]
    return [[*headings], *([row.get(heading, "") for heading in headings] for row in rows)]


def source_word(result: TableResult) -> str:
    return ResultSource.Name(result.source).removeprefix("RESULT_SOURCE_").lower()


def sheet_text(sheet: Sheet) -> str:
    return inert_csv_text(sheet)


def write_sheet(path: Path, sheet: Sheet) -> None:
    check_sheet_target(path, sheet)
    write_text(path, sheet_text(sheet))


def check_sheet_target(path: Path, sheet: Sheet) -> None:
    """Only an earlier copy of the same kind of table is replaced, so that a slip does not cost the roster."""
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            first_line = file.readline(4000).replace(b"\0", b"").lower()
        if not all(str(heading).encode() in first_line for heading in (sheet[0][0], *sheet[0][-2:])):
            raise bad_request(
                f"{path} exists and is not an earlier copy of this table. Remove it, or choose another name."
            )


def _table_row(table: RoundTable) -> dict[str, Value]:
    row: dict[str, Value] = {"round": table.round, "table": table.number}
    row["matches"] = id_cell(" ".join(game.match_id for game in table.games))
    result = table.result if table.HasField("result") else None
    for seat, player in enumerate(table.players, 1):
        row |= {f"number_{seat}": player.number, f"player_{seat}": player.name}
        row[f"result_{seat}"] = _outcome(result, player.number) if result else ""
    if result is not None:
        row |= {"source": source_word(result), "note": "forfeit" * result.forfeit}
        if len(table.players) == 2:
            row |= {f"games_{seat}": player.games_won for seat, player in enumerate(table.players, 1)}
            row["games_drawn"] = result.score.drawn
    return row


def _bye_row(paired: Round, bye: RoundBye) -> dict[str, Value]:
    row: dict[str, Value] = {"round": paired.number, "number_1": bye.number, "player_1": bye.name, "result_1": "bye"}
    return row | {"note": "requested" * bye.requested, "bye_points": _figure(bye.points)}


def _outcome(result: TableResult, player: int) -> str:
    if result.voided:
        return "void"
    return "win" if player in result.winners else "draw" if player in result.drawn else "loss"


def _figure(value: float) -> int | float:
    return int(value) if value == int(value) else round(value, _DECIMALS)
