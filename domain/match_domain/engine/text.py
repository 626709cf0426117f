"""Names that people give to players, labels and cards, and lists of them."""

import unicodedata
from collections.abc import Iterable

from match_domain.engine.errors import bad_request, quoted

MAX_NAME = 100
# What pasting leaves behind unseen: zero-width spaces, marks of direction and order, soft hyphens, DOS's end of file.
_UNSEEN = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\xad\x1a"))
# Word processors and phones put these in place of the typed ones.
_TYPED = str.maketrans("\u2018\u2019\u201c\u201d\u2010\u2011\u2013\u2014", "''\"\"----")


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


def clean(text: str) -> str:
    """Text as it looks: single plain spaces, none around it, and one spelling of each accent."""
    return unicodedata.normalize("NFC", " ".join(text.translate(_UNSEEN).split()))


def folded(name: str) -> str:
    """The same for all the ways in which one name gets typed."""
    return clean(name).translate(_TYPED).casefold()


def either(choices: Iterable[object]) -> str:
    """As in "a, b or c"."""
    names = [str(choice) for choice in choices]
    return " or ".join(names) if len(names) < 3 else f"{', '.join(names[:-1])} or {names[-1]}"


def has_control_characters(text: str) -> bool:
    return not text.isprintable() and any(unicodedata.category(character) == "Cc" for character in text)


def check_name(what: str, name: str) -> None:
    if not 1 <= len(name) <= MAX_NAME:
        raise bad_request(f"{what} must have 1 to {MAX_NAME} characters, and {quoted(name)} has {len(name)}.")
    if has_control_characters(name):
        raise bad_request(f"{what} cannot hold a line break or other control character, as {quoted(name)} does.")
