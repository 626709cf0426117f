import pytest

from tests.support.operator import Folder


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "event")
