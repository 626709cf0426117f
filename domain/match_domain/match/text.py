"""Names that people give to players, labels and cards, and lists of them."""

import unicodedata
from collections.abc import Iterable

from match_domain.match.errors import bad_request, quoted

MAX_NAME = 100


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


def either(choices: Iterable[object]) -> str:
    """As in "a, b or c"."""
    names = [str(choice) for choice in choices]
    return " or ".join(names) if len(names) < 3 else f"{', '.join(names[:-1])} or {names[-1]}"


def has_control_characters(text: str) -> bool:
    return any(unicodedata.category(character) == "Cc" for character in text)


def check_name(what: str, name: str) -> None:
    if not 1 <= len(name) <= MAX_NAME:
        raise bad_request(f"{what} must have 1 to {MAX_NAME} characters, and {quoted(name)} has {len(name)}.")
    if has_control_characters(name):
        raise bad_request(f"{what} cannot hold a line break or other control character, as {quoted(name)} does.")
