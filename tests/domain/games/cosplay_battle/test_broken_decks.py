"""The search in scripts/broken_decks.py, on small budgets."""

from collections import Counter
from dataclasses import replace

import pytest

from match_domain.games import find_game
from match_domain.games.cosplay_battle.versions import VERSIONS
from scripts.broken_decks import ALLOWED_SHARE, Search, main

SMALL = ["--candidates", "100", "--matches", "4", "--final-matches", "20"]
HAUL = {"Gaffer Golem": 4, "Dealers' Hall Haul": 32, "Broken Air Conditioning": 14, "Health Gain": 10}


def early_wins(cards, version):
    return Search(find_game("cosplay-battle", version), 1).trial(tuple(Counter(cards).elements()), 10).early_wins


def test_cb13_a_deck_that_draws_itself_wins_early_in_version_1_and_not_in_v2():
    assert (early_wins(HAUL, 1) > 0.5, early_wins(HAUL, 2)) == (True, 0)


def test_cb22_a_deck_of_player_cards_would_win_at_once_without_the_wait_in_v2(monkeypatch):
    assert early_wins({"Gaffer Golem": 40}, 2) <= ALLOWED_SHARE
    monkeypatch.setitem(VERSIONS, 2, replace(VERSIONS[2], turns_before_running_out=0))
    assert early_wins({"Gaffer Golem": 40}, 2) == 1


def test_a_seed_repeats_its_search():
    runs = [Search(find_game("cosplay-battle", 2), seed).run(6, 1, 1) for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]


@pytest.mark.slow
@pytest.mark.parametrize(("version", "code", "verdict"), [("1", 1, "a broken deck"), ("2", 0, "no broken deck")])
def test_the_search_finds_a_broken_deck_in_version_1_and_none_in_version_2(version, code, verdict, capsys):
    assert main(["--rules-version", version, *SMALL]) == code
    assert verdict in capsys.readouterr().out


@pytest.mark.parametrize("words", [["--matches", "0"], ["--rules-version", "9"], ["--rules-version=1", "--plays=free"]])
def test_a_wrong_flag_is_refused(words, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(words)
    assert "error: " in capsys.readouterr().err
