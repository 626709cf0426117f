import struct
import subprocess
import sys

import pytest

from tests.support.paths import ROOT


@pytest.mark.usefixtures("tab")
def test_the_readmes_picture_is_drawn_by_its_script_and_is_small(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts" / "page_picture.py", tmp_path / "page.png"], check=True)
    for path in (tmp_path / "page.png", ROOT / "docs" / "images" / "page.png"):
        png = path.read_bytes()
        assert struct.unpack_from(">II", png, 16) == (1366, 768)
        # A blank page packs into a few kilobytes.
        assert 50_000 < len(png) < 250_000
