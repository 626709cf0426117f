"""A scrolling part of the screen."""

from collections.abc import Sequence

from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from matchctl.terminal.output import styled, width_of
from matchctl.terminal.screens.drawing import Row


class Pane(ScrollView, can_focus=False):
    """Shows rows that already fit it. Only those in sight are rendered, so a long story costs little."""

    DEFAULT_CSS = "Pane { overflow: auto auto; scrollbar-size: 1 1; scrollbar-gutter: stable; }"

    def __init__(self, name: str, more: str = "") -> None:
        super().__init__(id=name)
        # The key that shows what is cut off. If there is one, the last row says so.
        self.more = more
        self.rows: Sequence[Row] = ()

    def show(self, rows: Sequence[Row], *, wide: bool = False) -> None:
        """Replace the rows. With `wide`, rows may be too long, and then scroll sideways."""
        self.rows = rows
        widths = (width_of("".join(text for text, _ in row).rstrip()) for row in rows if wide)
        self.virtual_size = Size(max(widths, default=0), len(rows))
        self.refresh()

    def go_to(self, top: int) -> None:
        self.call_after_refresh(self.scroll_to, y=max(0, top), animate=False, force=True, immediate=True)

    def can_turn(self, pages: int) -> bool:
        return self.display and (self.scroll_y < self.max_scroll_y if pages > 0 else self.scroll_y > 0)

    def turn_page(self, pages: int) -> None:
        self.scroll_to(y=self.scroll_y + pages * max(1, self.size.height - 2), animate=False, immediate=True)

    def render_line(self, y: int) -> Strip:
        left, top = self.scroll_offset
        left_over = len(self.rows) - top - y
        if self.more and left_over > 1 and y == self.scrollable_content_region.height - 1:
            left, text = 0, styled([(f"  ▾ {left_over} more rows: ", "dim"), (self.more, "bold cyan")])
        else:
            text = styled(list(self.rows[top + y]) if left_over > 0 else "")
        strip = Strip(text.render(self.app.console)).apply_style(self.rich_style)
        return strip.crop_extend(left, left + self.size.width, self.rich_style)
