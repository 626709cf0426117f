"""Runs a command whose screens are worked by key presses, with no terminal."""

import asyncio
from contextlib import asynccontextmanager

from matchctl.screens.frame import Frame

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

    def pane(self, name):
        """All of a pane's words, in sight or not, without the line breaks."""
        rows = self.app.screen_stack[0].query_one(f"#{name}").rows
        return " ".join(" ".join("".join(text for text, _ in row).strip("▌") for row in rows).split())

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.pilot.pause(0)

    async def until(self, condition):
        try:
            async with asyncio.timeout(60):
                while not condition():
                    await self.pilot.pause(0.01)
        except TimeoutError:
            raise AssertionError(f"The screen stays at:\n{self.text}") from None

    async def sees(self, words):
        await self.until(lambda: words in self.text)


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
    for module in ("matchctl.screens", "matchctl.commands.play"):
        monkeypatch.setattr(f"{module}.require_terminal", lambda *_: None)
