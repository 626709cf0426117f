"""`matchctl export` for a tournament: publishes its folder, and says what is in it."""

from collections.abc import Sequence
from pathlib import Path

from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.engine.errors import bad_request
from match_domain.log.findings import FAULTY
from match_domain.scenes.parts import counted, listed
from matchctl.client.publishing import ReadLog, publish
from matchctl.files.site.layout import INDEX
from matchctl.terminal.output import Output


def export_tournament(
    out: Output, entries: Sequence[TournamentEntry], read_log: ReadLog, folder: Path | None, *, replays: bool
) -> None:
    if folder is None or str(folder) == "-":
        raise bad_request("A tournament is published as a folder: add -o DIR.")
    made = publish(entries, read_log, folder, replays=replays, progress=out.progress)
    report = made.report
    counts = {"logs": len(made.logs), "left_out": len(made.left_out)}
    out.record({"id": report.id, "name": report.name, "folder": str(folder), "verdict": report.verdict, **counts})
    out.say(f"Published {report.name} to {folder}, with {counted(len(made.logs), 'match log')}. Open {folder / INDEX}.")
    out.say(f"Its audit is {report.verdict}: {report.extent}.")
    if report.verdict == FAULTY:
        out.note((f"The site says that the tournament has a fault. `matchctl audit {folder}` names it.", "bold red"))
    if made.left_out:
        out.note(f"Left out, as not yet released: {counted(len(made.left_out), 'match log')}. Export again later.")
    for name, kinds in made.private.items():
        why = "No page shows it, but a signed log cannot be changed. Read that file before you upload the folder."
        out.note((f"{folder / name} holds {listed(kinds)}. {why}", "bold yellow"))
