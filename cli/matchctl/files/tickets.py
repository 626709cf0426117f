"""Writes a round's tickets: a file for each player, and one table of them all."""

import os
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from match_api.v1.service_pb2 import CreateMatchResponse
from matchctl.files.tables import inert_csv_text
from matchctl.files.text import check_writable, write_text
from matchctl.files.windows import unreserved


def prepare_folder(folder: Path) -> None:
    """Make sure that tickets can be written before any match is made, so that none is left without them."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    check_writable(folder / "tickets.csv")


def write_tickets(folder: Path, made: Sequence[CreateMatchResponse]) -> None:
    rows = [["player", "seat", "against", "table", "match", "ticket"]]
    for created in made:
        match = created.match
        table = next((label.value for label in match.labels if label.name == "table"), "")
        for seat, (player, ticket) in enumerate(zip(match.players, created.tickets, strict=True), 1):
            against = ", ".join(name for name in match.players if name != player)
            rows.append([player, str(seat), against, table, match.id, ticket])
            write_text(folder / f"{_file_name(player)}.{match.id[:8]}.seat{seat}.txt", ticket + "\n", private=True)
    write_text(folder / "tickets.csv", inert_csv_text(rows), private=True)


def _file_name(player: str) -> str:
    try:
        os.fsencode(player)
    except UnicodeError:
        # The locale lacks some of its letters.
        player = unicodedata.normalize("NFKD", player).encode("ascii", "ignore").decode()
    return unreserved(re.sub(r"\W+", "-", player).strip("-")[:40] or "player")
