import shutil

import pytest

from tests.support.published_tournaments import eventful_cup, publish_site


@pytest.fixture(scope="session")
def cup():
    return eventful_cup()


@pytest.fixture(scope="session")
def site(cup, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "a cup"
    publish_site(cup, folder)
    return folder


@pytest.fixture
def copy(site, tmp_path):
    return shutil.copytree(site, tmp_path / "copy")
