"""Whole matches, played by tapping, on an origin that is no secure context."""

from random import Random

import pytest

from match_domain.games import GAMES
from tests.service.web.pages.seats import OVER, Player, match_against_bots
from tests.support.browser import PHONE, both_sizes
from tests.support.processes import matchctl

pytestmark = pytest.mark.slow


@both_sizes
@pytest.mark.parametrize("game", GAMES)
def test_a_whole_match_is_played_by_tapping_and_audits_clean_with_the_receipts(hall, new_tab, game, size, tmp_path):
    """By finger on the phone, and by mouse on the laptop. Each game is played in both themes."""
    tab = new_tab(size, color_scheme=("light", "dark")[(list(GAMES).index(game) + (size == PHONE)) % 2])
    ada = Player(tab)

    def look(moves):
        assert not tab.overflows_sideways()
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
