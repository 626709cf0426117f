"""Completion, by pressing Tab in real shells."""

import os
import pty
import re
import select
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from match_domain.games import GAMES
from matchctl.main import COMMANDS
from tests.support.missing import missing

# Each shell without the user's settings, and what it needs before it loads the script. Ctrl-T shows the line so far.
SHELLS = {
    "bash": (["--norc", "--noprofile"], r"""bind -x '"\C-t": echo "<<$READLINE_LINE>>"'"""),
    "zsh": (
        ["-f"],
        'autoload -U compinit; compinit -uD; show() { echo "<<$BUFFER>>" }; zle -N show; bindkey -e; bindkey "^T" show',
    ),
}


def environment(**more):
    return os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"} | more


def read_until(terminal, pattern):
    seen = ""
    while not (found := re.search(pattern, seen)):
        assert select.select([terminal], [], [], 60)[0], seen
        seen += os.read(terminal, 4096).decode(errors="replace")
    return found


@pytest.fixture(params=SHELLS)
def tab(request, tmp_path):
    """Types a line and Tab into a shell that has loaded `matchctl --show-completion`, and returns the line."""
    shell, (flags, setup) = request.param, SHELLS[request.param]
    if shutil.which(shell) is None:
        missing(f"{shell} is not installed.")
    terminal, other_end = pty.openpty()
    env = environment(HOME=str(tmp_path), TERM="xterm", INPUTRC=os.devnull, PS1="PROMPT>")
    ends = {"stdin": other_end, "stdout": other_end, "stderr": other_end}
    process = subprocess.Popen([shell, *flags, "-i"], cwd=tmp_path, env=env, start_new_session=True, **ends)
    os.close(other_end)

    def complete(line):
        os.write(terminal, f"\x15{line}\t\x14".encode())
        return read_until(terminal, r"<<(matchctl.*?)>>")[1].strip()

    try:
        os.write(terminal, f"{setup}; matchctl --show-completion >script; . ./script; echo ready $((6*7))\n".encode())
        read_until(terminal, r"(?s)ready 42.*PROMPT>")
        yield complete
    finally:
        process.kill()
        process.wait()
        os.close(terminal)


def test_tab_completes_commands_flags_games_and_files(tab, tmp_path):
    (tmp_path / "final.jsonl").touch()
    assert tab("matchctl repl") == "matchctl replay"
    assert tab("matchctl rule rewind --rea") == "matchctl rule rewind --reason"
    assert tab("matchctl new roy") == "matchctl new royal-four-ces"
    assert tab("matchctl audit fin") == "matchctl audit final.jsonl"


@pytest.mark.parametrize(("line", "offered"), [("matchctl ", COMMANDS), ("matchctl simulate ", GAMES)])
def test_every_command_and_game_is_offered(home, line, offered):
    env = environment(_MATCHCTL_COMPLETE="complete_bash", COMP_WORDS=line, COMP_CWORD=str(len(line.split())))
    ran = subprocess.run(["matchctl"], env=env, capture_output=True, text=True, check=True)
    assert sorted(ran.stdout.split()) == sorted(offered)
    assert not home.exists()
