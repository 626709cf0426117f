"""`simulate`, on the local store and through a server."""

import re

from tests.support.processes import matchctl

GAME = "royal-four-ces"


def test_the_same_seed_gives_the_same_games_and_a_summary(where):
    def games(seed):
        played = matchctl("simulate", GAME, "-n", 2, "--seed", seed, "--json").records
        return [[line["events"] for line in matchctl("replay", match["id"], "--json").records] for match in played]

    first = games(5)
    assert first == games(5) != games(6)
    assert first[0] != first[1]
    summary = matchctl("simulate", GAME, "-n", 4, "--seed", 1, "--bot", "greedy", "--bot", "random").out
    assert re.search(
        r"(?s)Wins +Seat 1 100.0%, Seat 2 0.0%, drawn 0.0%.*Entries +median.*Endings +\w+ \w+ \(rules\)",
        summary,
    )
