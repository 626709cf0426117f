"""Reaching past the product into a store of either kind."""

import sqlite3
from contextlib import closing, contextmanager

import psycopg

from match_service.store import is_url
from match_service.store.tasks import TABLES
from tests.support.postgres import execute

_ANY_TOURNAMENT = "SELECT 1 FROM stored_events WHERE originator_id = 'tournaments'"


def sql(store, statement, *values):
    if is_url(str(store)):
        return execute(store, statement.replace("stored_events", "matchctl_events").replace("?", "%s"), *values)
    with closing(sqlite3.connect(store, timeout=30)) as connection, connection:
        return connection.execute(statement, values).fetchall()


@contextmanager
def refusing_writes(store):
    """As a full disk would: every insert fails, and reading still works."""
    if is_url(store):
        body = "BEGIN RAISE disk_full; END"
        sql(store, f"CREATE OR REPLACE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS '{body}'")
        sql(store, "CREATE TRIGGER no_room BEFORE INSERT ON stored_events EXECUTE FUNCTION no_room()")
    else:
        sql(store, "CREATE TRIGGER no_room BEFORE INSERT ON stored_events BEGIN SELECT json('no room'); END")
    try:
        yield
    finally:
        sql(store, "DROP TRIGGER no_room" + " ON stored_events" * is_url(store))


class Snapshot:
    """A store's rows as they are, to be put back under servers that go on running."""

    def __init__(self, store):
        self._store = store
        self._rows = {
            table: sql(store, f"SELECT * FROM {table} ORDER BY {order}")
            for table, order in (
                ("stored_events", "notification_id" if is_url(store) else "rowid"),
                ("match_index", "position"),
                ("match_labels", "id"),
                *((table, "tournament") for table in TABLES if sql(store, _ANY_TOURNAMENT)),
            )
        }

    def put_back(self):
        on_postgres = is_url(self._store)
        connection = psycopg.connect(self._store) if on_postgres else sqlite3.connect(self._store, timeout=30)
        with closing(connection), connection:
            for table, rows in self._rows.items():
                table = table.replace("stored", "matchctl") if on_postgres else table
                connection.execute(f"DELETE FROM {table}")
                for row in rows:
                    marks = ", ".join(["%s" if on_postgres else "?"] * len(row))
                    connection.execute(f"INSERT INTO {table} VALUES ({marks})", row)
            if on_postgres:
                last = "SELECT max(notification_id) FROM matchctl_events"
                connection.execute(f"SELECT setval('matchctl_events_notification_id_seq', ({last}))")
