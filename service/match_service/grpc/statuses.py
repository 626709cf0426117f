"""A failed call as a gRPC status with google.rpc.ErrorInfo, and back."""

from collections.abc import Iterable

from google.rpc import code_pb2, error_details_pb2, status_pb2
from grpc import StatusCode

from match_api.v1.receipts_pb2 import SignedRefusal
from match_domain.engine.errors import MatchError, Reason
from match_service.application.remote_calls import ServerFailedError
from match_service.application.statuses import DOMAIN, status_of

_DETAILS = "grpc-status-details-bin"


def to_status(error: MatchError | ServerFailedError) -> tuple[StatusCode, str, tuple[tuple[str, bytes], ...]]:
    """The code, sentence and trailing metadata to abort a call with."""
    code, sentence, details = status_of(error)
    status = status_pb2.Status(code=code, message=sentence)
    for detail in details:
        status.details.add().Pack(detail)
    return StatusCode[code_pb2.Code.Name(code)], sentence, ((_DETAILS, status.SerializeToString()),) if details else ()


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
