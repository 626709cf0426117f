"""One statement that saves events and their matches' rows, and tells the other processes.

A commit is then one round trip, and the lock that all writers share is never held while a server thinks.
"""

from collections.abc import Sequence
from typing import Any

TABLE = "matchctl_events"
# A plan that is made for a smaller table reads all of it, and would still do so once it has grown.
PLAN_KEPT_FROM = 1000


def _offered(*types: str) -> str:
    """Rows, from an array for each column. A planner that could see their length would plan each commit afresh."""
    return f"unnest({', '.join(f'(SELECT %b::{one}[])' for one in types)}) AS offered"


# One writer at a time, so that positions are in the order of the commits. A lock on the table would also wait for a
# vacuum. The first release takes that lock, which any insert waits for, so the two can run side by side.
# An acknowledged move must be on disk, whatever the database's default.
_TURN = f"""
    turn AS MATERIALIZED (
        SELECT pg_advisory_xact_lock('{TABLE}'::regclass::bigint), pg_notify('{TABLE}', %s),
            CASE WHEN current_setting('synchronous_commit') = 'off'
                THEN set_config('synchronous_commit', 'on', true) END
    )
"""
# A row that does not follow what is stored gets no stream, which the table refuses. So no reply is waited for before
# the commit. It gets no state either, as PostgreSQL would quote that in its log.
_EVENTS = f"""
    events AS (
        INSERT INTO {TABLE} (originator_id, originator_version, topic, state)
        SELECT CASE WHEN fits THEN stream END, version, kind, CASE WHEN fits THEN content END
        FROM (
            SELECT offered.*, follows IS NULL OR follows = (
                SELECT state FROM {TABLE} WHERE originator_id = stream AND originator_version = version - 1
            ) AS fits
            FROM turn, {_offered("text", "bigint", "text", "bytea", "bytea")} (stream, version, kind, content, follows)
            OFFSET 0
        ) AS checked
        RETURNING notification_id
    )
"""
_SUMMARIES = f"""
    summaries AS (
        INSERT INTO match_index (id, game, due, summary)
        SELECT offered.* FROM turn, {_offered("text", "text", "bigint", "bytea")}
        ON CONFLICT (id) DO UPDATE SET due = excluded.due, summary = excluded.summary
    )
"""
_LABELS = f"""
    labels AS (
        INSERT INTO match_labels SELECT offered.* FROM turn, {_offered("text", "text", "text")}
        ON CONFLICT DO NOTHING
    )
"""

Rows = Sequence[Sequence[object]]


def append_statement(notice: str, events: Rows, summaries: Rows, labels: Rows) -> tuple[str, list[Any]]:
    """The statement, which gives the last position, and its values. No match may have two rows among the summaries."""
    parts, values = [_TURN], list[Any]([notice])
    for part, rows in ((_EVENTS, events), (_SUMMARIES, summaries), (_LABELS, labels)):
        if rows or part is _EVENTS:
            parts.append(part)
            values += ([row[column] for row in rows] for column in range(part.count("%b")))
    return f"WITH {','.join(parts)} SELECT coalesce(max(notification_id), 0) AS saved_up_to FROM events", values
