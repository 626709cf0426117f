"""Feeds a tournament's audit with its matches, from files or from a store or server."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.engine.errors import MatchError, Reason
from match_domain.tournament.audit import TournamentAudit
from matchctl.client.auditing import audit_each
from matchctl.client.source import MatchSource
from matchctl.client.tournament import Tournament

# Given a task's name and size, it gives what to call after each step.
Progress = Callable[[str, int], AbstractContextManager[Callable[[], None]]]


def stored_tournament(source: MatchSource, name: str) -> list[TournamentEntry]:
    """The log of the tournament that a name means. Empty if it means none, or means a file or a match."""
    if not name.strip() or name.lower().endswith(".jsonl") or Path(name).is_file() or source.may_be_match(name):
        return []
    try:
        return list(Tournament(source.client, name).entries()) if source.has_service else []
    except MatchError as error:
        # An older server has no such call.
        if error.code in (Reason.REASON_NOT_FOUND, Reason.REASON_UNSPECIFIED):
            return []
        raise


def audit_matches(source: MatchSource, audit: TournamentAudit, files: Sequence[str] | None, progress: Progress) -> None:
    """Add the findings of these log files, or with None of all the stored matches that the tournament calls for."""
    names = audit.called_for if files is None else files
    asked = set(names)
    while names:
        rewinds = []
        with progress("Auditing", len(names)) as advance:
            for name, finding in zip(names, audit_each(source, names, audit.evidence), strict=True):
                audit.add(finding, kept_as=Path(name).stem)
                if files is None and finding.history and finding.history.superseded_by:
                    rewinds.append(finding.history.superseded_by)
                advance()
        names = [name for name in dict.fromkeys(rewinds) if name not in asked]
        asked.update(names)
