"""The viewer as a process, on a real terminal."""

import os
import pty
import termios
from contextlib import suppress

from matchctl.files.log_file import log_text
from tests.support.matches import played
from tests.support.processes import spawn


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
