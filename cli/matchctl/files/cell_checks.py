"""Refuses a cell whose text was damaged on its way, or that cannot be a name."""

import re

from match_domain.engine.errors import MatchError, quoted
from match_domain.engine.text import check_name
from matchctl.files.decoding import misread_as
from matchctl.files.problems import Cell, Problems

_FAILED_FORMULA = re.compile(r"#(N/A|NULL!|DIV/0!|VALUE!|REF!|NAME\?|NUM!|SPILL!|ERROR!)|Err:\d{3}")
# A spreadsheet saves ? for each letter that its encoding lacks.
_LOST_LETTER = re.compile(r"[^\W\d_]\?+[a-z]|(?:^| )\?[a-z]{2}|^\?{2,} \?{2,}")


def check_text(cell: Cell, problems: Problems) -> None:
    """Refuse damaged text in a cell that is kept as it is, where it would otherwise pass for a name."""
    if _FAILED_FORMULA.fullmatch(cell.text):
        problems.add(f"{cell.text} is a formula that failed. Type the text, after a ' if it starts with = + - @.", cell)
    elif problems.doubt and not cell.text.isascii():
        raise problems.fatal(f"{quoted(cell.text)} may be garbled.", cell)
    elif meant := misread_as(cell.text):
        problems.add(f"{quoted(cell.text)} was garbled before it was saved. Type it again: {quoted(meant)}.", cell)
    elif "\N{REPLACEMENT CHARACTER}" in cell.text:
        problems.add(f"{quoted(cell.text)} has lost a letter. Type it again, and save the file as UTF-8.", cell)


def check_name_cell(what: str, cell: Cell, problems: Problems) -> None:
    check_text(cell, problems)
    try:
        check_name(what, cell.text)
    except MatchError as error:
        problems.add(error.message, cell)


def check_letters(cell: Cell, problems: Problems, encoding: str) -> None:
    if _LOST_LETTER.search(cell.text) and not encoding:
        advice = "Type it again, and save the file as UTF-8. If the name is right, add --encoding utf-8."
        problems.add(f"{quoted(cell.text)} may have lost a letter to the ?. {advice}", cell)
