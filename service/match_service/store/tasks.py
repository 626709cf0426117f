"""What tournaments have yet to act on, and when their rounds' clocks are next due.

A task is saved in one transaction with the entry that leaves it, and removed once its work is stored. So after a crash
any process knows where to look.
"""

from collections.abc import Iterable
from typing import NamedTuple

from match_service.store.index import Execute, Index

TABLES = ("tournament_tasks", "tournament_clocks")
# In place of an entry's number: look at all of a tournament's tables.
EVERY_TABLE = 0

_CREATE = (
    "CREATE TABLE IF NOT EXISTS tournament_tasks (tournament TEXT, entry BIGINT, match_id TEXT, pairing BIGINT,"
    " table_number BIGINT, PRIMARY KEY (tournament, entry, match_id))",
    "CREATE TABLE IF NOT EXISTS tournament_clocks (tournament TEXT PRIMARY KEY, entry BIGINT, due BIGINT)",
)


class Task(NamedTuple):
    """An entry whose consequences may not all be stored: the tournament's own, or one of a match at a table."""

    tournament_id: str
    entry: int
    match_id: str = ""
    pairing: int = 0
    table: int = 0


class Waiting(NamedTuple):
    """The tournaments that have tasks, and when each running clock is due."""

    with_tasks: list[str]
    clocks: dict[str, int]


def add_tasks(execute: Execute, tasks: Iterable[Task]) -> None:
    for task in tasks:
        # Every tournament starts with one, so a store has the tables from its first tournament on.
        if task.entry == EVERY_TABLE:
            for statement in _CREATE:
                execute(statement, ())
        execute("INSERT INTO tournament_tasks VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", task)


def tasks_of(index: Index, tournament_id: str) -> list[Task]:
    return [Task(*row) for row in index.query("SELECT * FROM tournament_tasks WHERE tournament = ?", tournament_id)]


def finish_tasks(execute: Execute, tasks: Iterable[Task]) -> None:
    for task in tasks:
        execute("DELETE FROM tournament_tasks WHERE tournament = ? AND entry = ? AND match_id = ?", task[:3])


def set_clock(execute: Execute, tournament_id: str, entry: int, due: int | None) -> None:
    """Note when a round's clock is due as of an entry, unless that is known as of a later one."""
    execute(
        "INSERT INTO tournament_clocks VALUES (?, ?, ?) ON CONFLICT (tournament)"
        " DO UPDATE SET entry = excluded.entry, due = excluded.due WHERE tournament_clocks.entry < excluded.entry",
        (tournament_id, entry, due),
    )


def waiting(index: Index) -> Waiting:
    if not index.has_tables(*TABLES):
        return Waiting([], {})
    rows = index.query(
        "SELECT tournament, due FROM tournament_clocks WHERE due IS NOT NULL"
        " UNION SELECT tournament, NULL FROM tournament_tasks"
    )
    return Waiting([one for one, due in rows if due is None], {one: due for one, due in rows if due is not None})
