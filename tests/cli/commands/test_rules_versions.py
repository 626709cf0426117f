"""Which rules version a program and the command line get, from a server of today and one of the first release."""

import shutil

import pytest

from match_api.v1.service_pb2 import CreateMatchRequest, ListGamesRequest, MatchPlan
from match_domain.engine.rulebook import MARKS, rules_of
from match_domain.games import GAMES, find_game, newest_game
from matchctl import MatchError
from matchctl.client.remote import Remote
from tests.support.paths import ROOT
from tests.support.processes import bearer, matchctl
from tests.support.versions import every_version

every_game = pytest.mark.parametrize("game", GAMES)


def newest(game):
    return newest_game(game).rules_version


def pairings(path, game, *tables):
    seats = range(1, find_game(game).seat_counts[0] + 1)
    path.write_text("\n".join(",".join(f"{table} {seat}" for seat in seats) for table in ("Player", *tables)))
    return path


@pytest.fixture
def first_release(server, monkeypatch):
    """The server as one that knows no field about versions would answer."""
    call = Remote.call

    def call_without_versions(self, method, request, *rest):
        if method == "ListGames":
            response = call(self, method, ListGamesRequest(), *rest)
            for game in response.games:
                game.ClearField("newest_rules_version")
            return response
        # Such a server would keep the field among the bytes by which it knows a retry.
        assert method != "CreateMatch" or not request.plan.rules_version
        return call(self, method, request, *rest)

    monkeypatch.setattr(Remote, "call", call_without_versions)
    return server


@every_game
def test_a_program_that_names_no_version_gets_1_and_can_learn_the_newest(server, game):
    for listed in (server.stub().ListGames(ListGamesRequest()).games, server.organiser.games()):
        assert (game, 1, newest(game)) in [(one.id, one.rules_version, one.newest_rules_version) for one in listed]
    request = CreateMatchRequest(plan=MatchPlan(game=game), command_id=f"unnamed {game}")
    made = server.stub().CreateMatch(request, metadata=bearer(server.token))
    assert made.match.rules_version == server.organiser.create_match(game).match.rules_version == 1
    request.plan.rules_version = 1
    assert server.stub().CreateMatch(request, metadata=bearer(server.token)).existed


@every_game
def test_the_command_line_gets_the_newest(where, game):
    for command in ("games", "new", "simulate"):
        assert matchctl(command, game, "--json").record["rules_version"] == newest(game)


@every_version
@pytest.mark.sweep
def test_a_version_that_is_named_is_played_listed_and_explained(where, game, version):
    spec, named = find_game(game, version), (game, "--rules-version", version, "--json")
    listed = matchctl("games", *named).record
    assert (listed["rules_version"], listed["newest_rules_version"]) == (version, newest(game))
    assert [option["default"] for option in listed["options"]] == [option.default for option in spec.options]
    match = matchctl("simulate", *named, "--seed", 1).record
    assert match["rules_version"] == matchctl("list", "--json").records[0]["rules_version"] == version
    explained = matchctl("explain", match["id"], "--at", len(match["players"]) + 1, "--json").record
    own = [rule for rule in explained["rules"] if rule["id"] in rules_of(spec)]
    assert (explained["rules_version"], bool(own)) == (version, True)
    for rule in own:
        assert rule["clauses"] == [
            {"mark": MARKS[one], "text": text} for one, text in rules_of(spec)[rule["id"]].clauses
        ]


@pytest.mark.parametrize(
    "words", ["games rex", "new rex", "simulate rex", "play rex", "cards export rex", "cards check --game rex", "demo"]
)
def test_a_version_that_does_not_exist_is_refused(words):
    assert "no rules version 99" in matchctl(*words.split(), "--rules-version", 99, code=2).err


def test_the_matches_of_the_first_releases_store_are_listed_as_version_1(start_server, tmp_path):
    released = ROOT / "tests" / "released" / "format-1"
    store = shutil.copy(released / "matches.sqlite", tmp_path / "old.sqlite")
    for key in shutil.copytree(released / "keys", tmp_path / "server" / "keys").iterdir():
        key.chmod(0o600)
    assert {match.rules_version for match in start_server(str(store)).organiser.matches()} == {1}


@every_game
def test_a_round_that_was_begun_under_version_1_keeps_it_and_the_next_round_does_not(game, tmp_path):
    new = ("new", game, "--from", pairings(tmp_path / "round.csv", game, "Amber"), "--json", "--label")
    first = matchctl(*new, "round=1", "--rules-version", 1).record
    pairings(tmp_path / "round.csv", game, "Late", "Amber")
    again = matchctl(*new, "round=1")
    late, same = again.records
    assert (same, late["rules_version"]) == (first | {"existed": True}, 1)
    assert ("begun with rules version 1" in again.err) == (newest(game) > 1)
    assert [one["rules_version"] for one in matchctl(*new, "round=2").records] == [newest(game)] * 2
    assert len(matchctl("list", "--json").records) == 4


@every_game
def test_a_server_of_the_first_release_makes_version_1_and_never_in_silence(first_release, game):
    made = matchctl("new", game, "--json", env=first_release.env)
    assert (made.record["rules_version"], "are version 1" in made.err) == (1, newest(game) > 1)
    assert first_release.organiser.games(rules_version=2) == []
    with pytest.raises(MatchError, match="The server has no rules version 2"):
        first_release.organiser.create_match(game, rules_version=2)
