"""Output that cannot be written: a reader that has gone, or a full disk."""

import os
from pathlib import Path

import pytest

from tests.support.processes import matchctl, spawn

GAME = "royal-four-ces"
every_way = pytest.mark.parametrize(
    ("flags", "unbuffered"),
    [
        ([], ""),
        (["--json"], "1"),
        *(pytest.param(*way, marks=pytest.mark.slow) for way in [(["--json"], ""), ([], "1")]),
    ],
)
needs_full_disk = pytest.mark.skipif(not Path("/dev/full").exists(), reason="Only Linux has /dev/full.")


def unread(*words, unbuffered="1", errors_too=False):
    """The exit code and standard error of a command whose reader left before it began."""
    reading, writing = os.pipe()
    os.close(reading)
    pipes = {"stdout": writing} | ({"stderr": writing} if errors_too else {})
    process = spawn(*words, env={"PYTHONUNBUFFERED": unbuffered}, **pipes)
    os.close(writing)
    _, err = process.communicate(timeout=120)
    return process.returncode, err or ""


def onto_full_disk(*words, unbuffered=""):
    with Path("/dev/full").open("w") as full:
        process = spawn(*words, env={"PYTHONUNBUFFERED": unbuffered}, stdout=full)
    _, err = process.communicate(timeout=120)
    return process.returncode, err


def simulate(count):
    return matchctl("simulate", GAME, "-n", count, "--option", "max_turns=1", "--json").records


@pytest.fixture
def logs(tmp_path):
    """A clean log, and a faulty one."""
    clean, faulty = tmp_path / "clean.jsonl", tmp_path / "faulty.jsonl"
    matchctl("export", simulate(1)[0]["id"], "-o", clean)
    faulty.write_text(clean.read_text().replace("Seat 1", "Seat 3"))
    return clean, faulty


@every_way
@pytest.mark.sweep
def test_an_audit_that_nobody_reads_is_finished_and_never_exits_with_0(logs, flags, unbuffered):
    clean, faulty = logs
    assert unread("audit", clean, faulty, *flags, unbuffered=unbuffered)[0] == 1
    assert unread("audit", clean, *flags, unbuffered=unbuffered) == (
        2,
        "Error: The output could not be written: its reader has gone. The command itself ran to its end.\n",
    )


@needs_full_disk
@every_way
@pytest.mark.sweep
def test_a_verdict_that_does_not_fit_the_disk_is_an_error(logs, flags, unbuffered):
    told = "Error: The output could not be written: no space left on device. The command itself ran to its end.\n"
    assert [onto_full_disk("audit", log, *flags, unbuffered=unbuffered) for log in logs] == [(2, told), (1, told)]


@needs_full_disk
@pytest.mark.parametrize("words", [["--help"], ["--version"], ["cards", "export", "rex"], ["token"]])
def test_any_output_that_does_not_fit_the_disk_is_an_error(words):
    code, err = onto_full_disk(*words)
    assert (code, "no space left" in err, err.count("\n")) == (2, True, 1)


def test_help_and_errors_keep_their_exit_codes_without_a_reader():
    assert unread("--help") == (0, "")
    assert unread("replay", "missing.jsonl", errors_too=True)[0] == 2
    assert unread("replay", "--no-such-flag", errors_too=True)[0] == 2


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_ruling_on_a_round_reaches_every_match_without_a_reader(flags):
    for _ in range(3):
        matchctl("new", GAME, "--label", "round=1")
    assert unread("rule", "pause", "--label", "round=1", "--reason", "Fire", *flags) == (0, "")
    assert [match["status"] for match in matchctl("list", "--json").records] == ["paused"] * 3


def test_simulate_export_and_import_do_all_their_work_without_a_reader(tmp_path):
    assert unread("simulate", GAME, "-n", 3, "--option", "max_turns=1", "--json") == (0, "")
    assert unread("export", "--all", "-o", tmp_path / "logs", "--json") == (0, "")
    assert unread("import", tmp_path / "logs", "--store", tmp_path / "other.sqlite") == (0, "")
    assert len(matchctl("list", "--store", tmp_path / "other.sqlite", "--json").records) == 3


@pytest.mark.slow
def test_a_round_is_made_whole_when_nobody_reads_its_progress(tmp_path):
    (tmp_path / "round.csv").write_text("Player 1,Player 2\n" + "".join(f"A{n},B{n}\n" for n in range(100)))
    assert unread("new", GAME, "--from", tmp_path / "round.csv", errors_too=True)[0] == 0
    assert len(list((tmp_path / "round-tickets").iterdir())) == 201


def test_a_command_runs_with_its_output_closed():
    process = spawn("new", GAME, preexec_fn=lambda: os.close(1))
    assert (process.communicate(timeout=120)[1], process.returncode) == ("", 0)
    assert len(matchctl("list", "--json").records) == 1
