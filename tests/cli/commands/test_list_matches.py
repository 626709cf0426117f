"""`list`, on the local store and through a server."""

from tests.support.processes import matchctl

GAME = "royal-four-ces"


def test_list_filters_by_label_and_counts_entries(where, tmp_path):
    label = f"event={tmp_path.name}"
    done = matchctl("simulate", GAME, "--label", label, "--option", "max_turns=2", "--json").record
    waiting = matchctl("new", GAME, "--label", label, "--label", "round=2", "--json").record
    matchctl("new", GAME)
    listed = matchctl("list", "--label", label, "--game", GAME, "--json").records
    assert [(one["id"], one["entries"]) for one in listed] == [
        (waiting["id"], 1),
        (done["id"], done["entries"]),
    ]
    assert (listed[1]["status"], listed[1]["winners"], listed[1]["ending"]) == ("finished", [], "cap")
    assert matchctl("list", "--label", label, "--label", "round=2", "--json").record["id"] == waiting["id"]
    assert "newest 1" in matchctl("list", "--limit", 1).out
