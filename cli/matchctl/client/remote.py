"""The service over gRPC."""

import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any

import grpc

from match_api.v1.service_pb2_grpc import MatchServiceStub
from match_api.v1.tournament_pb2_grpc import TournamentServiceStub
from match_domain.engine.errors import MatchError, Reason
from match_domain.log.limits import MAX_LOG_BYTES
from match_service.auth.tickets import TLS, check_address, is_loopback
from match_service.grpc.statuses import from_metadata
from matchctl.client.network import trusted_certificates, why_unreachable
from matchctl.client.routing import ROUTE_HEADER, route_of
from matchctl.client.transport import Transport, closed_error

_CALL_SECONDS = 600
_OPTIONS = (
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # The first release let an entry grow past gRPC's usual 4 MiB.
    ("grpc.max_receive_message_length", MAX_LOG_BYTES),
    # A dead connection is noticed within the sum of a ping's interval and its timeout, of which gRPC has two.
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
    # Or a new client would inherit another's back-off from the same address.
    ("grpc.use_local_subchannel_pool", 1),
)
_OUTAGES = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED, grpc.StatusCode.DEADLINE_EXCEEDED)
# A connection that breaks in the middle of a call can come up as either of these.
_BROKEN_OFF = (grpc.StatusCode.UNKNOWN, grpc.StatusCode.INTERNAL)
_LOST = re.compile("stream removed|RST_STREAM|socket closed|connection reset", re.IGNORECASE)


class Remote(Transport):
    def __init__(self, address: str) -> None:
        self.address = check_address(address.strip())
        options = (*_OPTIONS, ("grpc.enable_http_proxy", int(not is_loopback(self.address))))
        if self.address.startswith(TLS):
            trust = grpc.ssl_channel_credentials(trusted_certificates())
            self._channel = grpc.secure_channel(self.address.removeprefix(TLS), trust, options)
        else:
            self._channel = grpc.insecure_channel(self.address, options)
        # A method's name is unique across the services.
        self._methods = vars(MatchServiceStub(self._channel)) | vars(TournamentServiceStub(self._channel))

    def call(self, method: str, request: Any, credential: str) -> Any:
        with self._translating():
            response = self._methods[method](request, metadata=_metadata(request, credential), timeout=_CALL_SECONDS)
        self.reached = True
        return response

    def stream(self, method: str, request: Any, credential: str) -> Generator[Any, None, None]:
        with self._translating():
            responses = self._methods[method](request, metadata=_metadata(request, credential))
            try:
                for response in responses:
                    self.reached = True
                    yield response
            finally:
                responses.cancel()

    def close(self) -> None:
        self.closed = True
        self._channel.close()

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except grpc.RpcError as error:
            raise closed_error() if self.closed else self._translate(error) from None
        except ValueError:
            # What gRPC raises for any use of a closed channel.
            if self.closed:
                raise closed_error() from None
            raise

    def _translate(self, error: Any) -> MatchError:
        refusal = from_metadata(error.trailing_metadata() or ())
        if refusal is not None:
            # Even as its first answer, this shows that the server is there, and worth waiting for.
            self.reached |= refusal.code == Reason.REASON_TOO_FAST
            return refusal
        if error.code() in _OUTAGES or (error.code() in _BROKEN_OFF and _LOST.search(error.details() or "")):
            why = why_unreachable(self.address, error.details() or "", reached_before=self.reached)
            return MatchError(Reason.REASON_UNAVAILABLE, why)
        too_big = error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
        return MatchError(
            Reason.REASON_OVER_LIMIT if too_big else Reason.REASON_UNSPECIFIED,
            f"The server at {self.address} answered {error.code().name}: {error.details()}",
        )


def _metadata(request: object, credential: str) -> tuple[tuple[str, str], ...]:
    credential = credential.strip()
    if not (credential.isascii() and credential.isprintable()):
        raise MatchError(Reason.REASON_BAD_CREDENTIAL, "The token has characters that no token has. Copy it again.")
    headers = {"authorization": credential and f"Bearer {credential}", ROUTE_HEADER: route_of(request, credential)}
    return tuple((name, value) for name, value in headers.items() if value)
