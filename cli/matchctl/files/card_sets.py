"""An organiser's card set, as TOML or CSV, for any game that has one."""

from enum import StrEnum
from pathlib import Path
from typing import Any

from match_api.cards.v1.deck_pb2 import Copies
from match_api.v1.games_pb2 import Materials
from match_domain.engine.decks import MAX_DECK
from match_domain.engine.errors import did_you_mean, quoted
from match_domain.engine.materials import MAX_CARDS, MAX_READY_DECKS, materials_problems
from match_domain.engine.spec import GameSpec, Problem
from match_domain.match.envelopes import wrap
from matchctl.files.card_csv import draft_from_csv, set_as_csv
from matchctl.files.card_draft import CardDraft, DeckDraft, SetDraft
from matchctl.files.card_fields import card_fields, read_count
from matchctl.files.card_names import CardNames
from matchctl.files.card_toml import draft_from_toml, looks_like_toml, set_as_toml
from matchctl.files.cell_checks import check_text
from matchctl.files.materials import materials_of
from matchctl.files.problems import MAX_SHOWN, WHOLE_FILE, Cell, Problems, Upload
from matchctl.files.tables import keyword, read_table_text

MAX_SET_BYTES = 1_000_000


class Format(StrEnum):
    TOML = "toml"
    CSV = "csv"


def read_card_set(path: Path | Upload, spec: GameSpec, encoding: str = "") -> Materials:
    materials = materials_of(spec, cards=True)
    problems = Problems(path, f"a card set for {spec.title}", materials.rule)
    card_set: Any = type(materials.house())()
    fields = card_fields(card_set)
    text = read_table_text(problems, MAX_SET_BYTES, encoding, is_heading=lambda text: keyword(text) in fields)
    is_toml = Path(path.name).suffix.lower() == ".toml" or looks_like_toml(text)
    draft = (draft_from_toml if is_toml else draft_from_csv)(text, card_set, problems)
    if not 1 <= len(draft.cards) <= MAX_CARDS:
        raise problems.fatal(f"A card set has 1 to {MAX_CARDS} cards, not {len(draft.cards):,}.")
    if len(draft.decks) > MAX_READY_DECKS:
        raise problems.fatal(f"A card set has at most {MAX_READY_DECKS} ready decks, not {len(draft.decks):,}.")
    check_text(draft.name, problems)
    card_set.name = draft.name.text
    unread = [_add_card(card_set, card, problems) for card in draft.cards]
    names = CardNames(card_set)
    whole_decks = [_add_deck(card_set, deck, names, problems) for deck in draft.decks]
    # What could not be read is left empty, and is not faulted a second time for that.
    for problem in materials_problems(spec, card_set):
        if problem.row is None:
            if not any(unread) and all(whole_decks):
                problems.add(problem.message, _deck_meant(problem, draft))
        elif not _follows_from(problem, unread[problem.row]):
            problems.add(problem.message, _cell_meant(problem, draft.cards[problem.row], card_set))
    problems.refuse()
    return wrap(Materials, card_set)


def card_set_text(spec: GameSpec, card_set: Any, form: Format) -> str:
    card_text = materials_of(spec, cards=True).card_text
    assert card_text is not None
    return (set_as_toml if form == Format.TOML else set_as_csv)(card_set, card_text)


def _add_card(card_set: Any, draft: CardDraft, problems: Problems) -> set[str]:
    """Add a card to the set. Returns the paths of the fields that could not be read."""
    card, fields, unread = card_set.cards.add(), card_fields(card_set), set()
    for column, cell in draft.values.items():
        field = fields[column]
        if field.is_text:
            check_text(cell, problems)
        try:
            field.read(card, cell.text)
        except ValueError as error:
            problems.add(str(error), cell)
            unread.add(field.dotted)
    return unread


def _add_deck(card_set: Any, draft: DeckDraft, names: CardNames, problems: Problems) -> bool:
    """Add a ready deck to the set. Returns whether every line could be read."""
    check_text(draft.name, problems)
    deck, whole = card_set.decks.add(name=draft.name.text), True
    for part, written in draft.lines.items():
        lines = []
        for card, count in written:
            try:
                copies = read_count("The count", count.text) if count.text.strip("-") else 0
                if copies > MAX_DECK:
                    raise ValueError(f"A deck with its sideboard has at most {MAX_DECK} cards, not {copies:,}.")
                if (name := names.find(card.text)) is None:
                    hint = did_you_mean(card.text, names.order) if len(problems) < MAX_SHOWN else ""
                    raise ValueError(f"The card set has no card {quoted(card.text)}.{hint}")
            except ValueError as error:
                problems.add(str(error), count)
                whole = False
            else:
                lines += [Copies(card=name, count=copies)] if copies else []
        getattr(deck, part).extend(names.in_order(lines))
    return whole


def _follows_from(problem: Problem, unread: set[str]) -> bool:
    return any(problem.column in (None, path, path.partition(".")[0]) for path in unread)


def _cell_meant(problem: Problem, card: CardDraft, card_set: Any) -> Cell:
    """The field's own cell, or the first of its part, or else the start of the card."""
    path, fields = str(problem.column).split("."), card_fields(card_set)
    siblings = [cell for column, cell in card.values.items() if fields[column].path[0] == path[0]]
    return card.values.get("_".join(path)) or min(siblings, key=lambda cell: cell[1:], default=card.start)


def _deck_meant(problem: Problem, draft: SetDraft) -> Cell:
    names = (deck.name for deck in draft.decks if f"deck {quoted(deck.name.text)}" in problem.message)
    return next(names, WHOLE_FILE)
