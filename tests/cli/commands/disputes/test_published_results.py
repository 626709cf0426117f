"""Published results and standings, against the logs that they speak of."""

import csv
import io

import pytest

from matchctl.files.results import result_rows, rows_as_csv, standing_rows
from tests.cli.commands.disputes.audits import audit, caveats, verdicts
from tests.support.operator import Written


@pytest.fixture
def matches():
    labels = {"day": "2026-12-25", "round": "01", "board": "1-2"}
    return [
        Written.new(("Zoë", "=Bo"), match_id="1234567890123456", table="1", **labels).play(2).resign(2),
        Written.new(("Łucja", "007"), table="2", **labels).play(2).resign(1),
    ]


def publish(folder, matches, change=lambda rows: None, standings=lambda rows: None):
    summaries = [match.summary() for match in matches]
    for match in matches:
        folder.log(match, f"logs/{match.id}.jsonl")
    for name, rows, edit in (("standings", standing_rows, standings), ("results", result_rows, change)):
        edit(table := rows(summaries))
        path = folder.write(f"{name}.csv", rows_as_csv(table))
    return path


def logs(folder):
    return sorted(folder.path.glob("logs/*"))


@pytest.mark.parametrize(
    "cells",
    [
        {"player_1": "Zoé"},
        {"player_2": ""},
        {"result_2": "draw"},
        {"status": "live"},
        {"ending": "rules"},
        {"game": "rex"},
        {"match": "1234567890123457"},
        {"round": "2"},
        {"table": ""},
        {"day": "2026-12-26"},
        {"board": "3-4"},
        {"seal": ""},
    ],
    ids=str,
)
def test_every_column_is_checked(folder, matches, cells):
    results = publish(folder, matches, lambda rows: rows[0].update(cells))
    ran = audit(*logs(folder), receipts=[results], code=1)
    assert verdicts(ran) == ["clean", "clean", "faulty"]
    assert next(iter(cells)) in ran.records[2]["error"]


def test_a_label_or_a_seat_that_the_log_lacks_is_a_fault(folder, matches):
    for change in (
        lambda row: {"stage": "final"} | row,
        lambda row: row | {"player_3": "Eve"},
        lambda row: row | {"overruled": "Eve won"},
    ):
        results = publish(folder, matches, lambda rows, change=change: rows.__setitem__(slice(None), map(change, rows)))
        audit(*logs(folder), receipts=[results], code=1)


def test_a_name_that_the_table_does_not_write_raw_is_no_fault(folder):
    publish(folder, [Written.new(("Ada\u202eniw", "Bo")).play(0).resign(1).ruled(result={"winners": [1]})])
    assert audit(folder.path).err == ""


def test_a_column_of_the_organisers_own_is_named_as_unchecked(folder, matches):
    publish(folder, matches, lambda rows: [row.update(notes="Well played") for row in rows])
    assert "'notes'" in audit(folder.path).err


def test_a_doubled_row_is_a_fault(folder, matches):
    results = publish(folder, matches, lambda rows: rows.append(rows[1]))
    assert "more than one row" in audit(logs(folder)[0], receipts=[results], code=1).err


def test_a_dropped_row_is_named_and_makes_a_folder_incomplete(folder, matches):
    results = publish(folder, matches, lambda rows: rows.pop())
    assert list(map(caveats, audit(*logs(folder), receipts=[results]).records)) == [[], ["not_in_results"]]
    assert verdicts(audit(folder.path, code=3)) == ["clean", "incomplete"]


def test_a_row_for_a_match_that_does_not_count_is_a_fault(folder, matches):
    publish(folder, [*matches, matches[0].what_if(4).play(0).resign(1)])
    assert "counts in no results" in audit(folder.path, code=1).err


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: rows[0].update(points=2),
        lambda rows: rows[-1].update(rank=1),
        lambda rows: rows[0].update(player="Eve"),
        lambda rows: rows.pop(0),
        lambda rows: rows.append(rows[0]),
    ],
)
def test_a_folders_standings_are_worked_out_again(folder, matches, change):
    publish(folder, matches, standings=change)
    assert audit(folder.path, code=1).records[-1]["name"].endswith("standings.csv")


