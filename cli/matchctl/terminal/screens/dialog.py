"""A question, over the screen."""

from collections.abc import Collection, Sequence

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from matchctl.terminal.output import styled, width_of


class Dialog(ModalScreen[str]):
    """A box over the screen. Closes with the key that was pressed if it is one of `answers`, and with "" on Esc."""

    DEFAULT_CSS = """
    Dialog { align: center middle; }
    Dialog > VerticalScroll {
        width: 70; max-width: 100%; height: auto; max-height: 100%;
        padding: 0 1; border: round $primary; background: $surface;
    }
    """

    def __init__(self, words: str, keys: Sequence[tuple[str, str]], answers: Collection[str] = ()) -> None:
        super().__init__()
        self._words = words
        self._keys = keys
        self._answers = answers

    def compose(self) -> ComposeResult:
        margin = max(width_of(key) for key, _ in self._keys)
        lines = [styled([(f"{key:>{margin}}  ", "bold cyan"), (meaning, "")]) for key, meaning in self._keys]
        yield VerticalScroll(Static(Text("\n").join([styled((self._words, "bold")), Text(), *lines])))

    def on_key(self, event: events.Key) -> None:
        answer = event.key.lower()
        if self.is_active and (answer in self._answers or answer == "escape"):
            event.stop()
            self.dismiss(answer if answer in self._answers else "")
