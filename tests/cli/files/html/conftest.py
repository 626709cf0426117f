import pytest

from tests.cli.files.html.pages import Reader, log_of, page_of, plain_page


@pytest.fixture
def tab(tab):
    return Reader(tab)


@pytest.fixture(scope="session")
def friends_page(tmp_path_factory):
    """As the command writes it, with every viewpoint and the audit."""
    return page_of(tmp_path_factory.mktemp("page"), log_of("friends"))


@pytest.fixture(scope="session")
def board_page(tmp_path_factory):
    return plain_page(tmp_path_factory.mktemp("page"), log_of("royal-four-ces"))
