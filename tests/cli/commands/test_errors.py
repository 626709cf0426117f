"""Wrong calls of any command."""

import pytest

from tests.support.processes import matchctl

GAME = "royal-four-ces"


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["replay", "ID", "--at", "0"], "the log runs from 1 to N"),
        (["replay", "ID", "--at", "9999"], "the log runs from 1 to N"),
        (["fork", "ID", "--at", "9999"], "the log runs from 1 to N"),
        (["fork", "ID", "--at", "-1"], "the log runs from 1 to N"),
        (["replay", "ID", "--as", "3"], "Its seats are 1 (Ada), 2 (Zoë)"),
        (["replay", "0123456789ab"], "`matchctl list` shows the matches"),
        (["audit", "nonsense"], "`matchctl list` shows the matches"),
        (["replay", "missing.jsonl"], "missing.jsonl cannot be used: no such file"),
        (["new", "chess"], "The games are royal-four-ces"),
        (["new", GAME, "--option", "lock"], "--option takes NAME=VALUE"),
        (["new", GAME, "--option", "lock=off"], "takes permanent or lifts_on_death"),
        (["new", GAME, "--player", "\udcff"], "not valid text"),
        (["simulate", GAME, "--bot", "clever"], "The bots are greedy, random and search"),
        (["play", "seat1.cut", "--bot", "greedy"], "not a whole ticket"),
        (["audit", "ID", "--server-key", "abc"], "64 digits"),
        (["list", "--server", "no port"], "Write HOST:PORT"),
    ],
)
@pytest.mark.parametrize("where", ["local", "server"], indirect=True)
def test_a_wrong_call_is_told_what_would_be_right(finished, words, complaint):
    ran = matchctl(*(finished["id"] if word == "ID" else word for word in words), "--json", code=2)
    assert complaint.replace("to N", f"to {finished['entries']}") in ran.err
    # An audit gives a line even for a log that it cannot find.
    assert [record["verdict"] for record in ran.records] == [None] * (words == ["audit", "nonsense"])


def test_an_ambiguous_prefix_lists_the_candidates():
    ids = [match["id"] for match in matchctl("simulate", GAME, "-n", 17, "--option", "max_turns=1", "--json").records]
    digit = max("0123456789abcdef", key=[one[0] for one in ids].count)
    assert min(one for one in ids if one[0] == digit) in matchctl("replay", digit, code=2).err
    assert matchctl("audit", "--all").out.endswith("\n17 logs: 17 clean.\n")
