"""Runs a command whose screens are worked by key presses, with no terminal."""

import asyncio
from contextlib import asynccontextmanager

from textual.events import Key
from textual.keys import _character_to_key

from matchctl.terminal.screens.frame import Frame

SMALLEST = (80, 24)


class Keyboard:
    """What a person at the screen can do: press keys, and read."""

    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def rows(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.rows)

    @property
    def words(self):
        """The text, read on across the ends of lines."""
        return " ".join(self.text.split())

    def pane(self, name):
        """All of a pane's words, in sight or not, without the line breaks."""
        rows = self.app.screen_stack[0].query_one(f"#{name}").rows
        return " ".join(" ".join("".join(text for text, _ in row).strip("▌") for row in rows).split())

    async def press(self, *keys):
        """The pilot's own press waits for the process to look idle, which is slow beside bots and wrong under load."""
        for key in keys:
            self.app.post_message(Key(_character_to_key(key), key) if len(key) == 1 else Key(key, None))
            await self._settle()

    async def until(self, condition):
        try:
            async with asyncio.timeout(60):
                await self._settle()
                while not condition():
                    await asyncio.sleep(0.01)
                    await self._settle()
        except TimeoutError:
            raise AssertionError(f"The screen stays at:\n{self.text}") from None

    async def sees(self, words):
        await self.until(lambda: words in self.words)

    async def _settle(self):
        """Until no message waits anywhere and the screen is laid out, or the screen has closed."""
        draining = asyncio.create_task(self._drain())
        try:
            while not (draining.done() or self.app._exit):
                await asyncio.wait([draining], timeout=0.01)
            if not self.app._exit:
                draining.result()
        finally:
            draining.cancel()

    async def _drain(self):
        await self.pilot.pause(0)
        while any(node.message_queue_size for node in (self.app, *self.app.screen.walk_children(with_self=True))):
            await self.pilot.pause(0)
        await self.pilot.pause(0)


@asynccontextmanager
async def opened(app, size):
    async with app.run_test(size=size) as pilot:
        keyboard = Keyboard(pilot)
        await keyboard.sees("? help")
        yield keyboard


def take_over(monkeypatch, scripts, size):
    """Each screen that opens is worked by the next of `scripts`, and then left."""

    async def work(app):
        async with opened(app, size) as keyboard:
            await scripts.pop(0)(keyboard)
        return app.return_value

    monkeypatch.setattr(Frame, "run", lambda app: asyncio.run(work(app)))
    for module in ("matchctl.commands.replay", "matchctl.commands.play"):
        monkeypatch.setattr(f"{module}.require_terminal", lambda *_: None)
