"""Reaching past the product into a store of either kind."""

import sqlite3
from contextlib import closing, contextmanager

from match_service.store import is_url
from tests.support.postgres import execute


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
