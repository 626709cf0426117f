"""Puts what can go wrong into a sentence."""

from collections.abc import Sequence
from pathlib import Path

from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.log.chain import BrokenChainError

# Anything else is a bug.
EXPECTED = (MatchError, BrokenChainError, OSError, UnicodeError)
# In work on many logs, these would fail every other in the same way.
FAILS_EVERY_LOG = (Reason.REASON_UNAVAILABLE, Reason.REASON_BAD_CREDENTIAL)


def sentence(error: Exception) -> str:
    match error:
        case BrokenChainError():
            return f"The server's log cannot be trusted. {error}"
        case OSError() if error.filename:
            return f"{error.filename} cannot be used: {str(error.strerror).lower()}."
        case UnicodeError():
            return "An argument is not valid text. Check the terminal's encoding."
    return str(error)


def sentence_about(path: Path, error: Exception) -> str:
    """What went wrong with one file among several, which it names once."""
    told = sentence(error)
    return told if str(path) in told else f"{path}: {told}"


def several_ids(prefix: str, files: Sequence[Path]) -> MatchError:
    """For a prefix that fits several files, each of which is named for its match."""
    ids = ", ".join(path.stem for path in files[:5])
    return bad_request(f"Several ids start with {prefix}: {ids}. Give more digits.")
