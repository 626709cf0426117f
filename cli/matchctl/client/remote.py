"""The service over gRPC."""

from collections.abc import Generator
from typing import Any

import grpc

from match_api.v1.service_pb2_grpc import MatchServiceStub
from match_domain.match.errors import MatchError, Reason
from match_service.statuses import from_metadata
from match_service.tickets import check_address
from matchctl.client.transport import Transport

_CALL_SECONDS = 600
_OPTIONS = (
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    ("grpc.keepalive_time_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
    # Or a new client would inherit another's back-off from the same address.
    ("grpc.use_local_subchannel_pool", 1),
)
_LOOPBACK = ("127.", "localhost:", "[::1]")
_OUTAGES = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED, grpc.StatusCode.DEADLINE_EXCEEDED)


class Remote(Transport):
    def __init__(self, address: str) -> None:
        self.address = check_address(address.strip())
        proxy = ("grpc.enable_http_proxy", int(not self.address.startswith(_LOOPBACK)))
        self._channel = grpc.insecure_channel(self.address, (*_OPTIONS, proxy))
        self._stub = MatchServiceStub(self._channel)

    def call(self, method: str, request: Any, credential: str) -> Any:
        try:
            response = getattr(self._stub, method)(request, metadata=_metadata(credential), timeout=_CALL_SECONDS)
        except grpc.RpcError as error:
            raise self._translate(error) from None
        self.reached = True
        return response

    def stream(self, method: str, request: Any, credential: str) -> Generator[Any, None, None]:
        responses = getattr(self._stub, method)(request, metadata=_metadata(credential))
        try:
            for response in responses:
                self.reached = True
                yield response
        except grpc.RpcError as error:
            raise self._translate(error) from None
        finally:
            responses.cancel()

    def close(self) -> None:
        self._channel.close()

    def _translate(self, error: Any) -> MatchError:
        refusal = from_metadata(error.trailing_metadata() or ())
        if refusal is not None:
            return refusal
        if error.code() in _OUTAGES:
            return MatchError(
                Reason.REASON_UNAVAILABLE,
                f"No server answers at {self.address}. Check the address, or start one with `matchctl serve`.",
            )
        too_big = error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
        return MatchError(
            Reason.REASON_OVER_LIMIT if too_big else Reason.REASON_UNSPECIFIED,
            f"The server at {self.address} answered {error.code().name}: {error.details()}",
        )


def _metadata(credential: str) -> tuple[tuple[str, str], ...]:
    credential = credential.strip()
    if not (credential.isascii() and credential.isprintable()):
        raise MatchError(Reason.REASON_BAD_CREDENTIAL, "The token has characters that no token has. Copy it again.")
    return (("authorization", f"Bearer {credential}"),) if credential else ()
