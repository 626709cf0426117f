"""Draw the README's picture of three games on a phone: uv run scripts/phones_picture.py [FILE]"""

import json
import os
import shutil
import signal
import subprocess
import sys
from base64 import b64encode
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from page_picture import QUIET
from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

PICTURE = Path(__file__).parent.parent / "docs" / "images" / "phones.png"
PHONE = ViewportSize(width=360, height=740)
# Each game, how many moves are made before its picture, and whether that is in the dark theme.
SHOWN = (("royal-four-ces", 14, False), ("4789", 9, True), ("cosplay-battle", 6, False))
GAP = 20
READY = '.confirm[aria-disabled="false"]'


def choose(tab: Page, rng: Random) -> None:
    """Tap until a move is ready, by its pieces where it has any."""
    tab.locator(".dock.asking").wait_for()
    while not tab.locator(READY).count():
        rng.choice(tab.locator(".tappable:not(.chosen)").all() or tab.locator(".offer").all()).dispatch_event("click")


def screen_of(browser: Browser, game: str, moves: int, dark: bool) -> bytes:
    env = {name: value for name, value in os.environ.items() if not name.startswith("MATCHCTL_")}
    command = [sys.executable, "-m", "matchctl", "play", game, "--web", "--json"]
    with (
        TemporaryDirectory() as home,
        subprocess.Popen(command, env=env | {"MATCHCTL_HOME": home}, stdout=subprocess.PIPE) as practice,
    ):
        try:
            assert practice.stdout is not None
            tab, rng = browser.new_page(viewport=PHONE, color_scheme="dark" if dark else "light"), Random(1)
            tab.goto(json.loads(practice.stdout.readline())["link"])
            tab.get_by_role("button", name="Take your seat").click()
            for _ in range(moves):
                choose(tab, rng)
                tab.locator(READY).click()
                tab.locator(READY).wait_for(state="hidden")
            choose(tab, rng)
            return tab.screenshot(animations="disabled")
        finally:
            practice.send_signal(signal.SIGINT)


def main(picture: Path) -> None:
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        sys.exit("No Chromium on PATH (apt-get install chromium).")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        screens = [b64encode(screen_of(browser, *shown)).decode() for shown in SHOWN]
        size = ViewportSize(width=len(screens) * (PHONE["width"] + GAP) + GAP, height=PHONE["height"] + 2 * GAP)
        tab = browser.new_page(viewport=size)
        tab.set_content(
            f'<body style="display: flex; gap: {GAP}px; margin: {GAP}px; background: #555b63">'
            + "".join(f'<img style="border-radius: 12px" src="data:image/png;base64,{one}">' for one in screens)
        )
        tab.screenshot(path=picture)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else PICTURE)
