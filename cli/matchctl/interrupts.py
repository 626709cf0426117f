"""Ctrl-C ends the program with exit code 130, and never with a traceback."""

import logging
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

INTERRUPTED = 130


def quit_on_interrupt() -> None:
    """For as long as there is nothing to put in order. A job that was started to ignore Ctrl-C goes on ignoring it."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _quit)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])


@contextmanager
def unwinding_on_interrupt() -> Iterator[None]:
    """The first Ctrl-C lets the work close what it has opened. A second does not wait for that."""
    if signal.getsignal(signal.SIGINT) is not _quit:
        yield
        return
    signal.signal(signal.SIGINT, _unwind)
    try:
        yield
    except BaseException:
        # A library may have turned the KeyboardInterrupt into an error of its own.
        if signal.getsignal(signal.SIGINT) is _quit:
            sys.exit(INTERRUPTED)
        raise
    finally:
        signal.signal(signal.SIGINT, _quit)


@contextmanager
def holding_interrupts() -> Iterator[None]:
    """Ctrl-C waits until the end, and in a process that is started meanwhile until it calls `quit_on_interrupt`."""
    # Only the main thread is interrupted, and only it may set a handler.
    if signal.getsignal(signal.SIGINT) is not _unwind or threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed: list[object] = []
    # The mask is what a child inherits, but it does not keep the signal from this process's other threads.
    signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        signal.signal(signal.SIGINT, _unwind)
        if pressed:
            _unwind()


def _quit(*_: object) -> NoReturn:
    os._exit(INTERRUPTED)


def _unwind(*_: object) -> NoReturn:
    signal.signal(signal.SIGINT, _quit)
    # A call that is cut off complains as it is cleared away, of having no caller or no store.
    logging.disable()
    warnings.simplefilter("ignore")
    sys.unraisablehook = _unraisable
    raise KeyboardInterrupt


def _unraisable(failure: Any) -> None:
    """Python drops what is raised in a finalizer, and the command would run on."""
    if isinstance(failure.exc_value, KeyboardInterrupt):
        _quit()
