"""Whole matches, played by tapping, on an origin that is no secure context."""

from collections import deque
from random import Random

import pytest

from match_domain.games import GAMES
from tests.service.web.pages.seats import OVER, Player, match_against_bots
from tests.support.browser import LAPTOP, PHONE
from tests.support.processes import matchctl

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("game", GAMES)
def test_a_whole_match_is_played_by_tapping_and_its_log_audits_clean_with_the_receipts(hall, new_tab, game, tmp_path):
    """The size and the theme change every few moves, and the games take turns at which comes first."""
    tab = new_tab(PHONE)
    ada = Player(tab)
    looks = deque([(PHONE, "light"), (LAPTOP, "dark")])
    looks.rotate(list(GAMES).index(game))

    def look(moves):
        # A new size costs a whole layout, so the stretches grow.
        if moves in (0, 2, 6, 14):
            size, theme = looks[0]
            looks.rotate()
            tab.resize(size).page.emulate_media(color_scheme=theme)
            assert not tab.painted().overflows_sideways()
        if moves == 1:
            assert tab.accessibility_faults() == []

    with match_against_bots(hall, game) as (match_id, ticket):
        moves = ada.sit(hall, ticket).play_to_the_end(Random(1), look)
    assert not tab.page.evaluate("isSecureContext")
    assert ada.pieces_tapped > 0
    entries = hall.organiser.read_log(match_id)
    assert sum(entry.cause.seat == 1 and entry.cause.HasField("action") for entry in entries) == moves > 1
    assert tab.page.title().startswith("Over")

    log, (receipts,) = ada.saved(f"{OVER} button:text('Save the log')", tmp_path), ada.receipts(tmp_path)
    assert len(receipts.read_text().splitlines()) == len(entries) + 1
    report = matchctl("audit", log, "--receipts", receipts, "--json").records[0]
    assert (report["id"], report["verdict"]) == (match_id, "clean")
    (unsigned,) = [caveat["text"] for caveat in report["caveats"] if caveat["kind"] == "unsigned_seats"]
    assert "browser" in unsigned
