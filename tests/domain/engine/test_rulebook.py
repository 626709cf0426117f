"""Rule texts and other files of a game, by version."""

from dataclasses import replace

import pytest

from match_domain.engine.rulebook import Rule, how_to_play, rules_of
from match_domain.games import find_game

RULES = """
[MG1]
topic = "Drawing"
book = "Draw a card."
house = "Shuffle first."
book_2 = "Show it."
events = ["CardDrawn"]

[MG1.v2]
departs = "Draw two, as one is too few."

[MG1.v4]
events = ["CardsDrawn"]

[MG2.v3]
topic = "Passing"
reading = "A seat may pass."
"""


@pytest.fixture
def game_with(tmp_path, monkeypatch):
    def game_with(files):
        package = tmp_path / f"game_{tmp_path.name}"
        package.mkdir()
        for name, text in {"__init__.py": "", **files}.items():
            (package / name).write_text(text)
        monkeypatch.syspath_prepend(tmp_path)
        return lambda version: replace(find_game("4789"), package=package.name, rules_version=version)

    return game_with


def test_clauses_keep_their_order_and_a_mark_may_come_twice(game_with):
    clauses = (("book", "Draw a card."), ("house", "Shuffle first."), ("book", "Show it."))
    assert rules_of(game_with({"rules.toml": RULES})(1)) == {"MG1": Rule("MG1", "Drawing", clauses, ("CardDrawn",))}


def test_a_version_replaces_what_it_gives_until_a_later_one_does(game_with):
    game = game_with({"rules.toml": RULES})
    drawing = Rule("MG1", "Drawing", (("departs", "Draw two, as one is too few."),), ("CardDrawn",))
    passing = Rule("MG2", "Passing", (("reading", "A seat may pass."),), ())
    assert rules_of(game(2)) == {"MG1": drawing}
    assert rules_of(game(3)) == {"MG1": drawing, "MG2": passing}
    assert rules_of(game(4)) == {"MG1": drawing._replace(events=("CardsDrawn",)), "MG2": passing}


@pytest.mark.parametrize("key", ["hose", "v1", "book2"])
def test_a_misspelt_key_is_not_passed_over(game_with, key):
    with pytest.raises(ValueError, match=f"Rule MG1 has the key {key}"):
        rules_of(game_with({"rules.toml": f'[MG1]\n{key} = "Draw."'})(1))


def test_a_how_to_play_serves_until_a_version_has_its_own(game_with):
    game = game_with({"how_to_play.txt": "Draw one.", "how_to_play.v3.txt": "Draw two."})
    assert [how_to_play(game(version)) for version in (1, 2, 3, 4)] == ["Draw one."] * 2 + ["Draw two."] * 2
