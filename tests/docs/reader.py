"""A reader who types in a page's shell blocks, and compares what they print with the page."""

import os
import re
import shlex
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tests.support.paths import ROOT
from tests.support.ports import free_port

DOCS = ROOT / "docs"
# What differs from one run to the next, and what each may be in its place.
_VARYING = {
    r"\d{4}-\d\d-\d\dT[\d:.]+Z": r"\S+Z",
    r"(?:\d+|[AJQK])[♠♥♦♣](?: (?:\d+|[AJQK])[♠♥♦♣])*": r"\w+[♠♥♦♣](?: \w+[♠♥♦♣])*",
    r"\b[0-9a-f]{8,}\b": r"[0-9a-f]+",
    r"\b[a-l]\d\b": r"[a-l]\d",
    r"\d+": r"\d+",
    r"\b(?:Ada|Bo)\b": r"(?:Ada|Bo)",
    r" *\.\.\.": r".*",
    r" +": r" +",
}


@dataclass
class Block:
    section: str
    language: str
    # A block such as "csv round1.csv" is a file that the reader saves.
    file: str
    text: str


def blocks(page):
    found, section = [], ""
    pattern = r"^#+ ([^\n]+)$|^```(\w+) ?([^\n]*)\n(.*?)^```$"
    for heading, *block in re.findall(pattern, (DOCS / page).read_text(encoding="utf-8"), re.M | re.S):
        section = heading or section
        found += [] if heading else [Block(section, *block)]
    return found


def missing_line(shown, printed):
    """The first line of the page's output that was not printed in its turn."""
    lines = iter(printed.splitlines())
    for line in filter(None, map(str.strip, shown.splitlines())):
        parts = re.split("(" + "|".join(_VARYING) + ")", line)
        pattern = "".join(
            next(loose for form, loose in _VARYING.items() if re.fullmatch(form, part))
            if index % 2
            else re.escape(part)
            for index, part in enumerate(parts)
        )
        if line != "..." and not any(re.fullmatch(pattern, one.strip()) for one in lines):
            return line
    return None


class Reader:
    """Exported variables last from block to block. A `matchctl serve` block replaces the server before it."""

    def __init__(self, folder, **env):
        self.folder = folder
        self.server = None
        self.printed = ""
        self.swaps = {"192.168.1.20": "127.0.0.1", "0.0.0.0": "127.0.0.1", ":50051": f":{free_port()}"}
        self.swaps[":8080"] = f":{free_port()}"
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        self.env = os.environ | {"PATH": path, "PYTHONUTF8": "1"} | env

    def follow(self, page):
        for block in page:
            text = block.text
            for theirs, ours in self.swaps.items():
                text = text.replace(theirs, ours)
            if block.file:
                (self.folder / block.file).write_text(text, encoding="utf-8")
            elif block.language == "text":
                line = missing_line(text, self.printed)
                assert line is None, f"{block.section}: no line is like\n{line}\nin\n{self.printed}"
            elif text.startswith("matchctl serve"):
                self._serve(text)
            else:
                self.run(text)

    def run(self, script):
        script = re.sub(r"(?m)^(.*?) +# exits with (\d)$", r"code=0; \1 || code=$?; test $code = \2", script)
        kept = self.folder / ".environment"
        with subprocess.Popen(
            ["bash", "-euo", "pipefail", "-c", f"{script}\nenv -0 >{shlex.quote(str(kept))}"],
            start_new_session=True,
            **self._options(stderr=subprocess.STDOUT),
        ) as shell:
            try:
                self.printed, _ = shell.communicate(timeout=90)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(shell.pid, signal.SIGKILL)
        assert shell.returncode == 0, f"{script}\n{self.printed}"
        self.env = dict(pair.split("=", 1) for pair in kept.read_text().split("\0") if pair)
        return self.printed

    def close(self):
        if self.server is not None:
            self.server.kill()
            self.server.communicate()
        self.server = None

    def _serve(self, command):
        self.close()
        log = self.folder / "server.log"
        with log.open("w") as errors:
            self.server = subprocess.Popen(["bash", "-c", f"exec {command}"], **self._options(stderr=errors))
        assert self.server.stdout.readline().startswith("Listening on"), log.read_text()

    def _options(self, stderr):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": stderr}
        return {"cwd": self.folder, "env": self.env, "encoding": "utf-8", **pipes}
