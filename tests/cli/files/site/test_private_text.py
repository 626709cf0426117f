import pytest

from match_domain.games import GAMES
from matchctl.files.site.private_text import masked, private_kinds
from matchctl.files.tournament_log import tournament_log_text
from tests.support.tournaments import Run


@pytest.mark.parametrize("game", GAMES)
def test_a_games_own_materials_hold_nothing_private(game):
    assert private_kinds(tournament_log_text(Run(0, game).signed.entries)) == []


def test_an_address_is_found_beside_a_handle():
    text = "@moth@con.example, or moth@con.example"
    assert (private_kinds(text), masked(text)) == (["an email address"], "@moth@con.example, or [left out]")
