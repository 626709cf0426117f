import shutil
from contextlib import closing

import pytest

from tests.docs.reader import Reader
from tests.support.missing import missing


@pytest.fixture
def programs():
    for program in ("bash", "jq", "openssl", "sqlite3"):
        if not shutil.which(program):
            missing(f"The guides use {program}: apt-get install {program}")


@pytest.fixture
def reader(tmp_path, home, programs):
    with closing(Reader(tmp_path)) as reader:
        yield reader
