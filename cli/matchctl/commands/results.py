import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from match_api.v1.service_pb2 import MatchSummary
from match_domain.engine.errors import bad_request
from match_domain.review.standings import BYE, Standing, counts, outcome_for, standings
from match_domain.scenes.parts import counted
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.files.pairing_columns import ROUND_LABELS
from matchctl.files.receipts import seal_text
from matchctl.files.tables import csv_text
from matchctl.files.text import write_text
from matchctl.terminal.output import Output
from matchctl.terminal.summaries import ending_word, outcome, status_word, summary_record

_Row = dict[str, str | int | float]


def command(
    labels: flags.LabelFilter = None,
    game: Annotated[str, typer.Option(metavar="G", help="Only this game's matches.")] = "",
    results_file: Annotated[
        Path | None, typer.Option("--csv", metavar="FILE", help="Write the results, with each log's seal.")
    ] = None,
    standings_file: Annotated[
        Path | None, typer.Option("--standings", metavar="FILE", help="Write the standings as CSV.")
    ] = None,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Give results and standings. What-if forks and superseded matches do not count."""
    if results_file and standings_file and results_file.resolve() == standings_file.resolve():
        raise bad_request("--csv and --standings write two tables. Give each a file of its own.")
    if as_json and Path("-") in (results_file, standings_file):
        raise bad_request("--json keeps standard output for JSON. Give the CSV a file's name.")
    with CommandContext(store, server, as_json) as context:
        matches = [*filter(counts, context.client.matches(game=game, labels=flags.label_filter(labels)))][::-1]
    if not matches:
        raise bad_request("No match fits. `matchctl list` shows the matches and their labels.")
    matches.sort(key=_place)
    out, table = context.out, list(map(_standing_row, standings(matches)))
    files = {path: rows for path, rows in ((results_file, _result_rows(matches)), (standings_file, table)) if path}
    for path, rows in files.items():
        _write_csv(path, rows)
    if Path("-") in files:
        return
    for match in matches:
        out.record({"type": "result"} | summary_record(match) | {"seal": seal_text(match.id, match.seal)})
    for row in table:
        out.record({"type": "standing"} | row)
    _print(out, matches, table)
    for path in files:
        out.say(f"Wrote {path}.")


def _place(match: MatchSummary) -> list[str]:
    """By round and table, with 2 before 10, so that a rewind stands where its match did."""
    labels = {label.name: label.value for label in match.labels}
    return [
        re.sub(r"\d+", lambda digits: digits[0].zfill(9), labels.get(name, "")) for name in (*ROUND_LABELS, "table")
    ]


def _standing_row(standing: Standing) -> _Row:
    outcomes = standing.outcomes
    return {
        "rank": standing.rank,
        "player": standing.player,
        "points": _plain(standing.points),
        "wins": outcomes["win"],
        "draws": outcomes["draw"],
        "losses": outcomes["loss"],
        "opponents_points": _plain(standing.opponents_points),
    }


def _plain(points: float) -> int | float:
    return int(points) if points == int(points) else points


def _result_rows(matches: Sequence[MatchSummary]) -> list[_Row]:
    names = sorted({label.name for match in matches for label in match.labels})
    seats = range(1, max(len(match.players) for match in matches) + 1)
    rows = []
    for match in matches:
        ended = match.HasField("result")
        row: _Row = {"match": match.id, "game": match.game, "status": status_word(match)}
        for seat in seats:
            seated = seat <= len(match.players)
            row[f"player_{seat}"] = match.players[seat - 1] if seated else ""
            row[f"result_{seat}"] = outcome_for(match.result, seat) if seated and ended else ""
        row |= {"ending": ending_word(match.result) if ended else "", "seal": seal_text(match.id, match.seal)}
        values = {label.name: label.value for label in match.labels}
        rows.append({(f"label_{name}" if name in row else name): values.get(name, "") for name in names} | row)
    return rows


def _write_csv(path: Path, rows: Sequence[_Row]) -> None:
    text = csv_text([list(rows[0]), *(row.values() for row in rows)])
    if str(path) == "-":
        sys.stdout.write(text.removeprefix("\ufeff"))
        return
    # Results are written again and again through an event, but a slip must not cost the pairings.
    last_column = list(rows[0])[-1].encode()
    if path.is_file() and path.stat().st_size and last_column not in path.read_bytes().partition(b"\n")[0]:
        raise bad_request(f"{path} exists and is not an earlier copy of this table. Remove it, or choose another name.")
    write_text(path, text)


def _print(out: Output, matches: Sequence[MatchSummary], table: Sequence[_Row]) -> None:
    def where(match: MatchSummary) -> str:
        return " ".join(f"{label.name}={label.value}" for label in match.labels if label not in shared and label != BYE)

    shared = [label for label in matches[0].labels if all(label in match.labels for match in matches)]
    unfinished = [match for match in matches if not match.HasField("result")]
    out.columns(
        [(match.id[:8], where(match), " v ".join(match.players), _verdict(match)) for match in matches],
        heads=("match", "labels", "players", "result"),
    )
    out.say()
    out.columns([list(map(str, row.values())) for row in table], heads=[name.replace("_", "' ") for name in table[0]])
    if unfinished:
        ids = ", ".join(match.id[:8] for match in unfinished[:12]) + ", ..." * (len(unfinished) > 12)
        out.say(
            (f"Unfinished, and not in the standings: {counted(len(unfinished), 'match', 'matches')} ({ids}).", "bold")
        )


def _verdict(match: MatchSummary) -> str:
    if not match.HasField("result"):
        return status_word(match)
    return "bye" if BYE in match.labels else f"{outcome(match)} ({ending_word(match.result)})"
