"""Draw the README's picture of `matchctl analyse --html`: uv run scripts/page_picture.py [FILE]"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import ViewportSize, sync_playwright

PICTURE = Path(__file__).parent.parent / "docs" / "images" / "page.png"
SIMULATE = ("simulate", "royal-four-ces", "--seed", "1", "--player", "Amber", "--player", "Indigo", "--json")
SIZE = ViewportSize(width=1366, height=768)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def write_page(home: Path) -> Path:
    env = {name: value for name, value in os.environ.items() if not name.startswith("MATCHCTL_")}

    def matchctl(*words: str) -> bytes:
        command = [sys.executable, "-m", "matchctl", *words]
        return subprocess.check_output(command, env=env | {"MATCHCTL_HOME": str(home)})

    page = home / "match.html"
    matchctl("analyse", json.loads(matchctl(*SIMULATE))["id"], "--html", str(page))
    return page


def main(picture: Path) -> None:
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        sys.exit("No Chromium on PATH (apt-get install chromium).")
    with TemporaryDirectory() as home, sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=program, args=QUIET).new_page(viewport=SIZE, offline=True)
        tab.goto(write_page(Path(home)).as_uri())
        # The first entry in the lists of mistakes and luck that moves a card.
        for moment in tab.locator("#review .moment").all():
            moment.dispatch_event("click")
            if tab.locator(".arrows polygon").count():
                break
        tab.evaluate("new Promise(requestAnimationFrame)")
        tab.screenshot(path=picture)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else PICTURE)
