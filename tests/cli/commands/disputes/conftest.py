import pytest

from tests.support.event import Dispute


@pytest.fixture
def dispute(server, tmp_path):
    made = []

    def make(game="royal-four-ces", on=server, **plan):
        made.append(Dispute(on, tmp_path, game, **plan))
        return made[-1]

    yield make
    for one in made:
        one.client.close()
