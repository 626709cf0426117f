from contextlib import closing

import pytest

from tests.support.threaded_server import ThreadedServer


@pytest.fixture
def store_kind():
    """The transport never touches the store."""
    return "sqlite"


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    """A server with pages, for the tests that do not stop it or change its limits."""
    home = tmp_path_factory.mktemp("hall")
    with closing(ThreadedServer(home, home / "matches.sqlite", web=True)) as server:
        yield server
