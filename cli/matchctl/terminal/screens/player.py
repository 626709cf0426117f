"""The screen on which a person plays a seat."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from textual import events, work
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input

from match_domain.engine.errors import MatchError
from match_domain.engine.spec import GameSpec
from match_domain.games import scene_class
from match_domain.log.replay import applying
from match_domain.match.match import Match
from match_domain.review.decisions import notice_of
from match_domain.review.outcomes import how_it_stands, tell_intervention
from match_domain.review.story import Narrator, Told
from match_domain.scenes.parts import Part
from match_service.runtime.heartbeat import now
from matchctl.client.seat_threads import SeatStatus, SeatThreads
from matchctl.terminal.output import Span, width_of
from matchctl.terminal.scenes import SEAT_STYLES, SEAT_SYMBOLS
from matchctl.terminal.screens.chooser import Chooser
from matchctl.terminal.screens.decisions import declining_wait, hint_search, menu_of
from matchctl.terminal.screens.dialog import Dialog
from matchctl.terminal.screens.drawing import Story, Table, shortened
from matchctl.terminal.screens.frame import Frame, Key
from matchctl.terminal.screens.menu import Menu, Offer
from matchctl.terminal.text import clock_text

# In milliseconds. After this long with nothing to decide, the person may have looked away.
_BELL_AFTER = 3000
_HURRY = 10_000
# Choices longer than this get more of the width than the story.
_LONG_OFFER = 36
_LOOKING = "Looking for a hint…"


class Arrived(Message):
    def __init__(self, what: SeatStatus | Exception) -> None:
        super().__init__()
        self.what = what


class Player(Frame[Exception]):
    """The screen for playing a seat. Returns what went wrong, or None if the person left."""

    lower_rows = 7
    spare_rows = 3

    def __init__(
        self,
        threads: SeatThreads,
        notice: str = "",
        *,
        auto_decline: bool = False,
        leaving: str = "leave",
        against_bots: bool = False,
    ) -> None:
        # First, since the frame asks for the keys.
        self._against_bots = against_bots
        super().__init__()
        self.status: SeatStatus | None = None
        self.menu: Menu | None = None
        self._threads = threads
        self._latest: SeatStatus | Exception | None = None
        self._seat = threads.seat.number
        self._chooser = Chooser()
        self._narrator: Narrator | None = None
        self._told: list[Told] = []
        self._parts: Sequence[Part] = ()
        # The table and the story's length when the person last acted. All since then is marked.
        self._before: Sequence[Part] = ()
        self._since = 0
        self._requests_sent = 0
        self._acted_at = now()
        self._writing: Offer | None = None
        self._notice = notice
        self._auto_decline = auto_decline
        self._leaving = leaving

    def game_spec(self) -> GameSpec | None:
        return self._narrator.match.spec if self._narrator else None

    def own_widgets(self) -> Sequence[Widget]:
        return [self._chooser]

    def own_keys(self) -> list[Key]:
        def in_menu(step: Callable[[Menu], object]) -> Callable[[], object]:
            return lambda: self.menu and step(self.menu)

        moves = {"up": in_menu(lambda menu: menu.move(-1)), "down": in_menu(lambda menu: menu.move(1))}
        back = in_menu(Menu.back)
        hint = Key({"ctrl+t": in_menu(self._hint)}, "^T", "a hint: what the search bot would play", "hint")
        return [
            Key(moves, "↑↓", "move among the choices", "choose"),
            Key({"enter": self._pick, "right": in_menu(Menu.open)}, "Enter", "play it, or open a group", "play"),
            Key({"backspace": in_menu(Menu.backspace)}, "a-z 0-9", "filter by the starts of words; 9c finds 9♣"),
            Key({"escape": back, "left": back}, "Esc", "clear the filter, or close the group", "back"),
            *([hint] if self._against_bots else []),
            Key({"ctrl+r": self._offer_resignation}, "^R", "resign, after a question", "resign"),
            Key({}, "^C", "quit without resigning; you can come back", "quit"),
        ]

    def hinted_keys(self) -> Sequence[Key]:
        if self._match.result is None:
            return super().hinted_keys()
        return [Key({}, "q", "quit", "quit"), *self.common_keys()]

    @property
    def _match(self) -> Match:
        assert self._narrator is not None
        return self._narrator.match

    def on_mount(self) -> None:
        def post(what: SeatStatus | Exception) -> None:
            self._latest = what
            self.post_message(Arrived(what))

        self._threads.start(post, post)
        self.set_interval(0.25, self._draw_top)

    def on_arrived(self, message: Arrived) -> None:
        if not self.is_running:
            # The person has left while others play on, and the widgets are gone.
            return
        if isinstance(message.what, Exception):
            self.exit(message.what)
            return
        try:
            self._take(message.what)
        except MatchError as error:
            self.exit(error)
            return
        # Bots among themselves are quicker than the screen, and keys would queue behind their moves.
        if message.what is self._latest:
            self.draw()

    def on_key(self, event: events.Key) -> None:
        if event.key == "escape" and self._writing is not None and not isinstance(self.screen, Dialog):
            event.prevent_default()
            self._write(None)
            self.draw()

    def on_other_key(self, event: events.Key) -> None:
        if self.menu is not None and event.is_printable and event.character:
            self.menu.type(event.character)
        elif event.key == "q" and self.status is not None and self._match.result is not None:
            self.exit()

    def on_click(self, event: events.Click) -> None:
        """The first click moves the cursor, and one on the cursor plays."""
        item = self._chooser.item_at(event.y) if event.widget is self._chooser.choices else None
        if self.menu is not None and item is not None:
            if item == self.menu.cursor:
                self._pick()
            else:
                self.menu.cursor = item
            self.draw()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if self._writing is not None:
            self._play(self._writing, event.value.strip())
            self.draw()

    def draw(self) -> None:
        if self._narrator is None:
            return
        players = self._match.players
        self._draw_top()
        long = self.menu is not None and any(
            width_of(offer.group + offer.text) > _LONG_OFFER for offer in self.menu.offers
        )
        room = self.show(
            Table(self._parts, self._before, players, self._seat),
            Story(self._told, self._since, players, brief=True),
            *self._banner_words(),
            own_share=0 if self._match.over else 0.62 if long else 0.45,
        )
        self._chooser.show(room, self.menu, self._writing)

    def _take(self, status: SeatStatus) -> None:
        last = self.status
        if not status.updates:
            return
        if last is None or last.match_id != status.match_id:
            self._narrator, self._told = Narrator(status.updates[0].sight), []
            self._before, self._since = (), len(status.updates) - 1
            self._notice = "An organiser has rewound the match." if last else self._notice
        assert self._narrator is not None
        fresh = [self._narrator.tell(update.sight) for update in status.updates[len(self._told) :]]
        self.status, self._told = status, [*self._told, *fresh]
        with applying(self._match.number):
            self._parts = self._narrator.scene.table()
        if last is not None and status.requests_done > last.requests_done and status.refusal:
            self._notice = status.refusal
        if last is not None and last.match_id == status.match_id:
            for told in fresh:
                self._notice = notice_of(self._match, self._seat, told.sight.cause) or self._notice
        if status.decision is None or status.requests_done < self._requests_sent:
            self.menu = None
            self._write(None)
        elif self.menu is None or last is None or _question(last) != _question(status):
            self._ask(status)

    def _ask(self, status: SeatStatus) -> None:
        assert self._narrator is not None
        assert status.decision is not None
        with applying(self._match.number):
            self.menu = menu_of(self._narrator, self._seat, status.decision)
        self._write(None)
        # The choices need any room that the table has left empty.
        self.shrink_table()
        if self._declines_unasked:
            left = self._time_left(self._seat) / 1000 if self._seat in self._match.clocks.deadlines else None
            # A timer needs a delay above zero.
            self.set_timer(max(0.001, declining_wait(left)), partial(self._decline, self.menu))
        elif now() - self._acted_at > _BELL_AFTER:
            self.bell()

    @property
    def _declines_unasked(self) -> bool:
        return self._auto_decline and self._match.game.can_only_decline(self._seat)

    def _decline(self, menu: Menu) -> None:
        """The marks and the notice stay, since the person may not have seen them."""
        if self.menu is menu and self.status is not None:
            self._send(partial(self._threads.act, self.status, menu.offers[0].action, ""), seen=False)
            self.draw()

    @work
    async def _hint(self, menu: Menu) -> None:
        if menu.hint == _LOOKING:
            return
        menu.hint, place = _LOOKING, menu.place
        self.draw()
        action = await asyncio.to_thread(hint_search(self._match, self._seat, [told.sight for told in self._told]))
        offer = next((offer for offer in menu.offers if offer.action == action), None)
        menu.hint = f"Hint: {offer.group}: {offer.text.removesuffix('.')}." if offer else ""
        # Someone who has moved the cursor meanwhile may be about to press Enter.
        if offer and menu.place == place:
            menu.select(offer)
        self.draw()

    def _pick(self) -> None:
        if self.menu is None or (offer := self.menu.pick()) is None:
            return
        if isinstance(offer.action, self._match.game.actions_with_text):
            self._write(offer)
        else:
            self._play(offer, "")

    def _write(self, offer: Offer | None) -> None:
        field = self._chooser.field
        self._writing, field.disabled, field.display = offer, offer is None, offer is not None
        if offer is not None:
            field.value = ""
        field.screen.set_focus(None if offer is None else field)

    def _play(self, offer: Offer, text: str) -> None:
        assert self.status is not None
        self._send(partial(self._threads.act, self.status, offer.action, text))

    def _send(self, request: Callable[[], None], *, seen: bool = True) -> None:
        self._requests_sent += 1
        if seen:
            self._before, self._since, self._acted_at, self._notice = self._parts, len(self._told), now(), ""
        self.menu = None
        self._write(None)
        request()

    def _offer_resignation(self) -> None:
        def take_answer(answer: str | None) -> None:
            if answer == "y":
                self._send(self._threads.resign)
                self.draw()

        if self.status is not None and not self._match.over and self._seat not in self._match.resigned:
            keys = [("y", "yes, resign"), ("n", "no, play on")]
            self.push_screen(Dialog("Resign this match? It cannot be undone.", keys, ("y", "n")), take_answer)

    def _banner_words(self) -> tuple[list[Span], str]:
        match, status = self._match, self.status
        assert status is not None
        if not status.connected:
            waiting = " Your choice is sent when it is back." * (status.requests_done < self._requests_sent)
            return [("The server does not answer. Reconnecting…", "bold"), (waiting, "")], "warning"
        notice = [(f" {self._notice}", "")] if self._notice else []
        if match.result is not None:
            return [(how_it_stands(match), "bold"), *notice, (f" Press q to {self._leaving}.", "")], "asking"
        if match.clocks.paused_at is not None:
            pause = next(told.sight.cause for told in reversed(self._told) if told.sight.cause.ruling.HasField("pause"))
            return [("Paused. ", "bold"), (self._notice or tell_intervention(match.players, pause), "")], "warning"
        if self.menu is not None and status.decision is not None:
            question = status.decision.question
            words = f"Your decision: {scene_class(match.spec.id).prompts.get(question, question)}."
            remarks = [
                self.menu.hint,
                self.menu.situation,
                "It is declined for you in a moment." * self._declines_unasked,
            ]
            remarks += [] if self._requests_sent else ["Press ? for how to play."]
            more = [(f" {remark}", "") for remark in remarks if remark]
            return [(words, "bold"), *notice, *more], "warning" if notice else "asking"
        if status.requests_done < self._requests_sent:
            return [("Sending…", "")], ""
        out = "You are out, and can watch or quit. " * (self._seat in match.resigned)
        return [(out + how_it_stands(match), ""), *notice], "warning" if notice else ""

    def _draw_top(self) -> None:
        if self._narrator is None:
            return
        match, seat = self._match, self._seat
        you = f"You: {SEAT_SYMBOLS[seat]} {shortened(match.players[seat - 1], 16)}"
        title = f"{match.spec.title}: {' v '.join(match.players)}"
        self.show_top((title, "bold"), [(you, f"bold {SEAT_STYLES[seat]}"), *self._clock()])

    def _clock(self) -> list[Span]:
        """The person's own deadline, or else the nearest of the others'."""
        clocks = self._match.clocks
        if not clocks.deadlines or self.status is None:
            return []
        seat = self._seat if self._seat in clocks.deadlines else min(clocks.deadlines, key=clocks.deadlines.__getitem__)
        left = self._time_left(seat)
        time = clock_text(left // 1000)
        if seat != self._seat:
            return [(f" · {shortened(self._match.players[seat - 1], 10)} has {time}", "")]
        return [(" · ", ""), (f"{time} left", "bold reverse red" if left < _HURRY else "bold")]

    def _time_left(self, seat: int) -> int:
        assert self.status is not None
        clocks = self._match.clocks
        return max(0, clocks.deadlines[seat] - (clocks.paused_at or now() + self.status.skew))


def _question(status: SeatStatus) -> tuple[str, int]:
    return status.match_id, status.decision.id if status.decision else 0
