"""Collects what is wrong with a file, so that its author hears all of it at once."""

from pathlib import Path
from typing import NamedTuple

from match_domain.engine.errors import MatchError, bad_request, quoted

MAX_SHOWN = 100
# Past this many, the file is not worth reading on.
_MAX_FOUND = 1_000


class Cell(NamedTuple):
    """A piece of a file. Lines and columns count from 1; column 0 is the whole line, and line 0 the whole file."""

    text: str = ""
    line: int = 0
    column: int = 0


WHOLE_FILE = Cell()


class Upload(NamedTuple):
    """A file that is not on this disk, such as one from a browser. Its name is only for messages."""

    name: str
    data: bytes


class Problems:
    """All that is wrong with one file.

    `what` names what the file should be, as in "a board". `rule` is the rule that says what a good one is.
    """

    def __init__(self, path: Path | Upload, what: str, rule: str = "") -> None:
        self.path = Path(quoted(path.name)) if isinstance(path, Upload) else path
        self.uploaded = path.data if isinstance(path, Upload) else None
        self.what = what
        self.rule = rule
        # Why the file's encoding is in doubt, if it is. That may be the cause of any problem, so it is told with them.
        self.doubt = ""
        self._found: set[tuple[int, int, str]] = set()

    def __len__(self) -> int:
        return len(self._found)

    def add(self, message: str, at: Cell = WHOLE_FILE) -> None:
        self._found.add((at.line, at.column, message))
        if len(self._found) >= _MAX_FOUND:
            raise self._error()

    def fatal(self, message: str, at: Cell = WHOLE_FILE) -> MatchError:
        """The error to raise for a problem past which nothing can be read."""
        self.add(message, at)
        return self._error()

    def refuse(self) -> None:
        """Raise the problems, if there are any."""
        if self._found:
            raise self._error()

    def _error(self) -> MatchError:
        count = len(self._found)
        rule = f" (rule {self.rule})" if self.rule else ""
        amount = f"at least {count:,}" if count >= _MAX_FOUND else count
        lines = [f"{self.path} cannot be used as {self.what}{rule}. It has {amount} problem{'s' * (count > 1)}:"]
        for line, column, message in sorted(self._found)[:MAX_SHOWN]:
            place = f"line {line}, column {column}: " if column else f"line {line}: "
            lines.append(place + message if line else message)
        if count > MAX_SHOWN:
            lines.append(f"These are the first {MAX_SHOWN}. The others are listed once these are fixed.")
        return bad_request("\n".join(filter(None, [*lines, self.doubt])))
