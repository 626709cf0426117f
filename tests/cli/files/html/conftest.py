import pytest

from tests.cli.files.html.pages import Reader, log_of, page_of


@pytest.fixture
def tab(tab):
    return Reader(tab)


@pytest.fixture(scope="session")
def pages(tmp_path_factory):
    """The full page of each game's match, written when it is first asked for."""

    class Pages(dict):
        def __missing__(self, key):
            return self.setdefault(key, page_of(tmp_path_factory.mktemp("page"), log_of(*key)))

    return Pages()
