"""Ranks players by points and tie-breaks, and shows the working.

docs/tie-breaks.md defines each. Published standings are audited by these definitions, so a change needs a new name.
"""

from match_domain.tournament.tie_breaks.names import DEFAULT, NAMES, tie_break_names
from match_domain.tournament.tie_breaks.ranking import Ranked, Ranking, Working
from match_domain.tournament.tie_breaks.records import How, Outcome, Points, RoundRecord
from match_domain.tournament.tie_breaks.sums import Term, figure

__all__ = [
    "DEFAULT",
    "NAMES",
    "How",
    "Outcome",
    "Points",
    "Ranked",
    "Ranking",
    "RoundRecord",
    "Term",
    "Working",
    "figure",
    "tie_break_names",
]
