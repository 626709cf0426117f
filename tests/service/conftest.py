from contextlib import ExitStack, closing

import pytest

from match_service.application.application import Application
from match_service.auth.keyring import Keyring
from match_service.store import Store
from matchctl.client.local import Local
from matchctl.client.remote import Remote
from tests.support.cups import Desk


@pytest.fixture
def desk_at():
    with ExitStack() as open_now:
        yield lambda server: Desk(open_now.enter_context(closing(Remote(server.address))), server.token)


@pytest.fixture
def desk(server, desk_at):
    """At the shared server."""
    return desk_at(server)


@pytest.fixture
def local_desk(home):
    """As a command on a local store, with no server."""
    with ExitStack() as open_now:
        yield lambda store, keys=home / "keys": Desk(
            open_now.enter_context(closing(Local(Application(Store(store), Keyring(keys)))))
        )


@pytest.fixture(params=["sqlite", "postgres"])
def store_kind(request):
    """The service's tests run on both stores."""
    return request.param
