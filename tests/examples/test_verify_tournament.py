"""verify.mjs shares no code with the product, so these tests hold the tournament's format page to what is written."""

import pytest

from match_domain.tournament.procedure import next_pairing
from matchctl.files.tournament_log import tournament_log_text
from tests.examples.tools import node, run
from tests.support.matches import KEY
from tests.support.published_tournaments import publish, signed_again, small_cup
from tests.support.tournaments import Run

pytestmark = pytest.mark.slow


@pytest.fixture
def cup(tmp_path):
    publish(cup := small_cup(), tmp_path)
    return cup


@pytest.fixture
def verify(tmp_path):
    def verified(entries, *words, code):
        (tmp_path / "tournament.jsonl").write_text(tournament_log_text(entries))
        ran = run(*node("verify.mjs"), tmp_path / "tournament.jsonl", *words)
        assert ran.returncode == code, ran.stdout + ran.stderr
        return ran.stdout

    return verified


def test_a_tournament_is_verified_once_it_is_closed_and_its_rewinds_are_there(cup, verify, tmp_path):
    entries = cup.signed.entries
    assert f"Tournament {cup.state.id}: {len(entries)} entries" in verify(entries, KEY.public.hex(), code=0)
    assert "another server key" in verify(entries, "0" * 64, code=1)
    assert "before the close" in verify(entries[:-1], code=3)
    rewind = cup.counting(cup.table(1).games[0])
    (tmp_path / "logs" / f"{rewind}.jsonl").unlink()
    assert f"lacks match {rewind}" in verify(entries, code=3)


def test_a_change_is_found_at_its_entry(cup, verify):
    entries = signed_again(cup.signed.entries)
    entries[1].event.players_added.players[0].name = "Ochre"
    assert "entry 2: its hash" in verify(entries, code=1)
    # Signed again, the pairing has another hash, and so calls for other matches.
    assert "entry 4: match" in verify(signed_again(entries), code=1)
    entries = signed_again(cup.signed.entries)
    entries[-1].event.closed.seed = bytes(32)
    assert f"entry {len(entries)}: its seed" in verify(signed_again(entries), code=1)
    chosen = Run(4, rounds=1, paper=True)
    chosen.record(round_paired=next_pairing(chosen.state, bytes(32)))
    chosen.finish_round()
    chosen.close()
    assert "entry 3: its key" in verify(chosen.signed.entries, code=1)
