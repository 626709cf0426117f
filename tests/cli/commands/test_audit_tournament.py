"""`matchctl audit` on a published tournament, with no server and an empty home."""

import csv
import io
import shutil
from random import Random

import pytest

from matchctl.files.tournament_log import TournamentReceiptsFile, read_tournament_log, tournament_log_text
from tests.support.matches import KEY, parts_of
from tests.support.processes import matchctl
from tests.support.published_tournaments import publish, signed_again, small_cup
from tests.support.tournaments import Run


@pytest.fixture(scope="module")
def cup():
    return small_cup()


@pytest.fixture(scope="module")
def original(cup, tmp_path_factory):
    return publish(cup, tmp_path_factory.mktemp("cup"))


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "cup")


@pytest.fixture
def paper(tmp_path):
    """A folder with no match to audit."""
    run = Run(["Amber", "=Indigo", "Zoë", "Rust", "Sage"], paper=True, best_of=3, rounds=2)
    run.finish()
    run.close()
    return publish(run, tmp_path / "paper")


def rows_of(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


def save(path, rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    path.write_bytes(text.getvalue().encode(encoding, "replace"))


def test_a_published_folder_is_clean_and_says_what_is_only_reported(cup, folder, tmp_path):
    ran = matchctl("audit", folder, "--html", tmp_path / "report.html")
    assert f"Spring Cup ({cup.state.id}): clean, all {cup.state.number} entries and 5 match logs hold" in ran.out
    assert "with 1 table only reported" in ran.out
    assert "the log gives standings.csv and tables.csv" in ran.out
    assert "Results from paper tables are reported" in (tmp_path / "report.html").read_text()
    record = matchctl("audit", folder / "tournament.jsonl", "--server-key", KEY.public.hex(), "--json").record
    assert (record["verdict"], record["first_bad_entry"], record["key_known_from"]) == ("clean", None, "flag")
    assert (record["matches"]["clean"], record["reported"]) == (5, 1)
    matchctl("audit", folder, "--server-key", "0" * 64, code=1)


def test_a_missing_log_is_incomplete_and_a_swapped_one_a_fault(cup, folder):
    table = cup.table(1, round=1)
    own, other = (folder / "logs" / f"{one.games[0].match_id}.jsonl" for one in cup.state.round(1).tables)
    own.unlink()
    assert f"There is no log of match {own.stem}" in matchctl("audit", folder, code=3).out
    shutil.copy(other, own)
    record = matchctl("audit", folder, "--json", code=1).record
    assert (record["first_bad_entry"], record["fault"]["match"]) == (table.pairing, own.stem)
    own.write_text("Not a log")
    assert "is not a match log" in matchctl("audit", folder, code=2).err


def test_receipts_a_copy_or_a_seal_expose_a_rewritten_log(cup, folder, original, tmp_path):
    entries = cup.signed.entries
    penalty = next(entry for entry in entries if entry.event.HasField("penalty_given"))
    receipts = TournamentReceiptsFile(tmp_path / "receipts", cup.state.id, 2)
    for entry in (entries[0], penalty):
        receipts.keep(entry)
    record = matchctl("audit", folder, "--receipts", tmp_path / "receipts", "--json").record
    assert record["key_known_from"] == "receipts"
    (tmp_path / "post.txt").write_text(f"Well played, all! {record['seal']}")
    forged = signed_again(entry for entry in entries if entry is not penalty)
    (folder / "tournament.jsonl").write_text(tournament_log_text(forged))
    matchctl("audit", folder)
    for evidence, entry in (
        (receipts.path, penalty.number),
        (original / "tournament.jsonl", penalty.number),
        (tmp_path / "post.txt", len(entries)),
    ):
        assert matchctl("audit", folder, "--receipts", evidence, "--json", code=1).record["first_bad_entry"] == entry


def test_receipts_of_another_tournament_alone_are_a_wrong_call(folder, tmp_path):
    (tmp_path / "other.jsonl").write_text(tournament_log_text(Run(seed=1).signed.entries))
    assert "were not used" in matchctl("audit", folder, "--receipts", tmp_path / "other.jsonl", code=2).err


@pytest.mark.parametrize("name", ["standings.csv", "tables.csv"])
def test_every_column_of_a_sheet_is_checked(paper, name):
    rows = rows_of(paper / name)
    for column, heading in enumerate(rows[0]):
        save(paper / name, [rows[0], [*rows[1][:column], "77", *rows[1][column + 1 :]], *rows[2:]])
        told = matchctl("audit", paper, code=1).err
        assert f"for {heading}," in told or "Line 2 is not in the log" in told
    for changed, told in ((rows[:-1], "is missing"), ([*rows, rows[1]], "is there twice")):
        save(paper / name, changed)
        ran = matchctl("audit", paper, "--json", code=1)
        assert ([record["verdict"] for record in ran.records], told in ran.err) == (["faulty", "faulty"], True)
    save(paper / name, [row[:-1] for row in rows])
    assert "lacks 1 column" in matchctl("audit", paper, code=3).err


def test_sheets_that_a_spreadsheet_saved_again_are_clean(paper):
    for name in ("standings.csv", "tables.csv"):
        header, *body = rows_of(paper / name)
        body = [[cell.replace(".", ",") for cell in [*row, "x"]] for row in reversed(body)]
        save(paper / name, [[*map(str.upper, header), "Prize"], *body], "cp1252", delimiter=";")
    assert "was not checked: column 'prize'" in matchctl("audit", paper).out.replace('"', "'")


def test_a_damaged_log_gets_a_sentence_and_never_a_clean_verdict(paper):
    path, rng = paper / "tournament.jsonl", Random(1)
    data = path.read_bytes()
    lines = data.splitlines(keepends=True)
    damaged = [b"", b"[]", rng.randbytes(300), lines[0], lines[0] + b"{}", b"".join(lines[:1] + lines[2:])]
    damaged += [
        data + lines[-1],
        data.replace(b'"formatVersion":1', b'"formatVersion":2'),
        data.replace(b'"slip"', b'"x"'),
    ]
    damaged += [data[: rng.randrange(len(data) - 1)] for _ in range(8)]
    for place in rng.sample(range(len(data)), 20):
        damaged.append(data[:place] + (b"7" if data[place : place + 1] != b"7" else b"8") + data[place + 1 :])
    for one in damaged:
        path.write_bytes(one)
        ran = matchctl("audit", paper, "--html", paper.parent / "report.html", code=None)
        assert ran.code in (1, 2, 3)
    path.write_bytes(b"".join(lines[:-1]))
    assert "The file is cut short" in matchctl("audit", paper, code=3).out


def test_whatever_the_keys_holder_signs_gets_a_verdict(paper):
    path, rng = paper / "tournament.jsonl", Random(2)
    entries = read_tournament_log(path).entries
    for _ in range(60):
        forged = signed_again(entries)
        part = rng.choice([part for part in parts_of(rng.choice(forged).event) if part.DESCRIPTOR.fields])
        field = rng.choice(part.DESCRIPTOR.fields)
        part.ClearField(field.name)
        if field.type == field.TYPE_UINT32:
            number = rng.choice([1, 2, 9, 2**32 - 1])
            part.MergeFrom(type(part)(**{field.name: [number] if field.is_repeated else number}))
        path.write_text(tournament_log_text(signed_again(forged)))
        ran = matchctl("audit", paper, "--json", "--html", paper.parent / "report.html", code=None)
        assert ran.code == 2 or ran.records[0]["verdict"] == {0: "clean", 1: "faulty", 3: "incomplete"}[ran.code]


def test_other_commands_say_what_a_tournaments_log_is(original):
    path, match = original / "tournament.jsonl", next((original / "logs").iterdir())
    for words in (("replay", path), ("import", path), ("audit", match, "--receipts", path)):
        assert "is a tournament's log" in matchctl(*words, code=2).err
