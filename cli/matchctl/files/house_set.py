"""Writes out a game's house card set, in the format that the file's name asks for."""

from pathlib import Path

from match_domain.engine.errors import bad_request
from match_domain.engine.spec import GameSpec
from matchctl.files.card_sets import Format
from matchctl.files.text import write_text

_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


def format_for(target: Path | None, asked: Format | None) -> Format:
    suffix = target.suffix.lower() if target else ""
    if suffix in _WORKBOOKS:
        raise bad_request(f"A card set cannot be written as {suffix}. Name a .csv file, which any spreadsheet opens.")
    implied = next((form for form in Format if suffix == f".{form}"), None)
    if asked and implied and asked != implied:
        raise bad_request(f"--format {asked} does not fit the name {target}. Change one of the two.")
    return asked or implied or Format.TOML


def write_house_set(target: Path, text: str, spec: GameSpec, form: Format) -> None:
    """Write a game's house set to a file.

    A file that holds anything else may be someone's own set, and is not overwritten.
    """
    saved = text.encode()
    if target.is_dir():
        raise bad_request(f"{target} is a folder. Name a file, such as {target / f'{spec.id}.{form}'}.")
    if target.is_file() and (size := target.stat().st_size) and (size != len(saved) or target.read_bytes() != saved):
        raise bad_request(f"{target} exists and is not a copy of the house set. Remove it, or choose another name.")
    write_text(target, text)
