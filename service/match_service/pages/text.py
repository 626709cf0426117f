"""Keeps a name that runs from right to left from reordering the words and figures around it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from match_domain.scenes.inert import inert

# The blocks of the scripts that run from right to left, and the mark that acts as one of their letters.
_LEFTWARD = "\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
_LETTER = re.compile(f"[{_LEFTWARD}]")
# Such text that is no player's name, as in a card's name or a ruling's reason.
_STRETCH = re.compile(f"[{_LEFTWARD}](?:[{_LEFTWARD}\\d\\s\u200c\u200d.,!?'-]*[{_LEFTWARD}])?")
_ISOLATED = "\u2068{}\u2069"


def page_text(text: str, names: Iterable[str] = ()) -> str:
    """Any text as a page may show it: inert, and with the players' names isolated."""
    if text.isprintable() and (text.isascii() or not _LETTER.search(text)):
        return text
    return isolate(inert(text), names)


def isolate(text: str, names: Iterable[str]) -> str:
    """Put Unicode's isolates around all that runs from right to left in an inert text, each name on its own."""
    if not _LETTER.search(text):
        return text
    pieces = _any_of(tuple(names)).split(text)
    return "".join(
        _ISOLATED.format(piece) if place % 2 else _STRETCH.sub(_ISOLATED.format(r"\g<0>"), piece)
        for place, piece in enumerate(pieces)
    )


def leftward(names: Iterable[str]) -> tuple[str, ...]:
    """Those that make any difference to a text. Most matches have none."""
    return tuple(name for name in names if _LETTER.search(name))


@lru_cache(maxsize=64)
def _any_of(names: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = sorted(map(inert, leftward(names)), key=len, reverse=True)
    return re.compile(rf"(?<!\w)({'|'.join(map(re.escape, longest_first)) or '(?!)'})(?!\w)")
