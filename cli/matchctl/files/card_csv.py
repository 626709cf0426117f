"""A card set as a spreadsheet: a row for each card, a column for each field and for each ready deck."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

from match_domain.engine.errors import quoted
from match_domain.engine.materials import MAX_CARDS
from matchctl.files.card_draft import REMARKS, CardDraft, DeckDraft, SetDraft, column_named
from matchctl.files.card_fields import Value, card_fields, takes_decks
from matchctl.files.problems import Cell, Problems
from matchctl.files.tables import Row, Table, csv_text, filled_rows, find_table, keyword

_SET_NAME = "set_name"
_NAME = ("name", "card", "card_name")
_DECK = re.compile(r"(deck|side ?board)(?: ?: ?|[ _](?:- )?)(.+)", re.IGNORECASE)


def draft_from_csv(text: str, card_set: Any, problems: Problems) -> SetDraft:
    """Read a sheet's cells into a draft. `card_set` is any set of the game, and gives the columns."""
    fields = card_fields(card_set)

    def is_heading(text: str) -> bool:
        return keyword(text) in fields or keyword(text) in _NAME

    def is_header(row: Row) -> bool:
        return sum(is_heading(cell.text) for cell in row.cells) > 1

    table = find_table(filled_rows(text, problems, is_heading, MAX_CARDS), is_header)
    if table is None:
        raise problems.fatal(f"No row is a header that names this game's columns: {', '.join(fields)}.")
    # A lone cell that starts with # is a comment.
    body = [row for row in table.body if len(row.filled) > 1 or not row.cells[0].text.startswith("#")]
    table = Table(table.title, table.header, body)
    for cell in table.strays():
        problems.add(f"{quoted(cell.text)} is in a column with no heading. Give it one, or clear it.", cell)
    columns, decks = _columns(table.header, card_set, problems)
    if "name" not in columns:
        raise problems.fatal("No column is headed 'name'. Add one for the cards' names.", table.header.start)
    draft = SetDraft()
    if _SET_NAME in columns:
        draft.name = _set_name(body, columns.pop(_SET_NAME), problems)
    used = {*columns.values(), *(heading.column for heading in decks.values())}
    rows = [row for row in body if not used.isdisjoint(row.filled)]
    draft.cards = [CardDraft(row.start, {name: row[column] for name, column in columns.items()}) for row in rows]
    by_name: dict[str, DeckDraft] = {}
    for (part, name), heading in decks.items():
        deck = by_name.setdefault(name, DeckDraft(decks.get(("cards", name), heading)))
        deck.lines[part] = [(row[columns["name"]], row[heading.column]) for row in rows if heading.column in row.filled]
        if ("cards", name) not in decks:
            problems.add(f"This sideboard has no deck. Add a column {quoted('deck: ' + heading.text)}.", heading)
    draft.decks = sorted(by_name.values(), key=lambda deck: deck.name.column)
    return draft


def set_as_csv(card_set: Any, card_text: Callable[[Any], str]) -> str:
    cards = card_set.cards
    columns: list[tuple[str, list[Value | None]]] = [
        (column, field.written(cards)) for column, field in card_fields(card_set).items()
    ]
    for deck in card_set.decks if takes_decks(card_set) else ():
        for heading, lines in (("deck", deck.cards), ("sideboard", deck.sideboard)):
            counts = Counter(line.card for line in lines for _ in range(line.count))
            if counts:
                columns.append((f"{heading}: {deck.name}", [counts[card.name] or None for card in cards]))
    columns.append((_SET_NAME, [None if row else card_set.name for row in range(len(cards))]))
    columns.append((REMARKS[0], [card_text(card) for card in cards]))
    rows = zip(*([heading, *values] for heading, values in columns), strict=True)
    return csv_text([("yes" if value else "no") if isinstance(value, bool) else value for value in row] for row in rows)


def _columns(header: Row, card_set: Any, problems: Problems) -> tuple[dict[str, int], dict[tuple[str, str], Cell]]:
    """The cards' columns, and the headings of the decks' by part and name."""
    fields = card_fields(card_set)
    columns: dict[str, int] = {}
    decks: dict[tuple[str, str], Cell] = {}
    for heading in header.cells:
        key, first = keyword(heading.text), heading.column
        if heading.text.startswith("#") or (key in REMARKS and key not in fields):
            continue
        if key not in fields and (found := _DECK.fullmatch(heading.text)):
            if not takes_decks(card_set):
                problems.add("This game has no ready decks. Remove the column.", heading)
                continue
            part = "cards" if found[1].lower() == "deck" else "sideboard"
            first = decks.setdefault((part, found[2].casefold()), heading._replace(text=found[2])).column
        elif key in _NAME or key.replace("_", "") in ("set", "setname"):
            first = columns.setdefault("name" if key in _NAME else _SET_NAME, heading.column)
        elif column := column_named(heading, fields, problems, "Start the heading with # to have the column ignored."):
            first = columns.setdefault(column, heading.column)
        if first != heading.column:
            problems.add(f"{quoted(heading.text)} says the same as column {first}. Remove one of the two.", heading)
    return columns, decks


def _set_name(rows: list[Row], column: int, problems: Problems) -> Cell:
    """The set's name. It may stand in any row or in all, so that the sheet can be sorted."""
    first, *others = [row[column] for row in rows if column in row.filled] or [Cell()]
    if other := next((cell for cell in others if cell.text != first.text), None):
        problems.add(f"Line {first.line} calls the set {quoted(first.text)}. Keep one name.", other)
    return first
