"""How a failed call is told to a remote caller, on any transport: a standard code, a sentence and details."""

from typing import NamedTuple

from google.protobuf.message import Message
from google.rpc import code_pb2, error_details_pb2

from match_domain.engine.errors import MatchError, Reason
from match_service.application.remote_calls import ServerFailedError, UnreadStreamError
from match_service.store import for_callers

DOMAIN = "matchctl"
# gRPC clients drop a status whose metadata passes 8 kB, and the sentence travels in it twice, once escaped.
_MAX_SENTENCE_BYTES = 1600

STATUS_CODES = {
    Reason.REASON_BAD_REQUEST: code_pb2.INVALID_ARGUMENT,
    Reason.REASON_MALFORMED_ACTION: code_pb2.INVALID_ARGUMENT,
    Reason.REASON_ILLEGAL_ACTION: code_pb2.FAILED_PRECONDITION,
    Reason.REASON_STALE_DECISION: code_pb2.ABORTED,
    Reason.REASON_OUT_OF_TURN: code_pb2.PERMISSION_DENIED,
    Reason.REASON_MATCH_WAITING: code_pb2.FAILED_PRECONDITION,
    Reason.REASON_MATCH_OVER: code_pb2.FAILED_PRECONDITION,
    Reason.REASON_ALREADY_JOINED: code_pb2.ALREADY_EXISTS,
    Reason.REASON_COMMAND_ID_REUSED: code_pb2.ALREADY_EXISTS,
    Reason.REASON_NOT_FOUND: code_pb2.NOT_FOUND,
    Reason.REASON_NO_SUCH_ENTRY: code_pb2.OUT_OF_RANGE,
    Reason.REASON_BAD_CREDENTIAL: code_pb2.UNAUTHENTICATED,
    Reason.REASON_NOT_ALLOWED: code_pb2.PERMISSION_DENIED,
    Reason.REASON_NOT_RELEASED: code_pb2.FAILED_PRECONDITION,
    Reason.REASON_FAULTY_LOG: code_pb2.INVALID_ARGUMENT,
    Reason.REASON_INCOMPLETE_LOG: code_pb2.INVALID_ARGUMENT,
    Reason.REASON_DIFFERENT_LOG: code_pb2.ALREADY_EXISTS,
    Reason.REASON_NEWER_FORMAT: code_pb2.UNIMPLEMENTED,
    Reason.REASON_OVER_LIMIT: code_pb2.RESOURCE_EXHAUSTED,
    Reason.REASON_UNAVAILABLE: code_pb2.UNAVAILABLE,
    Reason.REASON_DAMAGED: code_pb2.DATA_LOSS,
    Reason.REASON_TOO_FAST: code_pb2.RESOURCE_EXHAUSTED,
    Reason.REASON_TOO_SLOW: code_pb2.RESOURCE_EXHAUSTED,
    Reason.REASON_TOO_LATE: code_pb2.ABORTED,
    Reason.REASON_MATCH_PAUSED: code_pb2.FAILED_PRECONDITION,
    Reason.REASON_BAD_SIGNATURE: code_pb2.UNAUTHENTICATED,
    Reason.REASON_RULING_IMPOSSIBLE: code_pb2.FAILED_PRECONDITION,
}


class Status(NamedTuple):
    # A google.rpc.Code.
    code: int
    sentence: str
    # An ErrorInfo, and for a refused action its SignedRefusal.
    details: list[Message]


def status_of(error: MatchError | ServerFailedError) -> Status:
    if isinstance(error, ServerFailedError):
        return Status(code_pb2.INTERNAL, str(error), [])
    sentence = for_callers(error).encode(errors="replace")[:_MAX_SENTENCE_BYTES].decode(errors="ignore")
    info = error_details_pb2.ErrorInfo(reason=error.reason, domain=DOMAIN)
    if isinstance(error, UnreadStreamError):
        info.metadata["after"] = str(error.after)
    if error.rule:
        info.metadata["rule"] = error.rule
    return Status(STATUS_CODES[error.code], sentence, [info] if error.signed is None else [info, error.signed])
