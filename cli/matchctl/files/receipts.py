"""A seat's receipts: every update that it was sent, kept as it arrives."""

from io import TextIOWrapper
from pathlib import Path

from match_api.v1.log_pb2 import ReceiptsHeader, Update
from match_domain.log.chain import BrokenChainError
from match_domain.log.limits import MAX_LOG_BYTES
from match_domain.match.opening import FORMAT_VERSION
from matchctl.files.json_stream import from_json, json_values, to_line
from matchctl.files.text import read_text, write_text

FORMAT = "matchctl-receipts"


class ReceiptsFile:
    """Only ever grows. A server that tells a returning seat another story is caught against what is kept."""

    def __init__(self, path: Path, match_id: str, seat: int) -> None:
        self._path = path
        self._file: TextIOWrapper | None = None
        header = ReceiptsHeader(format=FORMAT, format_version=FORMAT_VERSION, match_id=match_id, seat=seat)
        text = read_text(path, "a receipts file", MAX_LOG_BYTES) if path.exists() else ""
        # A line without its ending was being written when the last run died.
        self._text = text[: text.rfind("\n") + 1] or to_line(header)
        values = list(json_values(self._text))[1:]
        self._hashes = [from_json(value, Update, path, "a receipt").hash for value in values]

    def keep(self, update: Update) -> None:
        number = update.sight.number
        if number <= len(self._hashes):
            if update.hash != self._hashes[number - 1]:
                raise BrokenChainError(number, "receipts", f"It is not the one that was kept in {self._path}.")
            return
        if self._file is None:
            write_text(self._path, self._text, private=True)
            self._file = self._path.open("a", encoding="utf-8", newline="", buffering=1)
        self._file.write(to_line(update))

    def close(self) -> None:
        if self._file is not None:
            self._file.close()
