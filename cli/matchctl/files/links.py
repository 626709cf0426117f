"""Writes players' links as a sheet that only its owner can read."""

from collections.abc import Sequence
from pathlib import Path

from match_api.v1.tournament_pb2 import PlayerLink
from match_domain.engine.errors import bad_request
from matchctl.files.tables import inert_csv_text
from matchctl.files.text import check_writable, write_text

_HEADINGS = ("number", "player", "member_id", "link")


def check_links_file(path: Path) -> None:
    """Only an earlier sheet of links is replaced, so that a slip does not cost the roster."""
    check_writable(path)
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            if ",".join(_HEADINGS).encode() not in file.readline(200):
                raise bad_request(f"{path} exists and is not a sheet of links. Remove it, or choose another name.")


def write_links(path: Path, links: Sequence[PlayerLink]) -> None:
    rows = [(str(one.player.number), one.player.name, one.member_id, one.link) for one in links]
    write_text(path, inert_csv_text([_HEADINGS, *rows]), private=True)
