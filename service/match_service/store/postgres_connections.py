"""How PostgreSQL is reached: the URL, the settings of each connection, and cutting those that hang."""

import os
import socket
from contextlib import suppress
from threading import Lock
from typing import Any
from weakref import WeakSet

import psycopg
from eventsourcing.postgres import ConnectionPool
from psycopg.conninfo import conninfo_to_dict, timeout_from_conninfo
from psycopg.rows import dict_row

from match_domain.engine.errors import bad_request

# Unless the operator says otherwise, a database that has gone silent is given up within seconds.
_DEFAULTS = {"tcp_user_timeout": 10_000, "keepalives_idle": 10, "fallback_application_name": "matchctl"}
_CONNECT_SECONDS = 5
_POOL_WAIT_SECONDS = 2
_POOL_SIZE = 10
# Not sent as `options`, which PgBouncer refuses. The operator's own options win. Rebuilding the index replays every
# match inside one transaction, hence the long idle time. An append's snapshot is older than its turn to write, which a
# stricter isolation would take for a conflict.
_SESSION = (
    "SELECT set_config(name, wanted, false) FROM pg_settings"
    " JOIN (VALUES ('lock_timeout', '5s'), ('idle_in_transaction_session_timeout', '30s'),"
    " ('default_transaction_isolation', 'read committed')) AS ours (name, wanted)"
    " USING (name) WHERE source <> 'client'"
)


class Connections:
    def __init__(self, url: str) -> None:
        try:
            given: dict[str, Any] = conninfo_to_dict(url)
            is_timed = "connect_timeout" in given or "PGCONNECT_TIMEOUT" in os.environ
            seconds = timeout_from_conninfo(given) if is_timed else _CONNECT_SECONDS
        except psycopg.Error:
            # The driver's own words could repeat the password.
            raise bad_request(
                "The store's URL cannot be read. Write postgresql://USER:PASSWORD@HOST:PORT/DATABASE?sslmode=require,"
                " with any of @ : / % ? in the password escaped, as in %40, and any connect_timeout in seconds."
            ) from None
        self._parameters: dict[str, Any] = _DEFAULTS | given | {"connect_timeout": seconds, "client_encoding": "UTF8"}
        # Each host has that long.
        self._connect_seconds = seconds * (1 + str(given.get("host", "")).count(","))
        self._pool_wait_seconds = self._connect_seconds if is_timed else _POOL_WAIT_SECONDS
        self._pooled: WeakSet[psycopg.Connection[Any]] = WeakSet()
        self._lock = Lock()

    @property
    def location(self) -> str:
        """Where the database is, without user or password."""
        parameters = self._parameters
        host = str(parameters.get("host", "")).rpartition("@")[2]
        port = f":{parameters['port']}" if str(parameters.get("port", "")).isdecimal() else ""
        return f"postgresql://{host}{port}/{str(parameters.get('dbname', '')).rpartition('@')[2]}"

    def connect(self) -> psycopg.Connection[Any]:
        """A connection outside the pool."""
        return psycopg.connect(**self._parameters, autocommit=True)

    def codec(self, connection: psycopg.Connection[Any]) -> str:
        """Python's name for the encoding of the database's text. SQL_ASCII keeps any bytes, so UTF-8 will do."""
        encoding = connection.info.parameter_status("server_encoding")
        if encoding not in ("UTF8", "SQL_ASCII"):
            connection.execute("SELECT set_config('client_encoding', %s, false)", (encoding,))
        return connection.info.encoding

    def open_pool(self) -> ConnectionPool[Any]:
        pool: ConnectionPool[Any] = ConnectionPool(
            kwargs=self._parameters | {"row_factory": dict_row, "autocommit": True},
            configure=self._configure,
            min_size=1,
            max_size=_POOL_SIZE,
            timeout=self._pool_wait_seconds,
            # Or the pool would back off for minutes, and be slow to notice that the database is back.
            reconnect_timeout=1,
            open=False,
        )
        pool.open(wait=True, timeout=self._connect_seconds)
        return pool

    def cut(self) -> None:
        """Make every query that waits for the database fail. Cancelling one would itself wait for the database."""
        with self._lock:
            connections = list(self._pooled)
        for connection in connections:
            with suppress(psycopg.Error, OSError), socket.socket(fileno=socket.dup(connection.fileno())) as link:
                link.shutdown(socket.SHUT_RDWR)

    def _configure(self, connection: psycopg.Connection[Any]) -> None:
        with self._lock:
            self._pooled.add(connection)
        connection.execute(_SESSION)
