import pytest

from tests.support.event import Dispute
from tests.support.processes import matchctl

GAME = "royal-four-ces"
SHEET = "Winter Open\r\n\r\nTable;Player 1;Player 2\r\n1;Zoë;=SUM(A1)\r\n2;+Bo;@Cy\r\n3;-Di;BYE\r\n"


@pytest.fixture
def dispute(server, tmp_path):
    made = []

    def make(game="royal-four-ces", on=server, **plan):
        made.append(Dispute(on, tmp_path, game, **plan))
        return made[-1]

    yield make
    for one in made:
        one.client.close()


@pytest.fixture(params=["local", "server", "postgres"])
def where(request, monkeypatch):
    return _point_at(request, monkeypatch, "server")


@pytest.fixture(params=["local", "server", "postgres"])
def where_alone(request, monkeypatch):
    """With a server of its own, for a test that finds a tournament by its name or lists them all."""
    return _point_at(request, monkeypatch, "own_server")


def _point_at(request, monkeypatch, server):
    if request.param == "server":
        for name, value in request.getfixturevalue(server).env.items():
            monkeypatch.setenv(name, value)
    if request.param == "postgres":
        monkeypatch.setenv("MATCHCTL_STORE", request.getfixturevalue("new_database")())
    return request.param


@pytest.fixture
def finished(where):
    return matchctl("simulate", GAME, "--seed", 1, "--player", "Ada", "--player", "Zoë", "--json").record


@pytest.fixture
def sheet(tmp_path):
    (tmp_path / "round1.csv").write_bytes(SHEET.encode("cp1252"))
    return tmp_path / "round1.csv"
