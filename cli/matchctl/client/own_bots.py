"""Finds a user's own bot, runs it in this process, and says plainly what it did wrong."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from dataclasses import replace
from importlib import import_module
from inspect import signature
from pathlib import Path
from random import Random
from threading import current_thread, main_thread
from traceback import extract_tb
from types import ModuleType
from typing import Any

from google.protobuf.message import Message
from google.protobuf.text_format import MessageToString

from match_domain.analysis.bots import BOTS, THE_BOTS, Bot, find_bot
from match_domain.analysis.knowledge import Knowledge
from match_domain.analysis.position import check_action
from match_domain.engine.errors import MatchError, bad_request, did_you_mean, quoted
from matchctl.client.arguments import as_action
from matchctl.client.position import Position

OwnBot = Callable[[Position, int, Random], Message]

_OURS = ("matchctl", "match_domain", "importlib")
_LONGEST = 300


def is_own(name: str) -> bool:
    return name.lower() not in BOTS


def load_bot(bot: str | OwnBot) -> Bot:
    """A built-in bot by its name, a function, or the function that `package.module:function` names."""
    if not isinstance(bot, str):
        return _guarded(bot, getattr(bot, "__name__", type(bot).__name__))
    if not is_own(bot):
        return find_bot(bot)
    with _printing_to_stderr():
        guarded = _guarded(_imported(bot), bot)

    def in_a_command(known: Knowledge, seat: int, rng: Random) -> Message:
        with _printing_to_stderr():
            return guarded(known, seat, rng)

    return in_a_command


def _printing_to_stderr() -> AbstractContextManager[object]:
    """Keeps a bot's own words out of a command's JSON."""
    # Threads share one standard output, so a person's opponent would take it from the screen.
    return redirect_stdout(sys.stderr) if current_thread() is main_thread() else nullcontext()


def _imported(name: str) -> Any:
    where, _, function = name.rpartition(":")
    if not where or not function.isidentifier():
        raise bad_request(f"There is no bot {quoted(name)}. {THE_BOTS}, or give your own as package.module:function.")
    module = _module(where, name)
    if not hasattr(module, function):
        hint = did_you_mean(function, (one for one, value in vars(module).items() if callable(value)))
        raise bad_request(f"{getattr(module, '__file__', None) or where} has no function {quoted(function)}.{hint}")
    return getattr(module, function)


def _module(where: str, bot: str) -> ModuleType:
    file = Path(where).resolve() if where.endswith(".py") and Path(where).is_file() else None
    name, folder = (file.stem, file.parent) if file else (where, Path.cwd())
    if not all(part.isidentifier() for part in name.split(".")):
        raise bad_request(f"{quoted(where)} is neither a module's name nor a Python file that is named like one.")
    # Last, so that a file which happens to lie there cannot stand in for a library.
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    try:
        module = import_module(name)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            raise bad_request(f"There is no module {quoted(where)}, either installed or in {folder}.") from None
        raise bad_request(f"Importing the bot {bot} raised {_told(error)}") from error
    own = file or folder / f"{name}.py"
    if own.is_file() and Path(getattr(module, "__file__", None) or "").resolve() != own.resolve():
        raise bad_request(f"{own} has the name of a module that is installed. Rename it.")
    return module


def _guarded(function: Any, name: str) -> Bot:
    try:
        signature(function).bind(None, None, None)
    except (TypeError, ValueError):
        raise bad_request(f"The bot {name} must be a function of three arguments: (known, seat, rng).") from None

    def bot(known: Knowledge, seat: int, rng: Random) -> Message:
        # The function may keep its position after the match has moved on.
        position = Position(replace(known, game=known.game.copy()))
        try:
            answer = function(position, seat, rng)
        except (Exception, SystemExit) as error:
            raise bad_request(f"In seat {seat}, the bot {name} raised {_told(error)}") from error
        try:
            action = as_action(answer)
            check_action(known.spec, known.game, seat, action)
        except MatchError as error:
            told = f"In seat {seat}, the bot {name} returned {_shown(answer)}, not one of known.legal_actions(seat)."
            why = f" {error.message}" if isinstance(answer, Message | type) else ""
            raise MatchError(error.code, told + why, error.rule) from None
        return action

    return bot


def _told(error: BaseException) -> str:
    """An exception with the innermost place in the user's own code."""
    ours = {str(Path(str(import_module(package).__file__).removesuffix("__init__.py"))) for package in _OURS}
    frames = [frame for frame in extract_tb(error.__traceback__) if not frame.filename.startswith(("<", *ours))]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    place = f" at {Path(own[-1].filename).name}, line {own[-1].lineno}" if own else ""
    return f"{type(error).__name__}{place}" + (f": {str(error)[:_LONGEST]}" if str(error) else ".")


def _shown(answer: object) -> str:
    if isinstance(answer, Message):
        return f"{type(answer).__name__}({MessageToString(answer, as_one_line=True)[:_LONGEST]})"
    return " ".join(repr(answer).split())[:_LONGEST]
