"""The screen on which a person steps through a match."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from textual import events, work
from textual.message import Message

from match_api.v1.service_pb2 import ForkMatchResponse
from match_domain.engine.errors import MatchError
from match_domain.engine.spec import GameSpec
from match_domain.match.state import SPECTATOR
from match_domain.review.timelines import Timelines
from match_domain.review.viewers import Viewpoint
from matchctl.client.background_analysis import BackgroundAnalysis
from matchctl.client.errors import EXPECTED, sentence
from matchctl.terminal.curves import Axis, marked_columns
from matchctl.terminal.output import Span
from matchctl.terminal.scenes import SEAT_STYLES, SEAT_SYMBOLS
from matchctl.terminal.screens.analysis import ShownAnalysis
from matchctl.terminal.screens.dialog import Dialog
from matchctl.terminal.screens.drawing import Story, StoryRows, Table, shortened
from matchctl.terminal.screens.frame import Frame, Key

_MOST_DIGITS = 7


class Analysed(Message):
    """The analysis has come further."""


class Viewer(Frame[int]):
    """The screen for stepping through a match.

    Returns the seat in which the last of `forks` is to be played on, or None.
    """

    def __init__(
        self,
        timelines: Timelines,
        viewpoint: Viewpoint,
        at: int,
        fork: Callable[[int, bool], ForkMatchResponse],
        analysis: BackgroundAnalysis,
    ) -> None:
        super().__init__()
        self.forks: list[ForkMatchResponse] = []
        self._timelines = timelines
        self._fork = fork
        self._analysis, self._wants_analysis = analysis, False
        # Whether the sentence on play and luck has just come, and no step was taken since.
        self._just_analysed = False
        self._viewpoint, self._timeline = viewpoint, timelines.of(viewpoint)
        self._typed = ""
        self._forking = False
        self._go(at)
        self._notice = ""

    def own_keys(self) -> list[Key]:
        by_entry, by_turn, by_moment, change = self._by_entry, self._by_turn, self._by_moment, self._change_viewpoint
        return [
            Key(
                {"left": partial(by_entry, -1), "right": partial(by_entry, 1), "space": partial(by_entry, 1)},
                "←→",
                "back or on by one entry",
                "entry",
            ),
            Key({"up": partial(by_turn, -1), "down": partial(by_turn, 1)}, "↑↓", "back or on by one turn", "turn"),
            Key(
                {"p": partial(by_moment, -1), "n": partial(by_moment, 1)},
                "n p",
                "the next or previous key moment (◆)",
                "moment ◆",
            ),
            Key({"enter": self._jump}, "0-9", "type an entry's number, then Enter"),
            Key(
                {"home": lambda: self._go(1), "end": lambda: self._go(len(self._timeline))}, "Home End", "first or last"
            ),
            Key({"v": partial(change, 1), "V": partial(change, -1)}, "v", "the next viewpoint; V goes back", "view"),
            Key({"a": self._toggle_analysis}, "a", "show or hide the analysis: win chances, mistakes, luck", "analyse"),
            Key(
                {"m": partial(self._by_mistake, 1), "M": partial(self._by_mistake, -1)},
                "m",
                "the next mistake, marked with its seat's symbol; M goes back",
                "mistake",
            ),
            Key(
                {"f": self._offer_fork},
                "f",
                "fork after this entry, or before a mistake, and play on against bots",
                "fork",
            ),
            Key({"q": self.exit}, "q", "quit", "quit"),
        ]

    def hinted_keys(self) -> Sequence[Key]:
        """The last line has no room for all."""
        return [key for key in self._keys if ("n" if self._wants_analysis else "m") not in key.actions]

    def game_spec(self) -> GameSpec:
        return self._timeline.spec

    def on_other_key(self, event: events.Key) -> None:
        self._notice = ""
        if event.key.isascii() and event.key.isdigit():
            self._typed = (self._typed + event.key)[:_MOST_DIGITS]
        else:
            self._typed = self._typed[:-1] if event.key == "backspace" else ""

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._top and event.y >= 1:
            self._go(self._axis.entry_at(event.x - 1))
            self.draw()

    def on_analysed(self) -> None:
        if not self.is_running:
            return
        if isinstance(failure := self._analysis.failure, EXPECTED):
            self._wants_analysis, self._notice = False, sentence(failure)
        elif failure is not None:
            raise failure
        self._just_analysed = True
        self.draw()

    @property
    def _axis(self) -> Axis:
        return Axis(len(self._timeline), max(2, self.size.width - 2))

    @property
    def _shown(self) -> ShownAnalysis | None:
        review = self._analysis.review
        return ShownAnalysis(review, self._viewpoint) if review and self._wants_analysis else None

    def draw(self) -> None:
        timeline, at, since = self._timeline, self._at, self._since
        title = f"{timeline.spec.title}: {' v '.join(timeline.players)}"
        rows = [self._position_bar(), *(self._shown.rows(at, self._axis, self.size.height) if self._shown else ())]
        self.top_rows = 1 + len(rows)
        self.show_top((title, "bold"), [self._viewpoint_label(), (f" · entry {at} of {len(timeline)}", "")], *rows)
        before = timeline.steps[since - 1].table if since else ()
        table = Table(timeline.steps[at - 1].table, before, timeline.players, self._viewpoint or 0)
        self.show(table, Story(timeline.told[:at], since, timeline.players), *self._banner_words())

    def story_top(self, story: StoryRows, height: int) -> int:
        """The story's first row in sight.

        What is new starts at the top, unless that would hide the entry's key moment.
        """
        key = story.after_key - height if self._since == self._at - 1 else 0
        return min(len(story.rows) - height, max(story.first_new, key))

    def _banner_words(self) -> tuple[list[Span], str]:
        if self._typed:
            return [(f"Go to entry {self._typed}▏", "bold"), (" Enter goes, Esc cancels.", "")], "asking"
        if self._notice:
            return [(self._notice, "bold")], "warning"
        stands = self._timeline.steps[self._at - 1].stands
        if warning := self._timelines.warning or self._timeline.damage:
            return [(f"{warning} ", "bold"), (stands, "")], "warning"
        shown = self._shown
        if self._wants_analysis and (shown is None or shown.review.quick):
            return [(stands, "bold"), (f" Analysing… {self._analysis.share_done:.0%}", "")], ""
        if shown is None:
            return [(stands, "bold")], ""
        words = shown.words_at(self._at)
        if shown.mistake_at(self._at):
            return words, "asking"
        if self._timeline.steps[self._at - 1].over:
            words.append((shown.review.verdict, ""))
        elif self._just_analysed:
            return [(shown.review.verdict, "bold")], ""
        return [(f"{stands} ", "bold"), *words], ""

    def _viewpoint_label(self) -> Span:
        if not self._viewpoint:
            return "As a spectator" if self._viewpoint == SPECTATOR else "Full view", "bold"
        name = shortened(self._timeline.players[self._viewpoint - 1], 16)
        return f"As {SEAT_SYMBOLS[self._viewpoint]} {name}", f"bold {SEAT_STYLES[self._viewpoint]}"

    def _position_bar(self) -> list[Span]:
        """With the key moments, or in their place the mistakes."""
        axis, shown = self._axis, self._shown
        here, moments = axis.column_of(self._at), set(map(axis.column_of, () if shown else self._timeline.key_moments))
        line = [
            ("◆" if x in moments else "━" if x < here else "─", "" if x < here else "dim") for x in range(axis.width)
        ]
        for x, seat in marked_columns(shown.mistakes if shown else (), axis).items():
            line[x] = SEAT_SYMBOLS[seat], f"bold {SEAT_STYLES[seat]}"
        line[here] = ("█", "bold green")
        return [(" ", ""), *line]

    def _go(self, entry: int, since: int | None = None) -> None:
        """Move to an entry.

        What the entries after `since` changed is marked. By default that is the last entry alone.
        """
        self._at = max(1, min(entry, len(self._timeline)))
        self._since = self._at - 1 if since is None else since
        self._typed = self._notice = ""
        self._just_analysed = False

    def _by_entry(self, step: int) -> None:
        self._go(self._at + step)

    def _by_turn(self, step: int) -> None:
        stops = [1, *self._timeline.turns, len(self._timeline)]
        target = _neighbour(stops, self._at, step) or self._at
        self._go(target, _neighbour(stops, target, -1))

    def _by_moment(self, step: int) -> None:
        target = _neighbour(self._timeline.key_moments, self._at, step)
        self._go(target or self._at)
        if target is None:
            self._notice = f"There is no key moment {'after' if step > 0 else 'before'} this entry."

    def _toggle_analysis(self) -> None:
        self._typed = self._notice = ""
        try:
            self._analysis.start(lambda: self.post_message(Analysed()))
        except EXPECTED as error:
            self._notice = sentence(error)
            return
        self._wants_analysis = not self._wants_analysis
        self.shrink_table()
        self.on_analysed()

    def _by_mistake(self, step: int) -> None:
        if not self._wants_analysis:
            self._toggle_analysis()
        if shown := self._shown:
            target = _neighbour([one.entry for one in shown.mistakes], self._at, step)
            if target is not None:
                self._go(target)
            elif not shown.review.quick:
                self._notice = shown.why_no_mistake(step)

    def _jump(self) -> None:
        typed, self._typed = self._typed, ""
        if typed and 1 <= int(typed) <= len(self._timeline):
            self._go(int(typed))
        elif typed:
            self._notice = f"There is no entry {int(typed)}: the log runs from 1 to {len(self._timeline)}."

    def _change_viewpoint(self, step: int) -> None:
        viewpoints = self._timelines.viewpoints
        viewpoint = viewpoints[(viewpoints.index(self._viewpoint) + step) % len(viewpoints)]
        try:
            self._viewpoint, self._timeline = viewpoint, self._timelines.of(viewpoint)
        except MatchError as error:
            self._notice = str(error)
            return
        self._go(self._at, self._since if self._at <= len(self._timeline) else None)
        if len(viewpoints) == 1:
            self._notice = "This is the only view that is open to you. The others need the whole log."

    def _offer_fork(self) -> None:
        mistake = self._shown and self._shown.mistake_at(self._at)
        at, where = (self._at - 1, ", just before this mistake") if mistake else (self._at, "")
        if self._timeline.steps[at - 1].over:
            self._notice = "The match is over here, so a fork would have nothing to play. Step back first."
        elif not self._forking:
            keys = [("Enter", "fork, with new dice"), ("s", "fork, with the same dice"), ("Esc", "cancel")]
            dialog = Dialog(f"Start a new match after entry {at}{where}?", keys, ("enter", "s"))
            self.push_screen(dialog, partial(self._take_answer, at))

    def _take_answer(self, at: int, answer: str | None) -> None:
        if answer:
            self._forking, self._notice = True, "Forking…"
            self.draw()
            self._make_fork(at, answer == "s")

    @work
    async def _make_fork(self, at: int, same_dice: bool) -> None:
        try:
            forked = await asyncio.to_thread(self._fork, at, same_dice)
        except EXPECTED as error:
            self._notice = f"No fork was made. {sentence(error)}"
        else:
            self.forks.append(forked)
            self._notice = ""
            self.push_screen(_seat_dialog(forked), lambda seat: self.exit(int(seat)) if seat else None)
        self._forking = False
        self.draw()


def _seat_dialog(forked: ForkMatchResponse) -> Dialog:
    fork = forked.match
    keys = [(str(seat), f"play as {name}") for seat, name in enumerate(fork.players, 1)]
    words = f"Fork {fork.id} leaves after entry {fork.forked_at}. Play it on against bots?"
    return Dialog(words, [*keys, ("Esc", "not now; its tickets are printed when you quit")], dict(keys))


def _neighbour(stops: Sequence[int], at: int, step: int) -> int | None:
    if step > 0:
        return min((stop for stop in stops if stop > at), default=None)
    return max((stop for stop in stops if stop < at), default=None)
