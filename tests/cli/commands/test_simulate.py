"""`simulate`, on the local store and through a server."""

import re

import pytest

from match_domain.games import GAMES
from match_domain.games.four789.state import ROYALS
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
        r"(?s)Seat 1 wins +4 +100.0% +51.0% to 100.0%\n +Seat 2 wins +0 +0.0% +0.0% to 49.0%\n +First mover wins"
        r".*Drawn +0 .*Won by the book +4 .*Ended: \w+ \w+ \(rules\).*Turns +median.*Entries +median",
        summary,
    )


@pytest.mark.parametrize("game", GAMES)
def test_the_first_mover_and_the_turns_are_those_of_the_log(game):
    for match in matchctl("simulate", game, "-n", 2, "--seed", 2, "--json").records:
        events = [event for line in matchctl("replay", match["id"], "--json").records for event in line["events"]]
        turns = [event for event in events if event["type"] == "TurnBegan"]
        # The sides of 4789 share each turn, and the Royals open it.
        assert (match["first_mover"], match["turns"]) == (ROYALS if game == "4789" else turns[0]["seat"], len(turns))


def test_the_last_line_has_the_totals(where):
    *others, last = played = matchctl(
        "simulate", GAME, "-n", 6, "--seed", 1, "--option", "max_turns=16", "--json"
    ).records
    totals, won = last["totals"], [match for match in played if match["winners"]]
    assert (len(others), any("totals" in match for match in others), totals["matches"]) == (5, False, 6)
    assert 0 < totals["won_by_the_book"]["count"] == len(won) == 6 - totals["drawn"]["count"] < 6
    assert totals["first_mover_wins"]["count"] == sum(match["winners"] == [match["first_mover"]] for match in won)
    assert [one["count"] for one in totals["wins_by_seat"]] == [sum(m["winners"] == [n] for m in won) for n in (1, 2)]
    assert {"ending": "cap", "condition": "turn_limit"} | totals["drawn"] in totals["endings"]
