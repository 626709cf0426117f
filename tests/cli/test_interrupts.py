"""Ctrl-C, which a terminal sends to a command and all its workers."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.processes import matchctl, spawn

GAME = "royal-four-ces"
# Makes the process press Ctrl-C when it first imports a module, or with IN_WORKER when a worker does.
HOOK = """
import os, signal, sys, time

class Hook:
    def find_spec(self, name, *_):
        in_worker = "--multiprocessing-fork" in sys.orig_argv
        if name == os.environ["AT"] and in_worker == bool(os.environ.get("IN_WORKER")):
            sys.meta_path.remove(self)
            os.killpg(0, signal.SIGINT)
            time.sleep(0.5)

sys.meta_path.insert(0, Hook())
"""
two_cores = pytest.mark.skipif(len(getattr(os, "sched_getaffinity", lambda _: ())(0)) < 2, reason="Needs two cores.")


def as_in_a_terminal():
    os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def ending(process):
    """Standard error is read to its end, which it reaches only when every worker has gone too."""
    try:
        _, err = process.communicate(timeout=60)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    return process.returncode, [line for line in err.splitlines() if " of " not in line and "Waiting" not in line]


def hooked(tmp_path, module, **env):
    (tmp_path / "sitecustomize.py").write_text(HOOK)
    return {"PYTHONPATH": str(tmp_path), "AT": module} | env


@pytest.mark.parametrize("module", ["typer", "match_domain.games", "platformdirs"])
def test_ctrl_c_at_the_start_is_quiet(tmp_path, module):
    env = os.environ | hooked(tmp_path, module, MATCHCTL_HOME="", HOME=str(tmp_path), XDG_DATA_HOME=str(tmp_path))
    program = Path(sys.executable).with_name("matchctl")
    process = subprocess.Popen(
        [program, "list"], env=env, stderr=subprocess.PIPE, text=True, preexec_fn=as_in_a_terminal
    )
    assert ending(process) == (130, [])


@pytest.fixture
def log(tmp_path):
    matchctl("export", matchctl("simulate", GAME, "--seed", 1, "--json").record["id"], "-o", tmp_path / "log.jsonl")
    return tmp_path / "log.jsonl"


@two_cores
@pytest.mark.parametrize("module", ["match_domain.games", "matchctl.client.auditing"])
@pytest.mark.sweep
def test_ctrl_c_while_the_workers_start_is_quiet(tmp_path, log, module):
    env = hooked(tmp_path, module, IN_WORKER="1")
    assert ending(spawn("audit", *[log] * 200, env=env, preexec_fn=as_in_a_terminal)) == (130, [])


def interrupted(*words, reading="stdout", to_group=True, number=signal.SIGINT, env=None):
    """Once the command has written its first line."""
    process = spawn(*words, env={"PYTHONUNBUFFERED": "1"} | (env or {}), preexec_fn=as_in_a_terminal)
    getattr(process, reading).readline()
    (os.killpg if to_group else os.kill)(process.pid, number)
    return ending(process)


@pytest.mark.slow
@pytest.mark.parametrize("to_group", [True, False])
def test_ctrl_c_ends_an_audit_and_its_workers(log, to_group):
    assert interrupted("audit", *[log] * 200, reading="stderr", to_group=to_group) == (130, [])


@pytest.mark.slow
def test_no_worker_outlives_an_audit_that_is_killed(log):
    assert interrupted("audit", *[log] * 200, reading="stderr", to_group=False, number=signal.SIGKILL) == (-9, [])


@pytest.mark.slow
@pytest.mark.parametrize("remote", [False, True])
def test_ctrl_c_ends_a_simulation_or_a_waiting_seat(own_server, remote):
    env = own_server.env if remote else {}
    assert interrupted("simulate", GAME, "-n", 1000, "--json", env=env) == (130, [])
    ticket = matchctl("new", GAME, "--json", env=env).record["tickets"][0]
    assert interrupted("play", ticket, "--bot", "greedy", env=env) == (130, [])


@pytest.mark.slow
def test_ctrl_c_ends_the_demo_and_an_import(log):
    assert interrupted("demo") == (130, [])
    assert interrupted("import", *[log] * 90) == (130, [])


@pytest.mark.slow
def test_a_round_that_was_interrupted_is_finished_by_the_same_command(tmp_path):
    (tmp_path / "round.csv").write_text("Player 1,Player 2\n" + "".join(f"A{n},B{n}\n" for n in range(300)))
    assert interrupted("new", GAME, "--from", tmp_path / "round.csv", reading="stderr") == (130, [])
    matchctl("new", GAME, "--from", tmp_path / "round.csv")
    assert (len(matchctl("list", "--json").records), len(list((tmp_path / "round-tickets").iterdir()))) == (300, 601)


def test_an_export_of_a_store_that_is_interrupted_leaves_no_part_of_a_file(log, tmp_path, monkeypatch):
    def press_ctrl_c(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("matchctl.terminal.output.Output.progress", press_ctrl_c)
    matchctl("export", "--whole-store", "-o", tmp_path / "store.bin", code=130)
    assert not (tmp_path / "store.bin").exists()


_ON_A_THREAD = """
import signal
from concurrent.futures import ThreadPoolExecutor
from matchctl.interrupts import holding_interrupts, quit_on_interrupt, unwinding_on_interrupt

def work():
    with holding_interrupts():
        return "started"

signal.signal(signal.SIGINT, signal.default_int_handler)
quit_on_interrupt()
with unwinding_on_interrupt(), ThreadPoolExecutor() as threads:
    print(threads.submit(work).result())
"""


def test_a_servers_thread_can_start_workers_while_a_command_handles_ctrl_c():
    assert subprocess.check_output([sys.executable, "-c", _ON_A_THREAD], text=True) == "started\n"
