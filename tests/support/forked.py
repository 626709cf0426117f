"""Runs matchctl in a process that is forked from one with its imports done, as those are most of a server's start.

The process is real: it has its own arguments, environment and streams, takes signals, and exits as the program does.
"""

import atexit
import gc
import json
import os
import runpy
import select
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

_IMPORTED = (
    "matchctl.commands.serve",
    "matchctl.client.local",
    "matchctl.client.page_services",
    "match_service.store.postgres",
    "match_service.web.server",
)


class Forked:
    """As much of a Popen as a server's tests use. `stderr` is an open file."""

    def __init__(self, *words, env, stderr):
        self.args, self.returncode = [*map(str, words)], None
        self._line, theirs = socket.socketpair()
        reading, writing = os.pipe()
        with theirs, os.fdopen(writing, "wb") as stdout:
            socket.send_fds(_parent(), [b"."], [theirs.fileno(), stdout.fileno(), stderr.fileno()])
        self.stdout = os.fdopen(reading, encoding="utf-8")
        self._line.sendall(json.dumps([self.args, os.environ | env, str(Path.cwd())]).encode() + b"\n")
        self.pid = self._next_number()

    def poll(self):
        with suppress(subprocess.TimeoutExpired):
            return self.wait(0)

    def wait(self, timeout=None):
        if self.returncode is None:
            waiting = select.poll()
            waiting.register(self._line, select.POLLIN)
            if not waiting.poll(timeout and timeout * 1000):
                raise subprocess.TimeoutExpired(self.args, timeout)
            self.returncode = self._next_number()
            self._line.close()
        return self.returncode

    def communicate(self, timeout=None):
        self.wait(timeout)
        self.stdout.close()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def _next_number(self):
        return int(self._line.recv(12, socket.MSG_WAITALL))


@cache
def _parent():
    """The line to the process that forks. That one ends when the line closes."""
    ours, theirs = socket.socketpair()
    with theirs:
        # Without -P, the files beside this one would hide modules of the same name.
        process = subprocess.Popen([sys.executable, "-P", __file__], stdin=theirs, stdout=subprocess.DEVNULL)
    atexit.register(lambda: (ours.close(), process.wait()))
    return ours


def _fork_for_each_request():
    """Returns only in a process that is to run the program."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with socket.socket(fileno=0) as requests:
        while files := socket.recv_fds(requests, 1, 3)[1]:
            if os.fork() == 0:
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                return files
            for file in files:
                os.close(file)
    os._exit(0)


def _fork_and_report(line, stdout):
    """Returns in the child. The parent tells the test the child's id, and then its exit code."""
    if pid := os.fork():
        os.close(stdout)
        with suppress(OSError):
            line.sendall(b"%12d" % pid)
            line.sendall(b"%12d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        os._exit(0)


def _main():
    # As the program does before it loads gRPC.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    gc.disable()
    for name in _IMPORTED:
        import_module(name)
    import_module("match_domain.games").all_versions()
    # Typer loads more as it first reads options.
    app = import_module("matchctl.main").build_app("serve")
    import_module("typer.main").get_command(app).commands["serve"].make_context("serve", ["--listen", "127.0.0.1:0"])
    gc.freeze()
    gc.enable()

    line, stdout, stderr = _fork_for_each_request()
    # It takes the number of standard input, which was closed with the line for requests.
    os.open(os.devnull, os.O_RDONLY)
    with socket.socket(fileno=line) as line, line.makefile() as request:
        words, env, folder = json.loads(request.readline())
        _fork_and_report(line, stdout)
    for number, file in enumerate((stdout, stderr), 1):
        os.dup2(file, number)
        os.close(file)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(folder)
    sys.argv[1:] = words
    runpy.run_module("matchctl", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    _main()
