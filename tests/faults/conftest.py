import pytest

_LONG_TIMEOUT = 4 * 3600


def pytest_collection_modifyitems(config, items):
    for item in items if config.getoption("--long-faults") else ():
        item.add_marker(pytest.mark.timeout(_LONG_TIMEOUT))


@pytest.fixture
def long(request):
    return request.config.getoption("--long-faults")
