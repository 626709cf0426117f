"""Checks a tournament's log, and holds it against its matches and against what others kept of it."""

from match_domain.tournament.audit.receipts import Kept
from match_domain.tournament.audit.report import Caveat, Fault, TournamentReport
from match_domain.tournament.audit.whole import TournamentAudit, audit_tournament

__all__ = ["Caveat", "Fault", "Kept", "TournamentAudit", "TournamentReport", "audit_tournament"]
