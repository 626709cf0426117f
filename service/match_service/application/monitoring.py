"""Logs and metrics for operators. Neither holds a request's content, so neither can hold a secret."""

import json
import logging
import socket
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import product
from socketserver import ThreadingMixIn
from threading import Thread
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, make_wsgi_app

from match_domain.engine.errors import MatchError, Reason
from match_service.application.application import Application
from match_service.auth.tickets import check_address

_COMMIT_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)
_OUTCOMES = ("OK", "CANCELLED", "INTERNAL", *(name.removeprefix("REASON_") for name, code in Reason.items() if code))


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[0]:
            # The exception's own text could name a hidden card.
            frames = traceback.extract_tb(record.exc_info[2])
            line["exception"] = record.exc_info[0].__name__
            line["stack"] = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]
        return json.dumps(line)


class Metrics:
    def __init__(self, application: Application) -> None:
        self.registry = registry = CollectorRegistry()
        self.healthy = True
        ProcessCollector(registry=registry)
        self.calls = Counter("matchctl_calls", "Calls that have ended.", ["method", "reason"], registry=registry)
        # An alert on a rise would miss the first failure of a count that had not been there at zero.
        for method, reason in product(application.methods, _OUTCOMES):
            self.calls.labels(method, reason)
        entries = Counter("matchctl_entries", "Entries committed.", registry=registry)
        commits = Histogram(
            "matchctl_commit_seconds", "Time of a group commit.", buckets=_COMMIT_BUCKETS, registry=registry
        )
        tournaments = application.tournaments.runtime.tournaments
        gauges: list[tuple[str, str, Callable[[], float]]] = [
            ("matchctl_matches_in_memory", "Matches held in memory.", lambda: len(application.matches)),
            ("matchctl_tournaments_in_memory", "Tournaments held in memory.", lambda: len(tournaments)),
            ("matchctl_open_streams", "Streams that are open.", lambda: application.limiter.streams),
            ("matchctl_heavy_calls", "Heavy calls that are running or waiting.", lambda: len(application.heavy_work)),
            ("matchctl_healthy", "1 while the store answers and the server is not stopping.", lambda: self.healthy),
        ]
        for name, meaning, read in gauges:
            Gauge(name, meaning, registry=registry).set_function(read)

        def count_commit(count: int, seconds: float) -> None:
            entries.inc(count)
            commits.observe(seconds)

        application.writer.on_commit = count_commit

    @contextmanager
    def served(self, listen: str) -> Iterator[str]:
        """/metrics for Prometheus, and /health for probes that cannot speak gRPC over TLS."""
        host, _, port = check_address(listen).rpartition(":")
        metrics = make_wsgi_app(self.registry)

        def answer(environ: dict[str, Any], start: Any) -> Iterable[bytes]:
            if environ["PATH_INFO"] != "/health":
                page: Iterable[bytes] = metrics(environ, start)
                return page
            start("200 OK" if self.healthy else "503 Service Unavailable", [("Content-Type", "text/plain")])
            return [b"serving\n" if self.healthy else b"not serving\n"]

        class Server(ThreadingMixIn, WSGIServer):
            daemon_threads = True
            address_family = socket.AF_INET6 if ":" in host else socket.AF_INET

        try:
            server = Server((host.strip("[]"), int(port)), _QuietHandler)
        except OSError as error:
            raise MatchError(
                Reason.REASON_UNAVAILABLE, f"Cannot serve metrics on {listen}: {error.strerror}."
            ) from None
        server.set_app(answer)
        Thread(target=server.serve_forever, name="matchctl-metrics", daemon=True).start()
        with server:
            try:
                yield f"{host}:{server.server_port}"
            finally:
                server.shutdown()


class _QuietHandler(WSGIRequestHandler):
    timeout = 10

    def log_message(self, format: str, *args: Any) -> None:
        """A line for each scrape would drown the log."""
