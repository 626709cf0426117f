import pytest


@pytest.fixture(params=["sqlite", "postgres"])
def store_kind(request):
    """The service's tests run on both stores."""
    return request.param
