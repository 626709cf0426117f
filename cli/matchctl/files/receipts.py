"""Receipts on disk: a seat's updates and refusals, and the seals that published results carry."""

import re
from collections.abc import Iterator
from io import TextIOWrapper
from pathlib import Path

from match_api.v1.receipts_pb2 import Receipt, ReceiptsHeader, Seal
from match_api.v1.service_pb2 import News
from match_domain.engine.errors import bad_request
from match_domain.log.chain import BrokenChainError
from match_domain.log.receipts import Receipts
from match_domain.match.opening import FORMAT_VERSION, newer
from matchctl.files.json_stream import NotJsonError, from_json, json_values, read_utf8, to_line
from matchctl.files.log_file import TOURNAMENT_FORMAT, of_a_tournament
from matchctl.files.text import write_text

FORMAT = "matchctl-receipts"
# One word that starts with a letter, so that a spreadsheet leaves it alone and any table of results can carry it.
_SEAL = re.compile(rb"seal\.[0-9a-f]{16}\.\d{1,9}\.[0-9a-f]{64}\.[0-9a-f]{128}", re.IGNORECASE)


def seal_text(match_id: str, seal: Seal) -> str:
    return f"seal.{match_id}.{seal.entry}.{seal.hash.hex()}.{seal.signature.hex()}"


def read_receipts(path: Path) -> list[Receipts]:
    """Read receipts from a seat's file, from results in any layout, or from every seat's file in a folder."""
    if path.is_dir():
        found = [one for file in sorted(path.glob("*.jsonl")) for one in read_receipts(file)]
    else:
        data = read_utf8(path, "a file of receipts")
        if f'"{TOURNAMENT_FORMAT}'.encode() in data[:400]:
            raise of_a_tournament(path, "a match's receipts")
        found = [_read_seat_file(path, data)] if FORMAT.encode() in data[:400] else list(find_seals(path, data))
    if not found:
        raise bad_request(f"{path} holds no receipts. `matchctl play` keeps them, and `matchctl results` prints them.")
    return found


def find_seals(path: Path, data: bytes) -> Iterator[Receipts]:
    for text in dict.fromkeys(_SEAL.findall(data)):
        _, match_id, entry, entry_hash, signature = text.decode().split(".")
        seal = Seal(entry=int(entry), hash=bytes.fromhex(entry_hash), signature=bytes.fromhex(signature))
        yield Receipts(str(path), match_id.lower(), seals=[seal])


def _whole_values(path: Path, data: bytes) -> Iterator[object]:
    begun = False
    try:
        for value in json_values(data, path):
            begun = True
            yield value
    except NotJsonError as error:
        # A last line without its end was being written when the client died, and the rest still counts.
        if not (error.cut_short and begun):
            raise bad_request(f"{path} is damaged on line {error.line}.") from None


def _read_seat_file(path: Path, data: bytes) -> Receipts:
    values = _whole_values(path, data)
    header = from_json(next(values, None), ReceiptsHeader, path, "the header")
    if header.format_version != FORMAT_VERSION:
        raise newer(f"{path} is in a newer format, version {header.format_version}")
    receipts = Receipts(str(path), header.match_id, header.seat)
    # In one message they share their memory.
    updates = News().updates
    for index, value in enumerate(values, 1):
        receipt = from_json(value, Receipt, path, f"receipt {index}")
        if receipt.HasField("refused"):
            receipts.refusals.append(receipt.refused)
        else:
            updates.append(receipt.update)
    receipts.updates.extend(updates)
    return receipts


class ReceiptsFile:
    """A seat's receipts on disk, which only ever grow.

    A server that tells a returning seat another story is caught against what is kept.
    """

    def __init__(self, folder: Path, match_id: str, seat: int) -> None:
        self.path = folder / f"{match_id}-seat{seat}.jsonl"
        self._file: TextIOWrapper | None = None
        header = ReceiptsHeader(format=FORMAT, format_version=FORMAT_VERSION, match_id=match_id, seat=seat)
        text = read_utf8(self.path, "a file of receipts").decode() if self.path.exists() else ""
        self._text = text[: text.rfind("\n") + 1] or to_line(header)
        self._hashes = [update.hash for update in _read_seat_file(self.path, self._text.encode()).updates]

    def __len__(self) -> int:
        return len(self._hashes)

    def keep(self, receipt: Receipt) -> None:
        number = receipt.update.sight.number
        if 0 < number <= len(self._hashes):
            if receipt.update.hash != self._hashes[number - 1]:
                raise BrokenChainError(number, "receipts", f"It is not the one that was kept in {self.path}.")
            return
        if self._file is None:
            if self._text:
                write_text(self.path, self._text, private=True)
            self._file, self._text = self.path.open("a", encoding="utf-8", newline="", buffering=1), ""
        self._file.write(to_line(receipt))
        self._hashes += [receipt.update.hash] * bool(number)

    def close(self) -> None:
        if self._file is not None:
            self._file.close()
        self._file = None
