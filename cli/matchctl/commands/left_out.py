"""What an export says of the logs that are not released."""

from collections.abc import Sequence

from match_domain.engine.errors import MatchError, bad_request
from matchctl.terminal.output import Output

_WHEN_RELEASED = "A log opens when its match has ended and `matchctl rule release` has lifted any hold."


def none_released() -> MatchError:
    return bad_request(f"None of these logs is released yet. {_WHEN_RELEASED}")


def note_left_out(out: Output, kept: Sequence[str]) -> None:
    if kept:
        ids = ", ".join(kept[:20]) + ", ..." * (len(kept) > 20)
        out.note(f"Left out, as not yet released: {ids}. {_WHEN_RELEASED}")
