"""Workers that share a long job: how many there can be, and their start and end."""

import math
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context, parent_process
from pathlib import Path
from threading import Thread
from typing import Any, TypeVar

from matchctl.files import windows
from matchctl.interrupts import holding_interrupts, quit_on_interrupt

_MOST_ON_WINDOWS = 61
_NICENESS = 10
_OWN_GROUPS, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")

ResultT = TypeVar("ResultT")


def usable_cores() -> int:
    """The cores that this process may run on, within any quota that a container or a service manager has set."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *_quotas(), *[_MOST_ON_WINDOWS] * windows.ON_WINDOWS])


def workers(count: int, begin: Callable[[], None] | None = None) -> Executor:
    """Other processes, or for a count of 1 this thread, where Ctrl-C reaches the work. Each calls `begin` first.

    The end of a `with` block drops the work that has not begun.
    """
    if count > 1:
        return _processes(count, begin)
    if begin:
        begin()
    return _ThisThread()


def in_order(futures: Iterable[Future[ResultT]], ahead: int) -> Iterator[ResultT]:
    """Each future's result. Give futures that are made on demand: at most `ahead` are made beyond the awaited one."""
    under_way: deque[Future[ResultT]] = deque()
    for future in futures:
        under_way.append(future)
        while under_way and (len(under_way) > ahead or under_way[0].done()):
            yield under_way.popleft().result()
    for future in under_way:
        yield future.result()


def finished(result: ResultT) -> Future[ResultT]:
    future: Future[ResultT] = Future()
    future.set_result(result)
    return future


def background_worker() -> Executor:
    """One other process, which gives way to this one where they share a core."""
    return _processes(1, _give_way)


def _processes(count: int, begin: Callable[[], None] | None) -> Executor:
    # For the process that clears up after a second Ctrl-C, and would warn that it had to.
    sys.warnoptions.append("ignore:resource_tracker")
    # Spawned, since gRPC does not survive a fork.
    return _Processes(count, get_context("spawn"), _begin_process, (begin,))


def _give_way() -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)


class _ThisThread(Executor):
    def submit(self, work: Callable[..., ResultT], /, *args: Any, **kwargs: Any) -> Future[ResultT]:
        return finished(work(*args, **kwargs))


class _Processes(ProcessPoolExecutor):
    def submit(self, work: Callable[..., ResultT], /, *args: Any, **kwargs: Any) -> Future[ResultT]:
        # This is what starts a process, which would answer Ctrl-C with a traceback while it loads.
        with holding_interrupts():
            return super().submit(work, *args, **kwargs)

    def __exit__(self, *_: object) -> None:
        self.shutdown(cancel_futures=True)


def _begin_process(begin: Callable[[], None] | None) -> None:
    quit_on_interrupt()
    Thread(target=_end_with_parent, daemon=True).start()
    if begin:
        begin()


def _end_with_parent() -> None:
    """End this worker when its parent ends. A worker whose parent was killed would otherwise wait for work for ever."""
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _quotas() -> Iterator[int]:
    """The CPU quotas in whole cores, from this process's control group and those above it, in either of Linux's two
    layouts.
    """
    try:
        lines = _OWN_GROUPS.read_text().splitlines()
    except (OSError, UnicodeError):
        return
    for _, controllers, name in (line.split(":", 2) for line in lines):
        if controllers and "cpu" not in controllers.split(","):
            continue
        top, files = ("cpu", ("cpu.cfs_quota_us", "cpu.cfs_period_us")) if controllers else ("", ("cpu.max",))
        own = Path(name.lstrip("/"))
        for group in (own, *own.parents):
            # A group without a quota lacks the file, or has "max" or -1 in it.
            with suppress(OSError, ValueError):
                quota, period = map(int, " ".join((_GROUPS / top / group / file).read_text() for file in files).split())
                if quota > 0:
                    yield math.ceil(quota / period)
