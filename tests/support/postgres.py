"""A real PostgreSQL: from MATCHCTL_TEST_POSTGRES, else in Docker, else from the server's programs on this machine."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote, urlsplit

import psycopg
import pytest

from tests.support.missing import missing
from tests.support.ports import free_port
from tests.support.tiers import only_in_slow_tier

HOW_TO_GET_ONE = (
    "No PostgreSQL: set MATCHCTL_TEST_POSTGRES to the URL of one where you may create databases,"
    " start Docker, or install the server (apt-get install postgresql)."
)
# Every character that a URL must escape.
PASSWORD = "p@ss:w/rd%?#"
# PostgreSQL and PgBouncer refuse to run as root.
USER = "nobody" if os.geteuid() == 0 else None


def hand_over(folder):
    for path in (folder, *folder.iterdir()) if USER else ():
        shutil.chown(path, USER)


def programs():
    on_path = [Path(found).resolve().parent for found in [shutil.which("initdb")] if found]
    folders = [*sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True), *on_path]
    return next((folder for folder in folders if (folder / "pg_ctl").exists()), None)


class Cluster:
    """A server of the test's own, which it may stop and start."""

    def __init__(self, standby_of=None, durable=False):
        """`standby_of` is the URL of a server to copy, and to follow from then on without being waited for."""
        # A test can crash the server but not the machine, so no write needs to reach the disk.
        self._fsync = "on" if durable else "off"
        self.programs = programs() or missing(HOW_TO_GET_ONE)
        self.folder = Path(tempfile.mkdtemp(prefix="matchctl-pg-"))
        (self.folder / "password").write_text(PASSWORD)
        hand_over(self.folder)
        self.port = free_port()
        self.url = f"postgresql://judge:{quote(PASSWORD, safe='')}@127.0.0.1:{self.port}/postgres?sslmode=disable"
        if standby_of:
            self._run("pg_basebackup", "-D", "data", "-d", standby_of, "-R", "-N", "--checkpoint=fast")
        else:
            self._run("initdb", "-D", "data", "-U", "judge", "--pwfile=password", "-A", "scram-sha-256", "-EUTF8", "-N")
        self.start()

    def url_through(self, port):
        return self.url.replace(f":{self.port}/", f":{port}/")

    def new_database(self):
        """The URL of an empty one."""
        execute(self.url, f"CREATE DATABASE {(name := f'matchctl_{secrets.token_hex(6)}')}")
        return self.url.replace("/postgres?", f"/{name}?")

    def promote(self):
        self._run("pg_ctl", "-D", "data", "-w", "promote")

    @contextmanager
    def frozen(self):
        """Its connections stay open, and nothing is answered."""
        first = self.first_pid()
        with psycopg.connect(self.url, autocommit=True) as connection:
            os.kill(first, signal.SIGSTOP)
            others = connection.execute("SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()").fetchall()
        try:
            for (pid,) in others:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGSTOP)
            yield
        finally:
            for (pid,) in [*others, (first,)]:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGCONT)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync={self._fsync}"
        self._run("pg_ctl", "-D", "data", "-l", "log", "-o", options, "-w", "start")

    def stop(self, mode="immediate"):
        """By default as in a crash, with no checkpoint."""
        self._run("pg_ctl", "-D", "data", "-m", mode, "-w", "stop")

    def close(self):
        if (self.folder / "data" / "postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self.folder)

    def first_pid(self):
        return int((self.folder / "data" / "postmaster.pid").read_text().split()[0])

    def _run(self, program, *words):
        subprocess.run([self.programs / program, *words], cwd=self.folder, user=USER, check=True, capture_output=True)


def _docker_answers():
    import docker

    try:
        with closing(docker.from_env(timeout=3)) as client:
            return client.ping()
    except (docker.errors.DockerException, OSError):
        return False


@contextmanager
def _any_postgres():
    if url := os.environ.get("MATCHCTL_TEST_POSTGRES"):
        yield url
    elif _docker_answers():
        from testcontainers.community.postgres import PostgresContainer

        with PostgresContainer("postgres:17-alpine", driver=None) as container:
            yield container.get_connection_url()
    else:
        with closing(Cluster()) as cluster:
            yield cluster.url


def execute(url, statement, *values):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else []


@pytest.fixture(scope="session")
def new_database(pytestconfig):
    """Gives the URL of an empty database each time that it is called."""
    only_in_slow_tier(pytestconfig)
    names = []

    def create(settings=""):
        names.append(f"matchctl_test_{secrets.token_hex(6)}")
        execute(url, f"CREATE DATABASE {names[-1]} {settings}")
        return urlsplit(url)._replace(path=f"/{names[-1]}").geturl()

    with _any_postgres() as url:
        yield create
        for name in names if os.environ.get("MATCHCTL_TEST_POSTGRES") else ():
            execute(url, f"DROP DATABASE {name} WITH (FORCE)")
