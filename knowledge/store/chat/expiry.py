"""Removes the chat's old rows, a bounded number at a time."""

from collections.abc import Mapping
from datetime import datetime

from knowledge.store.database import Database

ROWS_A_STEP = 1000
_TIME_COLUMNS = {
    "questions": "asked_at",
    "replies": "made_at",
    "votes": "voted_at",
    "pending_solutions": "marked_at",
    "direct_channels": "made_at",
    "claims": "claimed_at",
    "unsent_replies": "made_at",
    "open_commands": "made_at",
    "awaited_logs": "made_at",
    "suggestions": "made_at",
    "unprompted": "spoken_at",
}


def expire_step(database: Database, before: datetime, other_limits: Mapping[str, datetime]) -> dict[str, int]:
    """Each table loses its oldest rows. Returns how many went, by table."""
    gone = {}
    with database.transaction() as connection:
        for table, column in _TIME_COLUMNS.items():
            key = "digest" if table == "claims" else "rowid"
            kept = "AND role != 'moderator'" if table == "votes" else ""
            oldest = f"SELECT {key} FROM {table} WHERE {column} < ? {kept} ORDER BY {column} LIMIT {ROWS_A_STEP}"
            limit = other_limits.get(table, before).isoformat()
            gone[table] = connection.execute(f"DELETE FROM {table} WHERE {key} IN ({oldest})", (limit,)).rowcount
    return {table: count for table, count in gone.items() if count}
