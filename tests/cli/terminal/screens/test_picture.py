import re
import subprocess
import sys
from xml.etree import ElementTree

from tests.support.paths import ROOT


def test_the_readmes_picture_is_drawn_by_its_script_and_fetches_nothing(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts" / "viewer_picture.py", tmp_path / "viewer.svg"], check=True)
    for path in (tmp_path / "viewer.svg", ROOT / "docs" / "images" / "viewer.svg"):
        svg = path.read_text(encoding="utf-8")
        assert "Royal Four-Ces: Amber v Indigo" in " ".join("".join(ElementTree.fromstring(svg).itertext()).split())
        assert re.findall(r"\w+://[^\"]+|@font-face|@import", svg) == ["http://www.w3.org/2000/svg"]
