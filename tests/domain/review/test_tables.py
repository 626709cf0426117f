"""The rows of the three tables, against the logs that they come from."""

import json

import pytest

from match_domain.games import all_versions, find_game
from match_domain.log.replay import replay
from match_domain.match.envelopes import unwrap
from match_domain.review.tables import TABLES
from tests.support.matches import played, short
from tests.support.versions import every_version


def short_log(game, version=1):
    return played(game, rules_version=version, **short(game))


def tables(entries):
    return [list(table.rows(entries)) for table in TABLES.values()]


@every_version
def test_the_tables_agree_with_the_log_and_each_other(game, version):
    entries = short_log(game, version)
    (match,), actions, events = made = tables(entries)
    for table, rows in zip(TABLES.values(), made, strict=True):
        assert {column for row in rows for column in row} <= set(table.columns)
    assert (match["game"], match["rules_version"], match["entries"]) == (game, version, len(entries))
    assert json.loads(match["options"]).keys() == {option.name for option in find_game(game, version).options}
    assert [(row["entry"], row["seat"], row["type"]) for row in actions] == [
        (one.number, one.cause.seat, type(unwrap(one.cause.action.choice)).__name__)
        for one in entries
        if one.cause.HasField("action")
    ]
    assert match["actions"] == len(actions)
    assert all(row["text"] and row["result"] == match[f"result_{row['seat']}"] for row in actions)
    row = actions[len(actions) // 2]
    before = replay(entries[: row["entry"] - 1])
    asked = before.decisions[row["seat"]]
    assert (row["question"], row["legal_actions"]) == (asked.question, len(before.legal_actions(row["seat"])))
    # These logs have an entry each second.
    assert row["seconds"] == row["entry"] - asked.id
    assert row["turn"] == max(one["turn"] for one in events if one["entry"] < row["entry"])
    assert [(row["entry"], row["place"]) for row in events] == [
        (one.number, place + 1) for one in entries for place in range(len(one.events))
    ]
    assert (events[-1]["type"], events[-1]["turn"]) == ("MatchEnded", match["turns"])
    winners = json.loads(events[-1]["fields"]).get("winners", [])
    assert winners == [seat for seat in range(1, 5) if match.get(f"result_{seat}") == "win"]
    assert match["winners"] in events[-1]["text"]


def test_a_drawn_card_is_seen_by_its_seat_alone():
    seen = {(row["seat"], row["seen_by"]) for row in tables(short_log("royal-four-ces"))[2]}
    assert {(1, "seat 1"), (2, "seat 2"), (None, "everyone")} <= seen
    assert (1, "seat 2") not in seen


def test_every_seat_of_every_game_has_its_columns():
    assert f"result_{max(max(spec.seat_counts) for spec in all_versions())}" in TABLES["matches"].columns


@pytest.mark.parametrize("label", ["Zoë", "a\x85\u202eb"])
def test_json_holds_any_text_and_nothing_that_acts(label):
    entries = short_log("royal-four-ces")[:1]
    entries[0].cause.opening.labels.add(name="event", value=label)
    (match,) = TABLES["matches"].rows(entries)
    assert json.loads(match["labels"]) == {"event": label}
    assert match["labels"].isprintable()
    assert (match["status"], match["result_1"], match["opened"]) == ("waiting", "", "2027-01-15 08:00:00")
