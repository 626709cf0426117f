"""Feeds a tournament's audit with its matches, from files or from a store or server."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from match_domain.tournament.audit import TournamentAudit
from matchctl.client.auditing import audit_each
from matchctl.client.source import MatchSource

# Given a task's name and size, it gives what to call after each step.
Progress = Callable[[str, int], AbstractContextManager[Callable[[], None]]]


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
