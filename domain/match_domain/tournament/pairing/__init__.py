"""Who plays whom in a round. Old logs are audited by these procedures, so they stay as docs/pairing.md gives them."""

from match_domain.tournament.pairing.entrants import Entrant, Pairing
from match_domain.tournament.pairing.knockout import knockout_rounds, pair_knockout
from match_domain.tournament.pairing.lots import by_lot, round_key
from match_domain.tournament.pairing.pods import pair_pods
from match_domain.tournament.pairing.round_robin import pair_round_robin, round_robin_rounds
from match_domain.tournament.pairing.swiss import check_swiss, pair_swiss, usual_rounds

__all__ = [
    "Entrant",
    "Pairing",
    "by_lot",
    "check_swiss",
    "knockout_rounds",
    "pair_knockout",
    "pair_pods",
    "pair_round_robin",
    "pair_swiss",
    "round_key",
    "round_robin_rounds",
    "usual_rounds",
]
