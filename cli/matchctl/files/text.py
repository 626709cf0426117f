"""Text files in whatever encoding they were saved, and writing without losing anything."""

import codecs
import os
import tempfile
from pathlib import Path

from match_domain.engine.errors import MatchError, Reason, bad_request

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# How a file begins, a mark further in, and what that makes it.
_DOCUMENTS = (
    (_ZIP, b"opendocument.spreadsheet", "an OpenDocument spreadsheet (.ods)"),
    (_ZIP, b"opendocument.text", "an OpenDocument text (.odt)"),
    (_ZIP, b"xl/work", "an Excel workbook (.xlsx)"),
    (_ZIP, b"word/document", "a Word document (.docx)"),
    (_ZIP, b"Index/Document", "a Numbers or Pages document"),
    (_ZIP, b"", "a zipped file, such as a workbook"),
    (_OLD_OFFICE, b"", "an Excel or Word file (.xls, .doc)"),
    (b"{\\rtf", b"", "a rich text document (.rtf)"),
    (b"%PDF-", b"", "a PDF document"),
)


def read_text(path: Path, what: str, limit: int, *, save_as: str = "") -> str:
    """A file's text with \\n for every line ending. `what` names what the file should be, as in "a board".

    `save_as` is the format to ask for when the file turns out to be a workbook or another program's document.
    """
    with path.open("rb") as file:
        too_big = os.fstat(file.fileno()).st_size > limit
        data = file.read(min(limit, 100_000) if too_big else limit + 1)
    for start, mark, document in _DOCUMENTS if save_as else ():
        if data.startswith(start) and mark in data:
            raise bad_request(f"{path} is {document}. Open it, save a copy as {save_as}, and use that copy.")
    if too_big or len(data) > limit:
        raise MatchError(Reason.REASON_OVER_LIMIT, f"{path} is over the limit of {limit / 10**6:g} MB for {what}.")
    text = _decode(data)
    if "\0" in text:
        raise bad_request(f"{path} is not {what}: it is not a text file.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str:
    for bom, encoding in _BOMS:
        if data.startswith(bom):
            return data.decode(encoding, errors="replace")
    # UTF-16 without a mark: mostly Latin text leaves every other byte zero.
    head = data[:400]
    for encoding, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[::2])):
        if high_bytes and high_bytes.count(0) > 0.7 * len(high_bytes) and head.count(0) < 0.6 * len(head):
            return data.decode(encoding, errors="replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        # A UTF-8 file that was cut in the middle of a character is still UTF-8.
        cut = error.reason == "unexpected end of data" and not data[: error.start].isascii()
        return data.decode("utf-8" if cut else "cp1252", errors="replace")


def write_text(path: Path, text: str, *, private: bool = False) -> None:
    """Replace a file whole or not at all."""
    if path.exists() and not path.is_file():
        path.write_text(text, encoding="utf-8", newline="")
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".matchctl-") as scratch:
        draft = Path(scratch, "draft")
        draft.touch(0o600 if private else 0o666)
        draft.write_text(text, encoding="utf-8", newline="")
        draft.replace(path)
