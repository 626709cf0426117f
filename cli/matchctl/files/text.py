"""Text files in whatever encoding they were saved, and writing without losing anything."""

import io
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from match_domain.engine.errors import MatchError, Reason, bad_request
from matchctl.files.decoding import check_encoding, decode, doubt_about
from matchctl.files.problems import Problems

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WORKBOOK = "an Excel workbook (.xlsx)"
# How a file begins, a mark further in, and what that makes it.
_DOCUMENTS = (
    (_ZIP, b"opendocument.spreadsheet", "an OpenDocument spreadsheet (.ods)"),
    (_ZIP, b"opendocument.text", "an OpenDocument text (.odt)"),
    (_ZIP, b"xl/workbook.bin", "a binary Excel workbook (.xlsb)"),
    (_ZIP, b"xl/work", _WORKBOOK),
    (_ZIP, b"word/document", "a Word document (.docx)"),
    (_ZIP, b"Index/Document", "a Numbers or Pages document"),
    (_ZIP, b"", "a zipped file, such as a workbook"),
    (_OLD_OFFICE, "EncryptedPackage".encode("utf-16-le"), "a workbook or document with a password"),
    (_OLD_OFFICE, b"", "an Excel or Word file (.xls, .doc)"),
    (b"{\\rtf", b"", "a rich text document (.rtf)"),
    (b"%PDF-", b"", "a PDF document"),
    (b"<?xml", b"office:spreadsheet", "a spreadsheet in XML (.xml, .fods)"),
    (b"<!DOCTYPE", b"<html", "a web page (.html)"),
    (b"<!doctype", b"<html", "a web page (.html)"),
    (b"<html", b"", "a web page (.html)"),
    (b"<table", b"", "a web page (.html)"),
)


def read_text(path: Path, what: str, limit: int) -> str:
    """A file's text with \\n for every line ending. `what` names what the file should be, as in "a board"."""
    with path.open("rb") as file:
        if os.fstat(file.fileno()).st_size > limit or len(data := file.read(limit + 1)) > limit:
            raise _over_limit(path, what, limit)
    return _lines(decode(data)[0], path, what)


def read_saved(problems: Problems, limit: int, save_as: str, encoding: str = "") -> str | bytes:
    """A file that a person saved: its text, or the bytes of an .xlsx workbook. A doubt is left with `problems`.

    `save_as` is the format to ask for when the file turns out to be another program's document.
    """
    path, what = problems.path, problems.what
    check_encoding(encoding)
    with path.open("rb") if problems.uploaded is None else io.BytesIO(problems.uploaded) as file:
        data = file.read(limit + 1)
    start = data[:100].removeprefix(b"\xef\xbb\xbf").lstrip()
    document = next((name for first, mark, name in _DOCUMENTS if start.startswith(first) and mark in data), "")
    if document not in ("", _WORKBOOK):
        raise refused_document(path, document, save_as)
    if len(data) > limit:
        raise _over_limit(path, what, limit)
    if document:
        return data
    try:
        text, assumed = decode(data, encoding)
        text.encode()
    except UnicodeError:
        raise bad_request(f"{path} is not in the encoding {encoding}. Name another, or leave out --encoding.") from None
    problems.doubt = doubt_about(data) if assumed else ""
    return _lines(text, path, what)


def refused_document(path: Path, document: str, save_as: str) -> MatchError:
    return bad_request(f"{path} is {document}. Open it, save a copy as {save_as}, and use that copy.")


def _over_limit(path: Path, what: str, limit: int) -> MatchError:
    return MatchError(Reason.REASON_OVER_LIMIT, f"{path} is over the limit of {limit / 10**6:g} MB for {what}.")


def _lines(text: str, path: Path, what: str) -> str:
    if "\0" in text:
        raise bad_request(f"{path} is not {what}: it is not a text file.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_text(path: Path, text: str, *, private: bool = False) -> None:
    """Replace a file whole or not at all."""
    write_parts(path, [text], private=private)


def write_parts(path: Path, parts: Iterable[str], *, private: bool = False) -> None:
    """Replace a file whole or not at all, with text that need not fit in memory."""

    def write(target: Path) -> None:
        with target.open("w", encoding="utf-8", newline="") as file:
            file.writelines(parts)

    if path.exists() and not path.is_file():
        write(path)
        return
    with _draft_of(path, 0o600 if private else 0o666) as draft:
        write(draft)
        draft.replace(path.resolve())


def check_writable(path: Path) -> None:
    """Refuse a file that cannot be written, before the work whose outcome goes into it.

    It changes nothing, but for making the folder.
    """
    if path.exists() and not path.is_file():
        return
    with _draft_of(path, 0o600):
        # Where a program that has the file open keeps it from being replaced, it keeps it from this too.
        if path.exists() and os.access(path, os.W_OK):
            path.open("ab").close()


@contextmanager
def _draft_of(path: Path, mode: int) -> Iterator[Path]:
    """An empty file beside `path`, which is gone afterwards. A failure is told of `path`."""
    draft = path.resolve().with_name(f".matchctl-{secrets.token_hex(8)}")
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(mode, exist_ok=False)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    try:
        yield draft
    except PermissionError as error:
        raise PermissionError(
            f"{path} cannot be written: {str(error.strerror).lower()}."
            " If it is open in another program, such as Excel, close it and run this again."
        ) from None
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
