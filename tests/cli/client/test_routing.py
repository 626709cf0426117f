import pytest

from match_api.v1.service_pb2 import GetViewRequest, ListGamesRequest
from match_api.v1.tournament_pb2 import WatchTournamentRequest
from matchctl.client.routing import route_of

ONE, OTHER = "0123456789abcdef", "fedcba9876543210"


@pytest.mark.parametrize(
    ("request_", "credential", "route"),
    [
        (GetViewRequest(match_id=f" {ONE.upper()} "), "a-token", ONE),
        (GetViewRequest(match_id=ONE), f"player7.{OTHER}.secret", ONE),
        (WatchTournamentRequest(tournament=ONE), "", ONE),
        (WatchTournamentRequest(), f"player7.{OTHER}.secret", OTHER),
        (iter(()), f"seat2.{ONE}.secret.fingerprint", ONE),
        (GetViewRequest(match_id=ONE[:6]), "", ""),
        (WatchTournamentRequest(tournament="Coupe d'été\n"), "", ""),
        (ListGamesRequest(), f"token.{ONE}.secret", ""),
    ],
)
def test_a_route_is_a_whole_id_or_nothing(request_, credential, route):
    assert route_of(request_, credential) == route
