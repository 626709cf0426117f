"""Lays out the tables that an organiser publishes, results and standings, and writes them as CSV."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from match_api.v1.service_pb2 import MatchSummary
from match_domain.engine.errors import bad_request
from match_domain.review.standings import Standing, outcome_for, standings
from match_domain.review.summaries import ending_word, overruled, status_word
from matchctl.files.pairing_columns import ROUND_LABELS
from matchctl.files.receipts import seal_text
from matchctl.files.tables import inert_csv_text
from matchctl.files.text import check_writable, write_text

ResultsRow = dict[str, str | int | float]
STANDING_COLUMNS = ("rank", "player", "points", "wins", "draws", "losses", "opponents_points")


def in_table_order(matches: Iterable[MatchSummary]) -> list[MatchSummary]:
    """Matches by round and table, with 2 before 10, so that a rewind stands where its match did."""
    return sorted(matches, key=_place)


def standing_rows(matches: Sequence[MatchSummary]) -> list[ResultsRow]:
    return list(map(_standing_row, standings(matches)))


def result_rows(matches: Sequence[MatchSummary]) -> list[ResultsRow]:
    names = sorted({label.name for match in matches for label in match.labels})
    seats = range(1, max(len(match.players) for match in matches) + 1)
    any_overruled = any(map(overruled, matches))
    rows = []
    for match in matches:
        ended = match.HasField("result")
        row: ResultsRow = {"match": match.id, "game": match.game, "status": status_word(match)}
        for seat in seats:
            seated = seat <= len(match.players)
            row[f"player_{seat}"] = match.players[seat - 1] if seated else ""
            row[f"result_{seat}"] = outcome_for(match.result, seat) if seated and ended else ""
        row |= {"ending": ending_word(match.result) if ended else "", "seal": seal_text(match.id, match.seal)}
        if any_overruled:
            row["overruled"] = overruled(match)
        values = {label.name: label.value for label in match.labels}
        rows.append({(f"label_{name}" if name in row else name): values.get(name, "") for name in names} | row)
    return rows


def rows_as_csv(rows: Sequence[ResultsRow]) -> str:
    return inert_csv_text([_columns(rows), *(row.values() for row in rows)])


def write_tables(tables: Mapping[Path, Sequence[ResultsRow]]) -> None:
    """Write the tables as CSV. All are checked first, so that results and standings stay in step."""
    for path, rows in tables.items():
        _check_target(path, rows)
    for path, rows in tables.items():
        write_text(path, rows_as_csv(rows))


def _check_target(path: Path, rows: Sequence[ResultsRow]) -> None:
    """Refuse to overwrite another kind of file.

    Results are written again and again through an event, but a slip must not cost the pairings.
    """
    own_column = b"seal" if "seal" in _columns(rows) else b"opponents_points"
    if path.is_file() and path.stat().st_size and own_column not in path.read_bytes().partition(b"\n")[0]:
        raise bad_request(f"{path} exists and is not an earlier copy of this table. Remove it, or choose another name.")
    check_writable(path)


def _columns(rows: Sequence[ResultsRow]) -> Sequence[str]:
    """A table's headings. Only the standings can be empty, when every match is void."""
    return list(rows[0]) if rows else STANDING_COLUMNS


def _place(match: MatchSummary) -> list[str]:
    labels = {label.name: label.value for label in match.labels}
    return [
        re.sub(r"\d+", lambda digits: digits[0].zfill(9), labels.get(name, "")) for name in (*ROUND_LABELS, "table")
    ]


def _standing_row(standing: Standing) -> ResultsRow:
    outcomes = standing.outcomes
    record = (outcomes["win"], outcomes["draw"], outcomes["loss"])
    values = (standing.rank, standing.player, _plain(standing.points), *record, _plain(standing.opponents_points))
    return dict(zip(STANDING_COLUMNS, values, strict=True))


def _plain(points: float) -> int | float:
    return int(points) if points == int(points) else points
