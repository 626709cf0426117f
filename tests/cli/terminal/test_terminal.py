"""The commands as processes: on a real terminal, and on none."""

import os
import pty
import termios
from contextlib import suppress

import pytest

from matchctl.files.log_file import log_text
from tests.support.matches import played
from tests.support.processes import matchctl, spawn


def test_the_viewer_sends_no_escape_of_a_logs_and_leaves_the_terminal_as_it_was(tmp_path):
    entries = played("4789")
    entries[0].cause.opening.players[0] = "\x1b]0;x\x07"
    path = tmp_path / "match.jsonl"
    path.write_text(log_text(entries), encoding="utf-8")
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    before, shown = termios.tcgetattr(ours), b""
    env = {"TERM": "xterm-256color", "PYTHONUTF8": "1"}
    with spawn("replay", path, "--step", env=env, stdin=theirs, stdout=theirs, stderr=theirs) as viewer:
        os.close(theirs)
        try:
            for words, key in ((b"entry 1 of", b"\x1b[C"), (b"entry 2 of", b"q")):
                while words not in shown:
                    shown += os.read(ours, 65536)
                os.write(ours, key)
            with suppress(OSError):
                while more := os.read(ours, 65536):
                    shown += more
            assert viewer.wait() == 0
            assert termios.tcgetattr(ours) == before
        finally:
            viewer.kill()
            os.close(ours)
    assert b"\\x1b]0;x\\x07" in shown
    assert b"\x1b]0;x" not in shown
    assert b"\x1b[?1049l" in shown


def imported_by(*words):
    process = spawn(*words, env={"PYTHONPROFILEIMPORTTIME": "1"})
    _, report = process.communicate()
    assert process.returncode == 0
    return {line.rpartition("|")[2].strip() for line in report.splitlines()}


def test_a_plain_replay_loads_no_screen_page_or_grpc():
    imported = imported_by("replay", matchctl("simulate", "friends", "--json").record["id"])
    assert "matchctl.terminal.scenes" in imported
    assert not imported & {"textual", "grpc", "matchctl.files.html"}


def test_play_loads_textual_only_for_a_person():
    imported = imported_by("play", "--help")
    assert "matchctl.client.seat_threads" in imported
    assert "textual" not in imported


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("replay abc --step", "Leave out --step"),
        ("replay abc --step --json", "does not go with --json"),
        ("replay abc --step --html out.html", "--step does not go with --html"),
        ("play rex", "Bots need none: matchctl simulate"),
        ("play abc --at 3", "Bots need none: matchctl fork"),
        ("play abc", "add --at N"),
        ("play rex --same-dice", "--same-dice does not go with"),
        ("play abc --at 3 --seats 2", "--seats does not go with --at"),
        ("play rex --option start_hp=0", "start_hp"),
        ("play chess", "royal-four-ces"),
    ],
)
def test_a_wrong_call_names_the_way_out_and_leaves_no_match(words, complaint):
    assert complaint in matchctl(*words.split(), code=2).err
    assert matchctl("list", "--json").records == []


def test_a_ticket_without_a_terminal_is_not_used_up():
    made = matchctl("new", "friends", "--json").record
    assert "Add --bot greedy" in matchctl("play", made["tickets"][0], code=2).err
    assert matchctl("list", "--json").record["entries"] == 1
