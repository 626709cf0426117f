"""The command line, and real server processes on loopback."""

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack, closing
from dataclasses import dataclass
from urllib.parse import urlsplit

import grpc
import pytest
from typer.testing import CliRunner

from match_api.v1.service_pb2_grpc import MatchServiceStub
from matchctl import Client
from matchctl.main import build_app
from tests.support.forked import Forked

MATCHCTL = (sys.executable, "-m", "matchctl")


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def record(self):
        (only,) = self.records
        return only


def matchctl(*words, code=0, env=None, input=None):
    """Run a command in this process and insist on its exit code. An exception fails the test."""
    words = [str(word) for word in words]
    result = CliRunner().invoke(build_app(words[0]), words, env=env, input=input, catch_exceptions=False)
    assert code is None or result.exit_code == code, result.output
    return Ran(result.exit_code, result.stdout, result.stderr)


def spawn(*words, env=None, **options):
    command = [*MATCHCTL, *map(str, words)]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, env=os.environ | (env or {}), text=True, **pipes | options)


def finish(process):
    out, err = process.communicate(timeout=120)
    assert process.returncode == 0, err
    return out


def bearer(credential):
    return [("authorization", f"Bearer {credential}")] if credential else []


class Server:
    def __init__(self, home, *flags, store="", launch=Forked):
        """`launch=spawn` starts it from nothing, for a measure of its memory."""
        self.store, self._launch = store, launch
        # For commands that work on the server's store directly, as its operator would.
        self.local = {"MATCHCTL_HOME": str(home), "MATCHCTL_STORE": store}
        self.home = home
        self.flags = flags
        self.address = "127.0.0.1:0"
        # The pages' URL, if the flags have --web.
        self.web = ""
        self._channels = []
        self.start()
        self.token = matchctl("token", "judge", env=self.local).out.strip()
        self.env = {"MATCHCTL_SERVER": self.address, "MATCHCTL_TOKEN": self.token}
        self.organiser = Client(self.address, self.token)

    def start(self):
        self.home.mkdir(parents=True, exist_ok=True)
        # The last --web counts, so the pages come back on the port that they had.
        again = self.web and "--web-url" not in self.flags
        flags = [*self.flags, "--web", urlsplit(self.web).netloc] if again else self.flags
        with (self.home / "server.log").open("a") as log:
            self.process = self._launch("serve", "--listen", self.address, "--json", *flags, env=self.local, stderr=log)
        self.facts = json.loads(self.process.stdout.readline() or pytest.fail(self.log))
        self.address, self.web = self.facts["address"], self.facts.get("web", "")
        # A forked restart is too quick to count as an outage, which a real one is.
        self._launch = spawn

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def restart(self):
        self.kill()
        self.start()

    @property
    def log(self):
        return (self.home / "server.log").read_text()

    def channel(self):
        options = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]
        self._channels.append(grpc.insecure_channel(self.address, options))
        return self._channels[-1]

    def stub(self):
        return MatchServiceStub(self.channel())

    def close(self):
        self.organiser.close()
        for channel in self._channels:
            channel.close()
        if self.process.returncode is None:
            self.kill()
        assert not re.search(r'Traceback|"exception"', self.log), self.log


@pytest.fixture
def store_kind():
    return "sqlite"


@pytest.fixture
def new_store(store_kind, request, tmp_path_factory):
    """Gives the location of an empty store each time that it is called."""
    if store_kind == "postgres":
        return request.getfixturevalue("new_database")
    return lambda: str(tmp_path_factory.mktemp("store") / "matches.sqlite")


@pytest.fixture(scope="session")
def _shared_servers():
    servers = {}
    yield servers
    for running in servers.values():
        running.close()


@pytest.fixture
def server(_shared_servers, store_kind, new_store, tmp_path_factory):
    """Shared by the tests that neither stop it nor count its matches."""
    if store_kind not in _shared_servers:
        _shared_servers[store_kind] = Server(tmp_path_factory.mktemp("server"), store=new_store())
    return _shared_servers[store_kind]


@pytest.fixture
def start_server(tmp_path):
    """Servers that are started with this share their keys, so those on one store are its replicas."""
    with ExitStack() as running:
        yield lambda store, *flags: running.enter_context(closing(Server(tmp_path / "server", *flags, store=store)))


@pytest.fixture
def own_server(start_server, new_store):
    return start_server(new_store())
