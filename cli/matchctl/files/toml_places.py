"""Where each key of a TOML document stands, which tomllib does not tell."""

import re
import tomllib
from bisect import bisect_right
from collections import Counter

from matchctl.files.problems import Cell

# The keys and array indexes that lead to a value.
KeyPath = tuple[str | int, ...]

_TOKEN = re.compile(
    r'''\#[^\n]*
      | """(?:\\.|[^\\])*?"{3,5} | "(?:\\.|[^"\\])*"
      | \'\'\'.*?'{3,5} | '[^']*'
      | [\[\]{},=.\n]
      | [^\s\[\]{},=.\#"']+''',
    re.VERBOSE | re.DOTALL,
)


def places_in(text: str) -> dict[KeyPath, Cell]:
    """Where each key stands. The text must be valid TOML."""
    return _Scanner(text).places


class _Scanner:
    def __init__(self, text: str) -> None:
        self.places: dict[KeyPath, Cell] = {}
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        # Last first, so that taking the next one is a pop.
        self._tokens = [found for found in _TOKEN.finditer(text + "\n") if found[0][0] != "#"][::-1]
        self._lengths: Counter[KeyPath] = Counter()
        table: KeyPath = ()
        while self._tokens:
            if self._next == "[":
                table = self._header()
            elif not self._take("\n"):
                self._pair(table)

    @property
    def _next(self) -> str:
        return self._tokens[-1][0]

    def _take(self, *wanted: str) -> bool:
        return self._next in wanted and bool(self._tokens.pop())

    def _here(self) -> Cell:
        offset = self._tokens[-1].start()
        line = bisect_right(self._line_starts, offset)
        return Cell("", line, offset - self._line_starts[line - 1] + 1)

    def _key(self, path: KeyPath) -> KeyPath:
        while True:
            here, word = self._here(), self._tokens.pop()[0]
            path = (*path, tomllib.loads(f"key = {word}")["key"] if word[0] in "\"'" else word)
            self.places.setdefault(path, here)
            if not self._take("."):
                return path
            if path in self._lengths:
                path = (*path, self._lengths[path] - 1)

    def _header(self) -> KeyPath:
        line = Cell("", self._here().line)
        self._take("[")
        is_array = self._take("[")
        path = self._key(())
        if is_array:
            self._lengths[path] += 1
            path = (*path, self._lengths[path] - 1)
            self.places[path] = line
        while self._take("]"):
            pass
        return path

    def _pair(self, table: KeyPath) -> None:
        path = self._key(table)
        self._take("=")
        self._value(path)

    def _value(self, path: KeyPath) -> None:
        self.places.setdefault(path, self._here())
        if self._take("["):
            index = 0
            while not self._take("]"):
                if not self._take(",", "\n"):
                    self._value((*path, index))
                    index += 1
        elif self._take("{"):
            while not self._take("}"):
                if not self._take(",", "\n"):
                    self._pair(path)
        else:
            while self._next not in (",", "]", "}", "\n"):
                self._tokens.pop()
