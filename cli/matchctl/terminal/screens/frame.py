"""What the viewer and play share: the panes, where they go at each size, and the keys."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple, TypeVar

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Static

from match_domain.engine.spec import GameSpec
from matchctl.terminal.output import Span, styled, width_of
from matchctl.terminal.screens.drawing import Row, Story, StoryRows, Table, shortened, wrapped
from matchctl.terminal.screens.help import Help
from matchctl.terminal.screens.pane import Pane

ResultT = TypeVar("ResultT")

# From this width on, the table and the story stand side by side.
_WIDE = 130
_TABLE_WIDTH = 82
_BANNER_ROWS = 4
_LEAST_CARD_ROWS = 4
PAGES = ("table", "cards", "story")


class Key(NamedTuple):
    """Keys by Textual's names, each with what it does, and how help and the last line describe them."""

    actions: dict[str, Callable[[], object]]
    shown: str
    meaning: str
    hint: str = ""


class Frame(App[ResultT]):
    """A screen of panes.

    Text is wrapped before it is shown and the room is shared out by its length, so panes are placed by hand.
    """

    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]
    CSS = """
    #body { height: 1fr; }
    #body > * { position: absolute; }
    #top { height: auto; background: $panel; text-wrap: nowrap; }
    #hints { height: 1; background: $panel; text-wrap: nowrap; }
    #banner { background: $panel; }
    #banner.asking { background: $primary; color: $text; }
    #banner.warning { background: $warning; color: $text; }
    Pane { background: $background; }
    """
    # The rows above the body, and the least that the table leaves to what is under the banner.
    top_rows = 1
    lower_rows = 5
    # How many of those the table may take after all, if it then fits whole.
    spare_rows = 0

    def __init__(self) -> None:
        super().__init__()
        self.page = PAGES[0]
        self._top, self._banner, self._hints = Static(id="top"), Static(id="banner"), Static(id="hints")
        self._table, self._story = Pane("table", more="PgDn"), Pane("story")
        self._cards = Pane("cards")
        # The tallest that the table has been. It keeps that room, or the story would jump at every step.
        self._table_rows = 0
        self._top_row: Row = ()
        self._story_shown: tuple[Story, Region] | None = None
        self._keys = [*self.own_keys(), *self.common_keys()]

    def own_keys(self) -> list[Key]:
        raise NotImplementedError

    def game_spec(self) -> GameSpec | None:
        """The match's game in the match's version, once that is known."""
        raise NotImplementedError

    def draw(self) -> None:
        """Call `show`, and fill the room that it returns."""
        raise NotImplementedError

    def on_other_key(self, event: events.Key) -> None:
        raise NotImplementedError

    def own_widgets(self) -> Sequence[Widget]:
        return ()

    def hinted_keys(self) -> Sequence[Key]:
        return self._keys

    def run_to_the_end(self) -> ResultT | None:
        result = self.run()
        if self.return_code:
            # Textual has caught an exception and printed it.
            raise SystemExit(self.return_code)
        return result

    def compose(self) -> ComposeResult:
        yield self._top
        yield Container(self._table, self._cards, self._banner, self._story, *self.own_widgets(), id="body")
        yield self._hints

    def shrink_table(self) -> None:
        self._table_rows = 0

    def on_resize(self) -> None:
        self.shrink_table()
        self.call_after_refresh(self.draw)

    def on_key(self, event: events.Key) -> None:
        if isinstance(self.screen, ModalScreen) or self.focused is not None:
            return
        event.prevent_default()
        action = next((key.actions[event.key] for key in self._keys if event.key in key.actions), None)
        if action is None:
            self.on_other_key(event)
        else:
            action()
        self.draw()

    def show_top(self, left: Span, right: Sequence[Span], *more: Row) -> None:
        room = self.size.width - width_of(list(right)) - 2
        title = shortened(left[0], room - 1)
        rows = [[(f" {title}", left[1]), (" " * (room - width_of(title)), ""), *right], *more]
        self._top.update(_joined(rows))
        self._top_row = rows[0]
        for screen in self.screen_stack:
            if isinstance(screen, Help):
                screen.show_top(self._top_row)

    def show(
        self, table: Table, story: Story, banner: Sequence[Span], mood: str = "", *, own_share: float = 0
    ) -> Region:
        """Draw the panes. `own_share` of the story's room is kept free, and returned."""
        width, height = self.size.width, self.size.height - self.top_rows - 1
        self._show_hints(width)
        left = 0 if width < _WIDE or self.page == "story" else max(_TABLE_WIDTH, width // 2)
        rows = wrapped(banner, width - left - 2)[:_BANNER_ROWS]
        if width >= _WIDE:
            self._show_upper(table, Region(0, 0, left, height), fill=True)
            lower = Region(left, 0, width - left, height)
        else:
            most = 0 if self.page == "story" else self._most_rows(table, width, height - len(rows))
            used = self._show_upper(table, Region(0, 0, width, most), fill=False)
            lower = Region(0, used, width, height - used)
        self._banner.update(_joined([[(" ", ""), *row] for row in rows]))
        self._banner.set_classes(mood)
        strip, rest = lower.split_horizontal(len(rows))
        place(self._banner, strip)
        if rest.height >= 14:
            room, own = rest.split_horizontal(rest.height - int(rest.height * min(own_share, 0.5)))
        else:
            room, own = rest.split_vertical(rest.width - int(rest.width * own_share))
        self._show_story(story, room)
        return own

    def story_top(self, story: StoryRows, height: int) -> int:
        return len(story.rows) - height

    def _most_rows(self, table: Table, width: int, height: int) -> int:
        usual, whole = max(3, height - self.lower_rows), table.least_height(max(10, width - 1))
        return whole if self.page == "table" and usual < whole <= usual + self.spare_rows else usual

    def _show_upper(self, table: Table, room: Region, *, fill: bool) -> int:
        """The table, with the card texts under it if there is room. Returns the rows used."""
        width = max(10, room.width - 1)
        cards = table.card_rows(width)
        self._cards.more = "PgDn" if self.page == "cards" else "Tab"
        if self.page == "cards":
            place(self._table, Region())
            place(self._cards, room)
            self._cards.show(cards or [[(" No card in sight has any text.", "dim")]])
            return room.height
        rows = table.rows(width, room.height - (0 if fill else self.lower_rows // 2), room.height)
        self._table.show(rows, wide=True)
        too_wide = self._table.virtual_size.width > width
        self._table_rows = max(self._table_rows, len(rows) + too_wide) if room.height else self._table_rows
        above, below = room.split_horizontal(min(room.height, self._table_rows))
        spare = below.height if fill else min(len(cards) + 1, below.height - 2 * self.lower_rows)
        below = below._replace(height=spare if cards and spare >= _LEAST_CARD_ROWS else 0)
        place(self._table, above)
        place(self._cards, below)
        self._cards.show([[("── Cards ".ljust(width, "─"), "dim")], *cards])
        return above.height + below.height

    def _show_story(self, story: Story, room: Region) -> None:
        """Draw the story. Left alone if nothing is new, since the reader may have scrolled it."""
        if (story, room) == self._story_shown:
            return
        self._story_shown = story, room
        laid_out = story.rows(max(10, room.width - 1))
        place(self._story, room)
        self._story.show(laid_out.rows)
        self._story.go_to(self.story_top(laid_out, room.height))

    def _show_hints(self, width: int) -> None:
        hints = [(key.shown, self._next_page(1) if "tab" in key.actions else key.hint) for key in self.hinted_keys()]
        hints = [(shown, hint) for shown, hint in hints if hint]
        gap = "  " if sum(width_of(f"{shown} {hint}  ") for shown, hint in hints) <= width else " "
        words = [span for shown, hint in hints for span in ((shown, "bold cyan"), (f" {hint}{gap}", ""))]
        self._hints.update(styled([(" ", ""), *words]))

    def common_keys(self) -> list[Key]:
        return [
            Key(
                {"tab": lambda: self._turn_to(1), "shift+tab": lambda: self._turn_to(-1)},
                "Tab",
                "show the table, the cards' texts or the whole story",
            ),
            Key(
                {"pageup": lambda: self._scroll(-1), "pagedown": lambda: self._scroll(1)},
                "PgUp PgDn",
                "scroll what is cut off, and then the story",
            ),
            Key(
                {"shift+left": lambda: self._pan(-1), "shift+right": lambda: self._pan(1)},
                "Shift ←→",
                "scroll a wide board",
            ),
            Key({"question_mark": self._help, "f1": self._help}, "?", "how to play, the rules and these keys", "help"),
        ]

    def _next_page(self, step: int) -> str:
        return PAGES[(PAGES.index(self.page) + step) % len(PAGES)]

    def _turn_to(self, step: int) -> None:
        self.page = self._next_page(step)

    def _scroll(self, pages: int) -> None:
        # Card texts under the table are an extra, with a page of their own.
        upper = self._cards if self.page == "cards" else self._table
        (upper if upper.can_turn(pages) else self._story).turn_page(pages)

    def _pan(self, step: int) -> None:
        self._table.scroll_relative(x=step * self._table.size.width // 2, animate=False, immediate=True)

    def _help(self) -> None:
        if spec := self.game_spec():
            self.push_screen(Help(spec, [(key.shown, key.meaning) for key in self._keys], self._top_row))


def place(widget: Widget, region: Region) -> None:
    widget.display = region.area > 0
    widget.styles.offset = region.offset
    widget.styles.width, widget.styles.height = max(0, region.width), max(0, region.height)


def _joined(rows: Sequence[Row]) -> Text:
    return Text("\n").join(styled(list(row)) for row in rows)
