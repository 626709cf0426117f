"""Everything that the command line prints goes through here."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from match_domain.scenes.inert import inert
from matchctl.terminal.text import in_ascii

# Text and its Rich style. The text is never read as markup.
Span = tuple[str, str]
Words = str | Span | Sequence[Span]


def spans(words: Words) -> Sequence[Span]:
    if isinstance(words, str):
        return [(words, "")]
    if isinstance(words, tuple) and len(words) == 2 and isinstance(words[0], str):
        return [words]
    return words


def width_of(words: Words) -> int:
    return sum(cell_len(inert(text)) for text, _ in spans(words))


def styled(words: Words) -> Text:
    return Text.assemble(*((inert(text), style) for text, style in spans(words)))


class Output:
    """What a command prints. With `as_json`, standard output gets JSON Lines and nothing else."""

    def __init__(self, as_json: bool = False) -> None:
        self.as_json = as_json
        self._out = Console(highlight=False, soft_wrap=True)
        self._err = Console(highlight=False, soft_wrap=True, stderr=True)

    def record(self, values: Mapping[str, object]) -> None:
        if self.as_json:
            print(json.dumps(values), flush=True)

    def file(self, text: str) -> None:
        """A file's text on standard output: UTF-8 with its own line endings, whatever the terminal's are."""
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())

    def say(self, words: Words = "", *, hang: int = 0) -> None:
        """A line for people. On a terminal, a line with `hang` wraps under itself at that indent."""
        if self.as_json:
            return
        console, text = self._out, self._fit(self._out, words)
        if not console.is_terminal:
            print(text.plain.rstrip())
        elif hang and text.cell_len > console.width > hang + 20:
            lines = text[hang:].wrap(console, console.width - hang)
            console.print(text[:hang] + Text("\n" + " " * hang).join(lines))
        else:
            console.print(text)

    def note(self, words: Words) -> None:
        """A remark on standard error, out of the way of what is piped."""
        sys.stdout.flush()
        self._err.print(self._fit(self._err, words))

    def error(self, message: str) -> None:
        first, *rest = message.split("\n")
        self.note([("Error: ", "bold red"), (first, "")])
        for line in rest:
            self.note(f"  {line}")

    def columns(self, rows: Iterable[Sequence[Words]], *, heads: Sequence[str] = (), indent: int = 0) -> None:
        """Aligned columns. Nothing is cut short, since ids and tickets get copied from them."""
        encoding = self._out.encoding
        table = [[_in_encoding(cell, encoding) for cell in row] for row in rows]
        if heads:
            table.insert(0, [(head, "bold") for head in heads])
        widths = [max(map(width_of, column)) for column in zip(*table, strict=True)]
        for row in table:
            line: list[Span] = [(" " * indent, "")]
            for cell, width in zip(row[:-1], widths, strict=False):
                line += [*spans(cell), (" " * (width - width_of(cell) + 2), "")]
            last = spans(row[-1])
            self.say([*line, *last], hang=width_of(line) if any(" " in text for text, _ in last) else 0)

    @contextmanager
    def progress(self, task: str, total: int) -> Iterator[Callable[[], None]]:
        """A bar on a terminal. Elsewhere, a line on standard error at each tenth of a long job."""
        if self._err.is_terminal and total > 1:
            from rich.progress import MofNCompleteColumn, Progress

            columns = (*Progress.get_default_columns(), MofNCompleteColumn())
            with Progress(*columns, console=self._err, transient=True, redirect_stdout=self._out.is_terminal) as bar:
                job = bar.add_task(task, total=total)
                yield lambda: bar.advance(job)
            return
        done = 0

        def advance() -> None:
            nonlocal done
            done += 1
            if total >= 100 and done % (total // 10) == 0:
                self.note(f"{task}: {done:,} of {total:,}")

        yield advance

    def _fit(self, console: Console, words: Words) -> Text:
        return styled(_in_encoding(words, console.encoding))


def _in_encoding(words: Words, encoding: str) -> Words:
    """With stand-ins for the symbols, and any other letter that the encoding lacks spelled out, as in \\u0141."""
    if encoding.startswith("utf"):
        return words
    return [
        (in_ascii(text).encode(encoding, "backslashreplace").decode(encoding), style) for text, style in spans(words)
    ]