@pytest.mark.parametrize(("name", "code"), [("standings.csv", 3), ("Final Results.tsv", 3), ("lunch.csv", 0)])
def test_a_table_that_cannot_be_checked_is_named(folder, matches, name, code):
    publish(folder, matches)
    folder.write(name, "rank,player,Score\n1,Eve,9\n")
    ran = audit(folder.path, code=code)
    assert f"{name} was not checked" in ran.out + ran.err


def test_two_matches_of_one_pairing_name_each_other_unless_one_is_void(folder):
    first, second = (Written.new(("Ada", "Bo"), table="1").play(2).resign(seat) for seat in (1, 2))
    publish(folder, [first, second])
    for record in audit(folder.path).records:
        (text,) = [one["text"] for one in record["caveats"] if one["kind"] == "same_pairing"]
        assert ({first.id, second.id} - {record["id"]}).pop() in text
    publish(folder, [first.ruled(result={"voided": [1, 2]}), second])
    assert ["same_pairing" in caveats(record) for record in audit(folder.path).records] == [False, False]


def test_results_from_before_a_ruling_are_out_of_date_and_no_fault(folder, matches):
    results = publish(folder, matches)
    folder.log(matches[0].ruled(note={}), f"logs/{matches[0].id}.jsonl")
    audit(folder.path)
    folder.log(matches[0].ruled(result={"winners": [2]}), f"logs/{matches[0].id}.jsonl")
    assert "results_out_of_date" in caveats(audit(*logs(folder), receipts=[results]).records[0])
    assert verdicts(audit(folder.path, code=3)) == ["incomplete", "clean"]


def test_results_from_before_a_rewind_are_no_fault(folder):
    original = Written.new(table="1").play(6)
    results = publish(folder, [original])
    continued = folder.log(original.rewind(5).play(1).resign(1))
    audit(continued, receipts=[results])
    audit(continued, folder.log(original), receipts=[results])


def test_published_results_cast_doubt_on_a_rewind_or_a_second_match_in_their_place(folder, matches):
    results = publish(folder, matches)
    labels = {label.name: label.value for label in matches[0].summary().labels}
    for forged in (matches[0].copy(4).rewind(4), Written.new(("Zoë", "=Bo"), **labels)):
        ran = audit(folder.log(forged.play(0).resign(1), "forged.jsonl"), receipts=[results], code=3)
        assert verdicts(ran) == ["incomplete"]


def test_a_seal_of_the_parent_bears_on_a_fork_up_to_the_fork(folder):
    true = Written.new().play(2)
    results = publish(folder, [true])
    forged = true.copy(3).ruled(note={}).play(3).rewind(6).play(0).resign(1)
    assert audit(folder.log(forged), receipts=[results], code=1).record["first_bad_entry"] == 5


@pytest.mark.parametrize(
    ("separator", "encoding"), [(";", "cp1252"), (";", "cp1250"), (",", "utf-8-sig"), ("\t", "utf-16")]
)
def test_files_that_a_spreadsheet_saved_again_are_no_fault(folder, matches, separator, encoding):
    results = publish(folder, [*matches, Written.new(("Eve", "Fay")).ruled(result={"drawn": [1, 2]})])
    rewritten = {"1234567890123456": "1,23457E+15", "01": "1", "007": "7", "2026-12-25": "25.12.2026"}
    rewritten |= {"1-2": "02. Jan", "0.5": "0,5"}
    for path in folder.path.glob("*.csv"):
        head, *rows = csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig")))
        rows = [[rewritten.get(cell, cell) for cell in row] for row in rows[::-1]]
        with path.open("w", encoding=encoding, errors="replace", newline="") as file:
            csv.writer(file, delimiter=separator).writerows([head, *rows, [""] * len(head)])
    assert verdicts(audit(folder.path)) == ["clean"] * 3
    results.write_bytes(results.read_bytes().decode(encoding).replace("loss", "win").encode(encoding))
    audit(folder.path, code=1)


def test_results_in_another_layout_have_only_their_seals_checked(folder, matches):
    results = publish(folder, matches)
    seals = [row["seal"] for row in result_rows([match.summary() for match in matches])]
    folder.write("results.csv", "".join(f"Eve won,{seal}\n" for seal in seals))
    assert "only its seals" in audit(*logs(folder), receipts=[results]).err
    audit(folder.path, code=3)


def test_a_folder_with_nothing_to_audit_is_a_wrong_call(folder):
    folder.write("notes.txt", "")
    assert "has no logs" in audit(folder.path, code=2).err
