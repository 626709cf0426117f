"""`matchctl export --table` writes matches, actions or events as one CSV file."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from match_api.v1.log_pb2 import Entry
from match_domain.engine.errors import MatchError, bad_request, quoted
from match_domain.review.tables import TABLES, Row, Table
from match_domain.review.viewers import VisibleLog
from match_domain.scenes.parts import counted
from matchctl.client.chosen_logs import ChosenLogs
from matchctl.commands.context import CommandContext
from matchctl.commands.left_out import none_released, note_left_out
from matchctl.files.log_file import match_id_of
from matchctl.files.log_tables import check_table_target, csv_parts, write_table

_SPREADSHEET_ROWS = 1_048_576


def export_table(
    context: CommandContext, kind: str, names: Sequence[str], labels: Mapping[str, str], target: Path | None
) -> None:
    out, path, kind = context.out, None if target == Path("-") else target, kind.strip().lower()
    if kind not in TABLES:
        raise bad_request(f"--table takes matches, actions or events, not {quoted(kind)}.")
    table = TABLES[kind]
    # Before any log is read, since a look cannot be taken back.
    if path:
        check_table_target(path, table)
    elif out.as_json:
        raise bad_request("--json keeps standard output for JSON. Give the table a file: add -o FILE.csv.")
    logs = ChosenLogs(context.source, names, labels)
    rows = _Rows(context, logs, table)
    parts = csv_parts(table, rows.by_match())
    if path:
        write_table(path, parts)
        out.record({"table": kind, "matches": len(rows.ids), "rows": rows.count, "file": str(path)})
        out.say(f"Wrote {counted(rows.count, 'row')} from {counted(len(rows.ids), 'match', 'matches')} to {path}.")
    else:
        for part in parts:
            out.file(part)
    note_left_out(out, logs.left_out)
    if rows.count >= _SPREADSHEET_ROWS:
        out.note(f"A spreadsheet shows only {_SPREADSHEET_ROWS:,} rows. Use pandas, or choose fewer matches.")


class _Rows:
    def __init__(self, context: CommandContext, logs: ChosenLogs, table: Table) -> None:
        self._out, self._source, self._logs, self._table = context.out, context.source, logs, table
        self.ids: set[str] = set()
        self.count = 0

    def by_match(self) -> Iterator[list[Row]]:
        with self._out.progress("Exporting", len(self._logs.names)) as advance:
            for name in self._logs.names:
                if entries := self._logs.read(name):
                    yield self._of(name, entries)
                advance()
        if not self.ids:
            raise none_released()

    def _of(self, name: str, entries: Sequence[Entry]) -> list[Row]:
        if (match_id := match_id_of(entries)) in self.ids:
            self._out.note(f"Left out {name}, as match {match_id} is in the table already.")
            return []
        if self._source.file_named(name) and (warning := VisibleLog(None, entries).alteration()):
            self._out.note((f"{name}: {warning} An audit will say more.", "bold red"))
        try:
            rows = list(self._table.rows(entries))
        except MatchError as error:
            raise MatchError(error.code, f"{name}: {error}") from None
        self.ids.add(match_id)
        self.count += len(rows)
        return rows
