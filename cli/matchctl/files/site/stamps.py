"""The last line of each file of the site, which says that matchctl drew it, and from what."""

import re
import sys
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

_STAMP = re.compile(r"\n(?:<!--|/\*) matchctl site: ([\w ]{1,100}) (?:-->|\*/)\s*\Z", re.ASCII)
_TAIL = 200
# All that decides how a log is drawn, with the weights behind a replay's win chances.
_SOURCES = (
    ("match_domain", "."),
    ("match_service", "pages"),
    ("match_service", "web/assets"),
    ("matchctl", "files/html"),
    ("matchctl", "files/site"),
)


@cache
def edition() -> str:
    """Two programs with the same edition draw the same pages.

    It is a digest of their source, as a number kept by hand would miss a reworded sentence, and an audit would then
    take an honest page for an edited one.
    """
    digest = sha256(str(sys.version_info[:2]).encode())
    for package, folder in _SOURCES:
        for path in sorted(Path(str(files(package)), folder).rglob("*")):
            if path.suffix in (".py", ".css", ".js", ".json"):
                digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def stamped(name: str, text: str, stamp: str) -> str:
    begin, end = ("<!--", "-->") if name.endswith(".html") else ("/*", "*/")
    return f"{text}\n{begin} matchctl site: {stamp} {end}\n"


def split_stamp(text: str) -> tuple[str, str]:
    """A file's text without its stamp, and the stamp, which is empty if it has none."""
    found = _STAMP.search(text, max(0, len(text) - _TAIL))
    return (text[: found.start()], found[1]) if found else (text, "")


def stamp_of(path: Path) -> str:
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _TAIL))
        return split_stamp(file.read().decode(errors="replace"))[1]
