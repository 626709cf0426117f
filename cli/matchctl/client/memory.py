"""Running out of memory is no fault of a log, so it must not end in a traceback, whose exit code is that of a fault."""

import traceback
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager

from google.protobuf.message import DecodeError, EncodeError

from match_domain.engine.errors import MatchError, Reason

_WAY_OUT = "Free some, or use a machine with more."
# What is raised in place of a MemoryError, and words that tell it from the same error with another cause.
_SIGNS = (
    (DecodeError, "Arena alloc failed"),
    (EncodeError, "Failed to serialize"),
    (RuntimeError, "can't start new thread"),
    (ImportError, "failed to map segment"),
)


@contextmanager
def reporting_lack_of_memory() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor:
        problem = f"A worker process was stopped, most likely for lack of memory. {_WAY_OUT}"
        raise MatchError(Reason.REASON_OVER_LIMIT, problem) from None
    except Exception as error:
        if not isinstance(error, MemoryError) and not _is_lack_of_memory(error):
            raise
        _release(error)
        raise MatchError(Reason.REASON_OVER_LIMIT, f"There is not enough memory to go on. {_WAY_OUT}") from None


def _is_lack_of_memory(error: Exception) -> bool:
    return any(isinstance(error, kind) and words in str(error) for kind, words in _SIGNS)


def _release(error: BaseException | None) -> None:
    """Free a failed call's memory. An error's frames still hold what filled the memory."""
    while error:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__
