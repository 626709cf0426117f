"""A MatchError as a gRPC status with google.rpc.ErrorInfo, and back."""

from collections.abc import Iterable

from google.protobuf.any_pb2 import Any as AnyMessage
from google.rpc import error_details_pb2, status_pb2
from grpc import StatusCode

from match_api.v1.receipts_pb2 import SignedRefusal
from match_domain.engine.errors import MatchError, Reason
from match_service.store import for_callers

DOMAIN = "matchctl"
_DETAILS = "grpc-status-details-bin"
# Clients drop a status whose metadata passes 8 kB, and the sentence travels in it twice, once escaped.
_MAX_SENTENCE_BYTES = 1600

STATUS_CODES = {
    Reason.REASON_BAD_REQUEST: StatusCode.INVALID_ARGUMENT,
    Reason.REASON_MALFORMED_ACTION: StatusCode.INVALID_ARGUMENT,
    Reason.REASON_ILLEGAL_ACTION: StatusCode.FAILED_PRECONDITION,
    Reason.REASON_STALE_DECISION: StatusCode.ABORTED,
    Reason.REASON_OUT_OF_TURN: StatusCode.PERMISSION_DENIED,
    Reason.REASON_MATCH_WAITING: StatusCode.FAILED_PRECONDITION,
    Reason.REASON_MATCH_OVER: StatusCode.FAILED_PRECONDITION,
    Reason.REASON_ALREADY_JOINED: StatusCode.ALREADY_EXISTS,
    Reason.REASON_COMMAND_ID_REUSED: StatusCode.ALREADY_EXISTS,
    Reason.REASON_NOT_FOUND: StatusCode.NOT_FOUND,
    Reason.REASON_NO_SUCH_ENTRY: StatusCode.OUT_OF_RANGE,
    Reason.REASON_BAD_CREDENTIAL: StatusCode.UNAUTHENTICATED,
    Reason.REASON_NOT_ALLOWED: StatusCode.PERMISSION_DENIED,
    Reason.REASON_NOT_RELEASED: StatusCode.FAILED_PRECONDITION,
    Reason.REASON_FAULTY_LOG: StatusCode.INVALID_ARGUMENT,
    Reason.REASON_INCOMPLETE_LOG: StatusCode.INVALID_ARGUMENT,
    Reason.REASON_DIFFERENT_LOG: StatusCode.ALREADY_EXISTS,
    Reason.REASON_NEWER_FORMAT: StatusCode.UNIMPLEMENTED,
    Reason.REASON_OVER_LIMIT: StatusCode.RESOURCE_EXHAUSTED,
    Reason.REASON_UNAVAILABLE: StatusCode.UNAVAILABLE,
    Reason.REASON_DAMAGED: StatusCode.DATA_LOSS,
    Reason.REASON_TOO_FAST: StatusCode.RESOURCE_EXHAUSTED,
    Reason.REASON_TOO_SLOW: StatusCode.RESOURCE_EXHAUSTED,
    Reason.REASON_TOO_LATE: StatusCode.ABORTED,
    Reason.REASON_MATCH_PAUSED: StatusCode.FAILED_PRECONDITION,
    Reason.REASON_BAD_SIGNATURE: StatusCode.UNAUTHENTICATED,
    Reason.REASON_RULING_IMPOSSIBLE: StatusCode.FAILED_PRECONDITION,
}


def to_status(error: MatchError, **metadata: str) -> tuple[StatusCode, str, tuple[tuple[str, bytes], ...]]:
    """The code, sentence and trailing metadata to abort a call with."""
    code = STATUS_CODES[error.code]
    sentence = for_callers(error).encode(errors="replace")[:_MAX_SENTENCE_BYTES].decode(errors="ignore")
    info = AnyMessage()
    metadata |= {"rule": error.rule} if error.rule else {}
    info.Pack(error_details_pb2.ErrorInfo(reason=error.reason, domain=DOMAIN, metadata=metadata))
    status = status_pb2.Status(code=code.value[0], message=sentence, details=[info])
    if error.signed is not None:
        status.details.add().Pack(error.signed)
    return code, sentence, ((_DETAILS, status.SerializeToString()),)


def from_metadata(trailing: Iterable[tuple[str, str | bytes]]) -> MatchError | None:
    """The error that a status carries. None for a status that the service did not write, such as a lost connection."""
    for key, value in trailing:
        if key == _DETAILS:
            status = status_pb2.Status.FromString(value)
            info = error_details_pb2.ErrorInfo()
            if any(detail.Unpack(info) for detail in status.details) and info.domain == DOMAIN:
                code = dict(Reason.items()).get(f"REASON_{info.reason}", Reason.REASON_UNSPECIFIED)
                error, signed = MatchError(code, status.message, info.metadata.get("rule", "")), SignedRefusal()
                error.signed = signed if any(detail.Unpack(signed) for detail in status.details) else None
                return error
    return None
