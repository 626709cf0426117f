import os
from random import Random

import pytest

_LONG_TIMEOUT = 4 * 3600


def pytest_collection_modifyitems(config, items):
    for item in items if config.getoption("--long-faults") else ():
        item.add_marker(pytest.mark.timeout(_LONG_TIMEOUT))


@pytest.fixture
def long(request):
    return request.config.getoption("--long-faults")


@pytest.fixture
def rng(request):
    """Set MATCHCTL_TEST_SEED to try other cases."""
    return Random(f"{os.environ.get('MATCHCTL_TEST_SEED', '')} {request.node.name}")


@pytest.fixture
def cases(long):
    """`cases(n)` counts to n, and further in a long run."""
    return lambda count: range(count * (10 if long else 1))
