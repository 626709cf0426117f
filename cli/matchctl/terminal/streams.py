"""Standard output and error that never raise, so that no command stops halfway for want of a reader."""

import errno
import io
import os
import sys
from typing import Any, TextIO

# Windows reports a closed pipe as an invalid argument, and a socket can stand in for a pipe.
_READER_GONE = (errno.EPIPE, errno.EINVAL, errno.ECONNRESET)


class _Outlet(io.RawIOBase):
    """Keeps the first failure, and drops all that is written after it."""

    def __init__(self, raw: Any) -> None:
        self.failure: OSError | None = None
        self._raw = raw

    def write(self, data: Any) -> int | None:
        if self.failure is None:
            try:
                written: int | None = self._raw.write(data)
                return written
            except OSError as error:
                self.failure = error
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return int(self._raw.fileno())

    def isatty(self) -> bool:
        return bool(self._raw.isatty())


def guard_streams() -> None:
    sys.stdout, sys.stderr = _guarded(sys.stdout), _guarded(sys.stderr)


def lost_output(*, must_be_read: bool) -> str:
    """Why some of standard output was lost, or "". A reader may leave early, as `head` does, unless `must_be_read`."""
    sys.stdout.flush()
    outlet = getattr(getattr(sys.stdout, "buffer", None), "raw", None)
    if not isinstance(outlet, _Outlet) or outlet.failure is None:
        return ""
    if outlet.failure.errno in _READER_GONE:
        return "its reader has gone" if must_be_read else ""
    return str(outlet.failure.strerror).lower()


def _guarded(stream: TextIO | None) -> TextIO:
    if stream is None:
        outlet = _Outlet(io.FileIO(os.devnull, "w"))
        outlet.failure = BrokenPipeError(errno.EPIPE, "Closed from the start")
        return io.TextIOWrapper(io.BufferedWriter(outlet), "utf-8", "backslashreplace")
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    outlet = _Outlet(getattr(stream.buffer, "raw", stream.buffer))
    promptly = stream.line_buffering or stream.write_through
    return io.TextIOWrapper(io.BufferedWriter(outlet), stream.encoding, "backslashreplace", line_buffering=promptly)
