"""The corner of the screen in which a person picks an action."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.geometry import Region
from textual.widgets import Input, Static

from match_domain.match.checks import MAX_TEXT
from matchctl.terminal.output import Span, styled
from matchctl.terminal.screens.drawing import wrapped
from matchctl.terminal.screens.frame import place
from matchctl.terminal.screens.menu import Menu, Offer
from matchctl.terminal.screens.pane import Pane


class Chooser(Vertical):
    DEFAULT_CSS = """
    Chooser, Chooser > #choices { background: $surface; }
    Chooser { border-left: solid $primary; }
    Chooser > #filter { height: 1; text-wrap: nowrap; }
    Chooser > #choices { height: 1fr; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.field = Input(max_length=MAX_TEXT, restrict=r"[^\x00-\x1f\x7f-\x9f]*", compact=True, disabled=True)
        self.field.display = False
        self.choices = Pane("choices")
        self._filter = Static(id="filter")
        self._owners: list[int] = []
        self._top = 0

    def compose(self) -> ComposeResult:
        yield from (self._filter, self.field, self.choices)

    def item_at(self, y: int) -> int | None:
        row = y + self.choices.scroll_offset.y
        return self._owners[row] if 0 <= row < len(self._owners) else None

    def show(self, room: Region, menu: Menu | None, writing: Offer | None) -> None:
        place(self, room)
        width = max(10, room.width - 2)
        self._owners = []
        self._filter.display, self.field.display = writing is None, writing is not None
        if writing is not None:
            action = wrapped([(f" {writing.group}: ", "bold"), (writing.text, "")], width, 3)
            advice = wrapped([(" Add your own words, or none. Enter sends, Esc goes back.", "dim")], width, 1)
            self.choices.show([*action, *advice])
        elif menu is None:
            self._filter.update("")
            self.choices.show([[(" Nothing to decide now.", "dim")]])
        else:
            self._filter.update(styled(_filter_line(menu)))
            rows, self._owners = menu.rows(width)
            self.choices.show(rows)
            self._keep_in_sight(menu.cursor, room.height - 1)

    def _keep_in_sight(self, item: int, height: int) -> None:
        rows = [row for row, owner in enumerate(self._owners) if owner == item] or [0]
        self._top = max(0, min(rows[0], max(self._top, rows[-1] + 1 - height)))
        self.choices.go_to(self._top)


def _filter_line(menu: Menu) -> list[Span]:
    if menu.typed:
        return [(" Filter: ", "dim"), (f"{menu.typed}▏", "bold"), (f"{len(menu.items)} of {len(menu.offers)}", "dim")]
    if menu.opened:
        return [(" Type to filter, Esc for all", "dim")]
    return [(f" Type to filter {len(menu.offers)} choices" if len(menu.offers) > 1 else " Enter plays it", "dim")]
