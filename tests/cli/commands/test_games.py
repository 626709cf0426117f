"""`games`, on the local store and through a server."""

from tests.support.processes import matchctl

GAME = "royal-four-ces"


def test_games_lists_options_with_their_rules(where):
    game = matchctl("games", GAME, "--json").record
    assert (game["seats"], game["rules_version"]) == ([2], 1)
    assert {"name": "max_turns", "default": "300", "allowed": "1 to 2000", "rule": "RF28"} in game["options"]
    assert "lock=permanent" in matchctl("games").out
