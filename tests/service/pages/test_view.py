"""A view that reuses parts of the last one is what a new page would be sent."""

import pytest

from match_domain.games import GAMES
from match_domain.log.sight import sight_of
from match_service.pages.frames import Drawing
from match_service.pages.view import ViewMaker
from tests.support.matches import played


@pytest.mark.parametrize("game", GAMES)
def test_nothing_that_is_kept_from_an_earlier_view_is_out_of_date(game, monkeypatch):
    sights = [sight_of(entry, 1) for entry in played(game)[:80]]
    keeping, forgetting = ViewMaker(sights[0], 1), ViewMaker(sights[0], 1)
    for sight in sights:
        monkeypatch.setattr(forgetting, "_drawing", Drawing())
        monkeypatch.setattr(forgetting, "_offered", None)
        keeping.take([sight])
        forgetting.take([sight])
        assert keeping.view == forgetting.view
