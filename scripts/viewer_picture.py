"""Draw the manual's picture of `matchctl replay --step`: uv run scripts/viewer_picture.py [FILE]"""

import asyncio
import json
import os
import re
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from match_domain.review.timelines import Timelines
from matchctl.client.background_analysis import BackgroundAnalysis
from matchctl.client.forking import fork_at
from matchctl.commands.context import CommandContext
from matchctl.terminal.screens.viewer import Viewer

PICTURE = Path(__file__).parent.parent / "docs" / "images" / "viewer.svg"
SIMULATE = ("simulate", "royal-four-ces", "--seed", "1", "--player", "Amber", "--player", "Indigo", "--json")
# Through the first seat's eyes, on to the seventh key moment.
KEYS = "v" + "n" * 7
SIZE = (84, 26)
FONTS = '"DejaVu Sans Mono", Menlo, Consolas'


def self_contained(svg: str) -> str:
    """Textual's export fetches its font from the web, and a picture in a README may fetch nothing."""
    svg = re.sub(r"@font-face\s*\{.*?\}|<!--.*?-->", "", svg, flags=re.DOTALL).replace("Fira Code", FONTS)
    return "".join(f"{line.strip()}\n" for line in svg.splitlines() if line.strip())


async def photograph(viewer: Viewer) -> str:
    async with viewer.run_test(size=SIZE) as pilot:
        await pilot.press(*KEYS)
        await pilot.pause()
        return viewer.export_screenshot(title="matchctl replay MATCH --step", simplify=True)


def main(picture: Path) -> None:
    for name in [name for name in os.environ if name.startswith("MATCHCTL_") or name == "NO_COLOR"]:
        del os.environ[name]
    with TemporaryDirectory() as home:
        os.environ["MATCHCTL_HOME"] = home
        match = json.loads(subprocess.check_output([sys.executable, "-m", "matchctl", *SIMULATE]))["id"]
        with CommandContext("", "", False) as context:
            log, fork = context.read_match(match, "", None), partial(fork_at, context.source, match)
            svg = asyncio.run(photograph(Viewer(Timelines(log), None, 1, fork, BackgroundAnalysis(log.entries))))
    picture.parent.mkdir(parents=True, exist_ok=True)
    picture.write_text(self_contained(svg), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else PICTURE)
