"""What `?` shows: how to play the match's game, its rules, and the screen's keys."""

from collections.abc import Sequence

from textual import events
from textual.app import ComposeResult
from textual.screen import ModalScreen
from textual.widgets import Static

from match_domain.engine.spec import GameSpec
from matchctl.terminal.output import styled, width_of
from matchctl.terminal.rules import BLANK, Paragraph, how_to_play_text, rules_text
from matchctl.terminal.screens.drawing import Row, wrapped
from matchctl.terminal.screens.pane import Pane

_TURNS = {"tab": 1, "right": 1, "shift+tab": -1, "left": -1}
_CLOSING = ("escape", "question_mark", "f1", "enter", "q")
_HINTS = (("Tab", "next page"), ("↑↓ PgUp PgDn", "scroll"), ("Esc", "back to the match"))
_MARKING = "On the table, what has just changed is underlined. In the story, it has a bar beside it."


class Help(ModalScreen[None]):
    """It repeats the top row of the screen under it, since a clock runs on."""

    DEFAULT_CSS = """
    Help { background: $background; }
    Help > Static { height: 1; background: $panel; text-wrap: nowrap; }
    Help > Pane { height: 1fr; }
    """

    def __init__(self, spec: GameSpec, keys: Sequence[tuple[str, str]], top: Row) -> None:
        super().__init__()
        margin = max(width_of(key) for key, _ in keys)
        listed = [Paragraph([(f"{key:>{margin}}  ", "bold cyan"), (does, "")], margin + 2) for key, does in keys]
        self._pages = {
            "How to play": how_to_play_text(spec),
            "Rules": list(rules_text(spec)),
            "Keys": [*listed, BLANK, Paragraph([(_MARKING, "")])],
        }
        self._page = 0
        self._top = Static(styled(list(top)))
        self._titles, self._pane = Static(), Pane("help", more="PgDn")

    def compose(self) -> ComposeResult:
        hints = [span for key, does in _HINTS for span in ((f" {key}", "bold cyan"), (f" {does} ", ""))]
        yield from (self._top, self._titles, self._pane, Static(styled(hints)))

    def show_top(self, top: Row) -> None:
        self._top.update(styled(list(top)), layout=False)

    def on_resize(self) -> None:
        self._draw()

    def on_key(self, event: events.Key) -> None:
        event.stop()
        event.prevent_default()
        if event.key in _CLOSING and self.is_active:
            self.dismiss()
        elif event.key in _TURNS:
            self._page = (self._page + _TURNS[event.key]) % len(self._pages)
            self._draw()
            self._pane.go_to(0)
        elif event.key in ("up", "down"):
            self._pane.scroll_relative(y=1 if event.key == "down" else -1, animate=False, immediate=True)
        elif event.key in ("pageup", "pagedown", "space"):
            self._pane.turn_page(-1 if event.key == "pageup" else 1)

    def _draw(self) -> None:
        shown = list(self._pages)[self._page]
        self._titles.update(styled([(f" {title} ", "bold reverse" if title == shown else "") for title in self._pages]))
        width = max(10, self.size.width - 2)
        rows = [row for words, hang in self._pages[shown] for row in wrapped(words, width, hang)]
        self._pane.show([[(" ", ""), *row] for row in rows])
