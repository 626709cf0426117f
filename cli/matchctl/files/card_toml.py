"""A card set as TOML: a [[cards]] table for each card and a [[decks]] table for each ready deck."""

import json
import re
import textwrap
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from match_domain.engine.errors import did_you_mean, quoted
from match_domain.engine.materials import MAX_CARDS
from match_domain.engine.text import clean
from matchctl.files.card_draft import REMARKS, CardDraft, DeckDraft, SetDraft, column_named
from matchctl.files.card_fields import CardField, Value, card_fields, takes_decks
from matchctl.files.problems import WHOLE_FILE, Cell, Problems
from matchctl.files.tables import keyword
from matchctl.files.toml_places import KeyPath, places_in

_CARDS = re.compile(r"""\s*+(\[\[? *["']?cards?["']? *\]\]?\s*+(#|$)|cards *=)""", re.IGNORECASE)
_PLURALS = {"card": "cards", "deck": "decks"}
# tomllib takes time that grows with the square of a key's depth.
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')[ \t]*+){20}""")


def looks_like_toml(text: str) -> bool:
    return any(_CARDS.match(line) for line in text.split("\n"))


def draft_from_toml(text: str, card_set: Any, problems: Problems) -> SetDraft:
    """Read a TOML document into a draft. `card_set` is any set of the game, and gives the keys."""
    text = re.sub(r"[^\S\n\t]", " ", text)
    return _Reader(text, card_set, problems).draft


def set_as_toml(card_set: Any, card_text: Callable[[Any], str]) -> str:
    fields = list(card_fields(card_set).values())
    lines = [*_legend(fields), "", f"name = {_literal(card_set.name)}"]
    columns = [field.written(card_set.cards) for field in fields]
    for card, *values in zip(card_set.cards, *columns, strict=True):
        lines += ["", "[[cards]]", *_comment(card_text(card))]
        parts: dict[str, list[str]] = {}
        for field, value in zip(fields, values, strict=True):
            if value is not None:
                holder = lines if len(field.path) == 1 else parts.setdefault(field.path[0], [])
                holder.append(f"{field.path[-1]} = {_literal(value)}")
        lines += [f"{part} = {{ {', '.join(pairs)} }}" for part, pairs in parts.items()]
    for deck in card_set.decks if takes_decks(card_set) else ():
        lines += ["", "[[decks]]", f"name = {_literal(deck.name)}"]
        for part in ("cards", "sideboard"):
            if counts := Counter(line.card for line in getattr(deck, part) for _ in range(line.count)):
                lines += ["", f"[decks.{part}]", *(f"{_literal(name)} = {count}" for name, count in counts.items())]
    return "\n".join(lines) + "\n"


def _literal(value: Value) -> str:
    # JSON's strings, numbers and booleans are TOML's too.
    return json.dumps(value, ensure_ascii=False)


def _comment(text: str, hang: str = "") -> list[str]:
    return textwrap.wrap(text, 110, initial_indent="# ", subsequent_indent=f"# {hang}")


def _legend(fields: Sequence[CardField]) -> Iterator[str]:
    yield "# Comments are ignored: what players read on a card is made from its values."
    choices: dict[str, list[str]] = {}
    for field in fields:
        if field.words:
            choices.setdefault(", ".join(field.words), []).append(field.dotted)
    for words, keys in choices.items():
        yield from _comment(f"{', '.join(keys)}: {words}", "    ")


def _parse(text: str, problems: Problems) -> dict[str, Any]:
    if found := _DEEP_KEY.search(text):
        raise problems.fatal("This key has far too many parts.", Cell("", text.count("\n", 0, found.start()) + 1))
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        fault, _, place = str(error).partition(" (at ")
        lines = text.split("\n")
        line, column = map(int, re.findall(r"\d+", place) or (text.rstrip().count("\n") + 1, 0))
        message = f"This is not valid TOML: {fault[0].lower()}{fault[1:200]}. {_way_out(fault, lines[line - 1])}"
        raise problems.fatal(message, Cell("", line, column)) from None
    except (RecursionError, ValueError):
        raise problems.fatal("It has brackets nested too deep, or a number too long, to be read.") from None


