"""`matchctl results` gives results and standings."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from match_api.v1.service_pb2 import MatchSummary
from match_domain.engine.errors import bad_request
from match_domain.review.standings import BYE, BYE_NAMES, is_void, outcome_for, surplus_byes
from match_domain.review.summaries import ending_word, outcome, overruled, status_word
from match_domain.scenes.parts import counted, listed
from matchctl.client.selection import matches_that_count
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.files.receipts import seal_text
from matchctl.files.results import (
    STANDING_COLUMNS,
    ResultsRow,
    in_table_order,
    result_rows,
    rows_as_csv,
    standing_rows,
    write_tables,
)
from matchctl.terminal.output import Output
from matchctl.terminal.summaries import summary_record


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
    """Give results and standings. What-if forks, superseded matches and void ones do not count."""
    if results_file and standings_file and results_file.resolve() == standings_file.resolve():
        raise bad_request("--csv and --standings write two tables. Give each a file of its own.")
    if as_json and Path("-") in (results_file, standings_file):
        raise bad_request("--json keeps standard output for JSON. Give the CSV a file's name.")
    with CommandContext(store, server, as_json) as context:
        matches = in_table_order(matches_that_count(context.source.client, flags.label_filter(labels), game))
    out, table = context.out, standing_rows(matches)
    for bye in surplus_byes(matches):
        out.note(
            f"The bye {bye.id[:8]} does not count, since {bye.players[0]} has another result in that round."
            f" To drop it: matchctl rule result {bye.id} --void all --reason 'Paired again'"
        )
    files = {path: rows for path, rows in ((results_file, result_rows(matches)), (standings_file, table)) if path}
    write_tables({path: rows for path, rows in files.items() if path != Path("-")})
    if Path("-") in files:
        out.file(rows_as_csv(files[Path("-")]).removeprefix("\ufeff"))
        return
    for match in matches:
        out.record({"type": "result"} | summary_record(match) | {"seal": seal_text(match.id, match.seal)})
    for row in table:
        out.record({"type": "standing"} | row)
    _print(out, matches, table)
    for path in files:
        out.say(f"Wrote {path}.")


def _print(out: Output, matches: Sequence[MatchSummary], table: Sequence[ResultsRow]) -> None:
    def where(match: MatchSummary) -> str:
        return " ".join(f"{label.name}={label.value}" for label in match.labels if label not in shared and label != BYE)

    shared = [label for label in matches[0].labels if all(label in match.labels for match in matches)]
    unfinished = [match for match in matches if not match.HasField("result")]
    out.columns(
        [
            (match.id[:8], where(match), " v ".join(match.players), _verdict(match) + _rulings(match))
            for match in matches
            if not is_void(match)
        ],
        heads=("match", "labels", "players", "result"),
    )
    out.say()
    heads = [name.replace("_", "' ") for name in STANDING_COLUMNS]
    out.columns([list(map(str, row.values())) for row in table], heads=heads)
    if void := list(filter(is_void, matches)):
        out.say((f"Void, and not in the standings: {counted(len(void), 'match', 'matches')}.", "bold"))
        out.columns([(one.id[:8], " v ".join(one.players) + _overruling(one)) for one in void], indent=2)
    if unfinished:
        ids = ", ".join(match.id[:8] for match in unfinished[:12]) + ", ..." * (len(unfinished) > 12)
        out.say(
            (f"Unfinished, and not in the standings: {counted(len(unfinished), 'match', 'matches')} ({ids}).", "bold")
        )


def _rulings(match: MatchSummary) -> str:
    removed = listed([match.players[seat - 1] for seat in match.removed_seats])
    return f", {removed} removed" * bool(removed) + _overruling(match)


def _overruling(match: MatchSummary) -> str:
    return f", overruling: {in_play}" if (in_play := overruled(match)) else ""


def _verdict(match: MatchSummary) -> str:
    if not match.HasField("result"):
        return status_word(match)
    if BYE in match.labels:
        return BYE_NAMES[outcome_for(match.result, 1)]
    return f"{outcome(match)} ({ending_word(match.result)})"
