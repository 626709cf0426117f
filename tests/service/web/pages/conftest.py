from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest

from matchctl.client.remote import Remote
from tests.faults.relay import Relay
from tests.support.cups import Desk
from tests.support.processes import Server


@pytest.fixture(scope="session")
def hall(tmp_path_factory):
    """A server with pages, for the tests that do not stop it. It is a process, so that bots do not hold it up."""
    folder = tmp_path_factory.mktemp("hall")
    with closing(Server(folder, "--web", "127.0.0.1:0", store=str(folder / "matches.sqlite"))) as server:
        yield server


@pytest.fixture
def relay_to():
    """Makes a way to a server's pages that a test can break. Its URL is in `web`."""
    with ExitStack() as running:

        def make(server):
            relay = running.enter_context(closing(Relay([urlsplit(server.web).port])))
            relay.web = f"http://{relay.address}"
            return relay

        yield make


@pytest.fixture
def desk(hall):
    """The organiser's, at the shared server."""
    with closing(Remote(hall.address)) as remote:
        yield Desk(remote, hall.token)