def _way_out(fault: str, line: str) -> str:
    if re.search("[\u201c\u201d\u201e\u2018\u2019]", line.partition("=")[2].strip()[:1]):
        return 'Use straight quotes, as in "Name".'
    if "overwrite" in fault or "twice" in fault:
        return "Give each key once, and start each card with [[cards]]."
    if "=" not in line and "[" not in line:
        return "Write key = value, or start the line with # to make it a comment."
    return 'Write key = 3 or key = "text", and close every quote and bracket.'


class _Reader:
    def __init__(self, text: str, card_set: Any, problems: Problems) -> None:
        document = _parse(text, problems)
        self._places = places_in(text)
        self._fields = card_fields(card_set)
        self._problems = problems
        self.draft = SetDraft()
        known = ("name", "cards", "decks") if takes_decks(card_set) else ("name", "cards")
        for key, path, value in self._entries((), document, known, "A card set"):
            if key == "name":
                self.draft.name = self._cell(path, value)
            elif key == "cards":
                tables = self._tables(path, value)
                self._check_game({keyword(key) for _, table in tables for key in table})
                self.draft.cards += [self._card(*table) for table in tables]
            else:
                self.draft.decks += [self._deck(*table) for table in self._tables(path, value)]

    def _at(self, path: KeyPath) -> Cell:
        return self._places.get(path, WHOLE_FILE)

    def _entries(
        self, path: KeyPath, table: dict[str, Any], known: Sequence[str], owner: str
    ) -> Iterator[tuple[str, KeyPath, Any]]:
        for written, value in table.items():
            key = _PLURALS.get(keyword(written), keyword(written))
            if key in known:
                yield key, (*path, written), value
            elif key not in REMARKS:
                hint = did_you_mean(key, known) or f" It has: {', '.join(known)}."
                self._problems.add(f"{owner} has no {quoted(written)}.{hint}", self._at((*path, written)))

    def _tables(self, path: KeyPath, value: Any) -> list[tuple[KeyPath, dict[str, Any]]]:
        if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
            raise self._problems.fatal(f"Start each one with [[{path[-1]}]], in double brackets.", self._at(path))
        if len(value) > MAX_CARDS:
            raise self._problems.fatal(f"A card set has at most {MAX_CARDS} cards, and this has {len(value):,} tables.")
        return [((*path, index), table) for index, table in enumerate(value)]

    def _check_game(self, keys: set[str]) -> None:
        """Refuse a set that names another game. Another game's set would otherwise be faulted key by key."""
        known = {*self._fields, *REMARKS, *(field.path[0] for field in self._fields.values())}
        if len(keys - known) > max(2, len(keys & known)):
            raise self._problems.fatal(f"These look like another game's cards. A card has: {', '.join(self._fields)}.")

    def _cell(self, path: KeyPath, value: Any) -> Cell:
        if isinstance(value, list | dict):
            self._problems.add(f"{quoted(str(path[-1]))} takes one value, with no brackets.", self._at(path))
            value = ""
        elif isinstance(value, int) and abs(value) > 10**18:
            # Python refuses to spell out a long enough hexadecimal number.
            value = 10**18
        return self._at(path)._replace(text=clean(str(value)))

    def _card(self, path: KeyPath, table: dict[str, Any]) -> CardDraft:
        card = CardDraft(self._at(path))
        for key, value in table.items():
            if keyword(key) in REMARKS and keyword(key) not in self._fields:
                continue
            is_part = isinstance(value, dict) and keyword(key) not in self._fields
            for keys, leaf in [((key, inner), leaf) for inner, leaf in value.items()] if is_part else [((key,), value)]:
                heading = self._at((*path, *keys))._replace(text=".".join(keys))
                if column := column_named(heading, self._fields, self._problems, "Remove it."):
                    if column in card.values:
                        self._problems.add(f"This card already has its {column}. Remove one of the two.", heading)
                    card.values.setdefault(column, self._cell((*path, *keys), leaf))
        return card

    def _deck(self, path: KeyPath, table: dict[str, Any]) -> DeckDraft:
        deck = DeckDraft(self._at(path))
        for key, inner, value in self._entries(path, table, ("name", "cards", "sideboard"), "A deck"):
            if key == "name":
                deck.name = self._cell(inner, value)
            elif isinstance(value, dict):
                for name, count in value.items():
                    deck.lines[key].append((self._cell((*inner, name), name), self._cell((*inner, name), count)))
            else:
                self._problems.add(f'List them under [decks.{key}], in lines such as "Name" = 3.', self._at(inner))
        return deck
