"""A round's paper results, from a sheet with a row for each table."""

from dataclasses import dataclass, field
from pathlib import Path

from match_domain.engine.errors import quoted
from matchctl.files.byes import is_bye
from matchctl.files.cell_checks import check_name_cell
from matchctl.files.pairing_columns import table_number
from matchctl.files.pairing_words import in_english, plain_words
from matchctl.files.pairings import MAX_PAIRINGS
from matchctl.files.problems import Cell, Problems, Upload
from matchctl.files.scores import Score, not_a_score, scores_behind, typed_score
from matchctl.files.tables import Row, filled_rows, find_table, keyword, read_table_text, whole_number

_HEADINGS = {
    heading: column
    for column, headings in {
        "table": "table table_no table_nr table_number tbl board bo bd pod",
        "winner": "winner winner_name winning_player won_by sieger gewinner vainqueur gagnant ganador vincitore",
        "score": "score games game_score",
        "forfeit": "forfeit forfeited by_forfeit no_show",
    }.items()
    for heading in headings.split()
}
_DRAW = ("draw", "drawn", "a_draw", "tie", "tied", "intentional_draw", "remis", "unentschieden")
_YES = ("yes", "y", "x", "true", "forfeit", "no_show", "ja", "wahr", "oui", "vrai", "si", "verdadero")
_NO = ("no", "n", "false", "nein", "falsch", "non", "faux", "falso")
_TICKS, _DASHES = "\u2713\u2714\u2611\u2705", "-\u2013\u2014"


@dataclass(frozen=True)
class SlipRow:
    table: int
    # A name or a number as it is written, or "" for a draw.
    winner: str
    score: Score | None
    forfeit: bool
    place: str = field(compare=False)


@dataclass(frozen=True)
class Slips:
    rows: list[SlipRow]
    notices: list[str]


def read_slips(path: Path | Upload, encoding: str = "") -> Slips:
    problems = Problems(path, "a sheet of results")
    text = read_table_text(problems, encoding=encoding, is_heading=_is_heading)
    rows = filled_rows(text, problems, _is_heading, MAX_PAIRINGS)
    sheet = find_table(rows, lambda row: {"table", "winner"} <= {_column(cell.text) for cell in row.cells})
    if sheet is None:
        raise problems.fatal("It needs a header with the columns Table and Winner. Score and Forfeit are optional.")
    columns: dict[str, int] = {}
    for cell in sheet.header.cells:
        if (name := _column(cell.text)) and columns.setdefault(name, cell.column) != cell.column:
            problems.add(f"Column {columns[name]} already gives the {name}. Remove one of the two.", cell)
    slips: dict[int, SlipRow] = {}
    notices: list[str] = []
    still_out = []
    for row in sheet.body:
        table = table_number(row[columns["table"]].text)
        if not row[columns["winner"]].text.strip(_DASHES):
            still_out += [table] if table else []
        elif row.width > sheet.header.width and max(row.filled) > sheet.header.width:
            problems.add('This row has more cells than the header. Put a name with a comma in "quotes".', row.start)
        elif table is not None and table > 0:
            slip = _slip(table, row, columns, problems, notices)
            if (first := slips.setdefault(table, slip)) != slip:
                problems.add(f"Table {table} has another result on {first.place}. Keep one of the two.", row.start)
        elif not any(cell.text.strip(_DASHES) and is_bye(cell.text) for cell in row.cells):
            problems.add("This result needs its table's number, such as 3.", row[columns["table"]])
    problems.refuse()
    if still_out := [table for table in dict.fromkeys(still_out) if table not in slips]:
        listed = ", ".join(map(str, still_out[:20])) + (f" and {len(still_out) - 20} more" if still_out[20:] else "")
        notices.append(f"Skipped, with no winner yet: table{'s' * (len(still_out) > 1)} {listed}.")
    elif not slips:
        raise problems.fatal("It has no results. Put a row for each table below the header.")
    return Slips(list(slips.values()), notices)


def _column(heading: str) -> str:
    """A remark in brackets is left out, as in "Winner (or draw)"."""
    heading = heading.partition("(")[0]
    return _HEADINGS.get(keyword(heading)) or _HEADINGS.get(keyword(in_english(heading)), "")


def _is_heading(text: str) -> bool:
    return bool(_column(text))


def _slip(table: int, row: Row, columns: dict[str, int], problems: Problems, notices: list[str]) -> SlipRow:
    winner, score, forfeit = (row[columns.get(name, 0)] for name in ("winner", "score", "forfeit"))
    check_name_cell("The winner's name", winner, problems)
    drawn, forfeited = keyword(winner.text) in _DRAW, _ticked(forfeit, problems)
    number = whole_number(winner.text)
    return SlipRow(
        table,
        "" if drawn else winner.text if number is None else str(number),
        _score(score, drawn, forfeited, problems, notices) if score.text.strip(_DASHES) else None,
        forfeited,
        f"line {row.line}",
    )


def _ticked(cell: Cell, problems: Problems) -> bool:
    word, number = "_".join(plain_words(cell.text)), whole_number(cell.text)
    if word in _YES or number == 1 or cell.text.startswith(tuple(_TICKS)):
        return True
    if cell.text.strip(_DASHES) and word not in _NO and number != 0:
        problems.add(f"{quoted(cell.text)} does not say whether it is a forfeit. Write yes, or leave it empty.", cell)
    return False


def _score(cell: Cell, drawn: bool, forfeited: bool, problems: Problems, notices: list[str]) -> Score | None:
    if score := typed_score(cell.text):
        # Only by a forfeit can the player who is behind win.
        if score[0] < score[1] and not drawn and not forfeited:
            problems.add(f"{quoted(cell.text)} has the winner behind. Put the winner's games first.", cell)
        return score
    possible = scores_behind(cell.text)
    fitting = [one for one in possible if (one[0] == one[1] if drawn else forfeited or one[0] > one[1])]
    if len(fitting) == 1:
        meant = "-".join(map(str, fitting[0])).removesuffix("-0" if fitting[0][2] == 0 else "")
        notices.append(f"Line {cell.line}: the date {quoted(cell.text)} is read as the score {meant}.")
        return fitting[0]
    if possible or (whole_number(cell.text) or 0) > 36_000:
        found = f"A spreadsheet made a date of this score, and {quoted(cell.text)} does not tell what was typed."
        problems.add(f"{found} Type it after an apostrophe, as '2-1, or format the column as text first.", cell)
    else:
        problems.add(not_a_score(cell.text), cell)
    return None
