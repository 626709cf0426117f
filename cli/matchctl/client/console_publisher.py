"""Publishes a tournament for the console, and leaves nothing on the server's disk."""

import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from match_api.v1.log_pb2 import Entry
from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.engine.errors import MatchError, Reason
from match_domain.scenes.parts import counted, listed
from match_service.application.page_publishing import Progress, Zipped

_MOST_NAMED = 10


def zipped(
    entries: Sequence[TournamentEntry], read_log: Callable[[str], Sequence[Entry]], progress: Progress
) -> Zipped:
    # It takes long to load, and most servers are never asked.
    from matchctl.client.publishing import publish_zip

    try:
        with tempfile.TemporaryDirectory(prefix="matchctl-publish-") as scratch:
            path, made = publish_zip(entries, read_log, Path(scratch), progress=progress)
            file = tempfile.TemporaryFile()  # noqa: SIM115
            with path.open("rb") as archive:
                shutil.copyfileobj(archive, file)
            file.seek(0)
    except OSError as error:
        message = f"The server could not write to its folder for temporary files: {error.strerror}. Make room there."
        raise MatchError(Reason.REASON_UNAVAILABLE, message) from error
    notices = [f"{name} holds {listed(kinds)}." for name, kinds in list(made.private.items())[:_MOST_NAMED]]
    if notices:
        notices.append("No page shows it, but a signed log cannot be changed. Read it before you upload the folder.")
    if made.left_out:
        notices.append(f"Left out, as not yet released: {counted(len(made.left_out), 'match log')}.")
    return Zipped(file, made.report.verdict, notices)
