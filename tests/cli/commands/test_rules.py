"""`rules` as text and JSON."""

import pytest

from match_domain.engine.rulebook import MARKS, how_to_play, rules_of, shared_rules
from match_domain.games import GAMES, find_game, newest_game
from tests.support.processes import matchctl
from tests.support.versions import every_version


@every_version
def test_it_prints_how_to_play_and_every_clause_with_its_mark(game, version):
    spec = find_game(game, version)
    rules = [*rules_of(spec).values(), *shared_rules().values()]
    text = matchctl("rules", game, "--rules-version", version).out
    assert text.startswith(f"How to play {spec.title}\n{how_to_play(spec)}")
    assert [one for rule in rules for source, one in rule.clauses if f"  {MARKS[source]} {one}\n" not in text] == []
    records = matchctl("rules", game, "--rules-version", version, "--json").records
    assert [record["id"] for record in records] == [rule.id for rule in rules]


@pytest.mark.parametrize("game", GAMES)
def test_the_newest_version_is_the_default(game):
    assert f", version {newest_game(game).rules_version}\n" in matchctl("rules", game).out


@pytest.mark.parametrize("name", ["RF26", "rf26", "rf-26", " RF 26", "26"])
def test_one_rule_is_named_in_any_spelling(name):
    record = matchctl("rules", "Royal Four-Ces", name, "--json").record
    assert (record["id"], record["topic"], list(record)) == ("RF26", "Refresh", ["id", "topic", "clauses"])
    assert record["clauses"][1] == {"mark": "R", "text": "It may have struck before."}


def test_one_rule_comes_alone_with_what_its_marks_mean():
    heading, clause, _, mark = matchctl("rules", "rex", "g3").out.splitlines()
    assert (heading, clause[:4], mark) == ("G3 Who starts", "  H ", "  H = a house rule, where the book is silent")


def test_an_unknown_rule_game_or_version_is_refused_with_those_that_exist():
    assert "FR1 to FR16 and G1 to G" in matchctl("rules", "friends", "RF26", code=2).err
    assert "Did you mean 'friends'?" in matchctl("rules", "fiends", code=2).err
    assert "Its newest is 1" in matchctl("rules", "friends", "--rules-version", 2, code=2).err
