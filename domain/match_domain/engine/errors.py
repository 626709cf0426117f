"""The one error that every layer raises, from a rule to the client."""

from collections.abc import Iterable
from difflib import get_close_matches
from unicodedata import combining, normalize

from match_api.v1 import service_pb2
from match_api.v1.receipts_pb2 import SignedRefusal

Reason = service_pb2.Reason


class MatchError(Exception):
    """A refused request. `reason` is a stable code such as "ILLEGAL_ACTION"; `rule` is a rule's id, or ""."""

    def __init__(self, code: Reason.ValueType, message: str, rule: str = "") -> None:
        super().__init__(code, message, rule)
        self.code = code
        self.message = message
        self.rule = rule
        # For a refused action, the server's signed word for it.
        self.signed: SignedRefusal | None = None

    @property
    def reason(self) -> str:
        return Reason.Name(self.code).removeprefix("REASON_")

    def __str__(self) -> str:
        return f"{self.message} (rule {self.rule})" if self.rule else self.message


def bad_request(message: str, rule: str = "") -> MatchError:
    return MatchError(Reason.REASON_BAD_REQUEST, message, rule)


def illegal(rule: str, message: str) -> MatchError:
    return MatchError(Reason.REASON_ILLEGAL_ACTION, message, rule)


def quoted(text: str) -> str:
    """A user's text, short and safe enough to repeat in an error."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence with a leading space that names the closest known word, or "" if none is close."""
    by_folded = {_plain(name): name for name in known}
    close = get_close_matches(_plain(word[:100]), by_folded, n=1)
    return f" Did you mean {by_folded[close[0]]!r}?" if close else ""


def _plain(text: str) -> str:
    return "".join(letter for letter in normalize("NFKD", text.casefold()) if not combining(letter))
