"""The gRPC server: the application's calls, health and reflection."""

import asyncio
import re
import ssl
from base64 import b64decode
from codecs import BOM_UTF8
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from match_api.v1 import service_pb2
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_service.application.application import Application
from match_service.application.health import follow_the_store
from match_service.application.monitoring import Metrics
from match_service.application.remote_calls import RemoteCalls
from match_service.auth.limits import MAX_MESSAGE_BYTES
from match_service.auth.tickets import TLS, check_address
from match_service.grpc.handlers import CALLER_GONE, Method

SERVICE = service_pb2.DESCRIPTOR.services_by_name["MatchService"]
# Calls under way get this long to finish. Streams are cut after it, and their clients resume elsewhere.
_GRACE_SECONDS = 1
_OPTIONS = (
    # Or a second server would bind the same port without a word, and take half the connections.
    ("grpc.so_reuseport", 0),
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    # Clients ping through a long think, to notice a dead connection.
    ("grpc.http2.min_ping_interval_without_data_ms", 5000),
    # A dead client's streams are freed within the sum of a ping's interval and its timeout, of which gRPC has two.
    ("grpc.keepalive_time_ms", 20_000),
    ("grpc.keepalive_timeout_ms", 20_000),
    ("grpc.http2.ping_timeout_ms", 20_000),
    # Requests are small, so tuning their window with a ping for each would only cost time.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.enable_channelz", 0),
    # After a restart every client comes back at once, and gRPC would cancel all but the first thousand.
    ("grpc.server.max_pending_requests", 50_000),
    ("grpc.server.max_pending_requests_hard_limit", 50_000),
)
# How a certificate names an RSA, a P-256 and a P-384 key. With any other, gRPC cannot listen or fails each handshake.
_USABLE_KEYS = tuple(map(bytes.fromhex, ("06092a864886f70d010101", "06082a8648ce3d030107", "06052b81040022")))


def tls_credentials(certificate: Path, key: Path) -> grpc.ServerCredentials:
    secret, chain = (file.read_bytes().removeprefix(BOM_UTF8) for file in (key, certificate))
    try:
        # gRPC would only say that it cannot listen.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except ssl.SSLError:
        raise bad_request(f"{certificate} and {key} are not a PEM certificate and its unencrypted key.") from None
    first = re.search(rb"CERTIFICATE-----([^-]+)-----END", chain)
    if first and not any(kind in b64decode(first[1]) for kind in _USABLE_KEYS):
        raise bad_request(
            f"gRPC cannot use the kind of key in {certificate}. Make a certificate with an RSA, P-256 or P-384 key."
        )
    return grpc.ssl_server_credentials([(secret, chain)])


@asynccontextmanager
async def serving(
    application: Application, listen: str, tls: grpc.ServerCredentials | None = None, metrics: Metrics | None = None
) -> AsyncIterator[str]:
    """Serve for as long as the block runs. Gives the address, with the real port if 0 was asked for."""
    listen, metrics = check_address(listen).removeprefix(TLS), metrics or Metrics(application)
    application.store.check_writable()
    server = grpc.aio.server(options=_OPTIONS)
    calls = RemoteCalls(application, metrics, CALLER_GONE)
    for service in application.services:
        handlers = {method.name: Method(calls, method).handler() for method in service.methods}
        server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service.full_name, handlers)])
    names = [service.full_name for service in application.services]
    status = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(status, server)
    reflection.enable_server_reflection([*names, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
    try:
        port = server.add_secure_port(listen, tls) if tls else server.add_insecure_port(listen)
    except RuntimeError:
        raise MatchError(
            Reason.REASON_UNAVAILABLE,
            f"Cannot listen on {listen}: the port is taken, or the address is not this machine's."
            " Choose another with --listen.",
        ) from None
    address = application.organising.address = f"{TLS if tls else ''}{listen.rpartition(':')[0]}:{port}"
    set_health = partial(_set_health, status, names)
    await set_health(True)
    async with application.timekeeper.running():
        await server.start()
        probing = asyncio.create_task(follow_the_store(application.store, metrics, set_health))
        try:
            yield address
        finally:
            probing.cancel()
            metrics.healthy = False
            await status.enter_graceful_shutdown()
            await server.stop(_GRACE_SECONDS)


async def _set_health(status: Any, services: list[str], healthy: bool) -> None:
    answers = health_pb2.HealthCheckResponse
    for service in ("", *services):
        await status.set(service, answers.SERVING if healthy else answers.NOT_SERVING)
