"""Chat messages marked as solutions, and which stored thread each learned message is in."""

import hashlib
import secrets
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from knowledge.store.approvals import APPROVED_KEYS
from knowledge.store.database import Database

_TABLES = ("solutions", "pending_solutions", "learned_messages", "synced_threads")


def _digest(stamp: str) -> bytes:
    return hashlib.sha256(stamp.encode(errors="replace")).digest()[:16]


class Solution(NamedTuple):
    thread_key: str
    message_id: str
    marked_by: str
    chat_thread: str | None = None
    approved: bool = False  # by a moderator, and not by its asker alone
    words: str | None = None  # while it waits: the digest of what was proposed


class LearnedThread(NamedTuple):
    key: str
    channel: str
    chat_thread: str | None
    message_id: str  # the marked one, or else any


class Solutions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def marked(self, thread_key: str) -> Solution | None:
        return next(iter(self._marked("thread_key = ?", thread_key)), None)

    def of_message(self, message_id: str) -> Solution | None:
        return next(iter(self._marked("message_id = ?", message_id)), None)

    def _marked(self, condition: str, value: str) -> list[Solution]:
        query = f"SELECT thread_key, message_id, marked_by, approved FROM solutions WHERE {condition}"
        rows = self._database.rows(query, (value,))
        return [Solution(key, message, by, approved=bool(approved)) for key, message, by, approved in rows]

    def approved_threads(self, platform: str) -> list[LearnedThread]:
        """Those with a mark, or that a note was taken from. The newest first."""
        query = f"""SELECT learned.thread_key, channel, chat_thread,
                          coalesce(solutions.message_id, max(learned.message_id))
                   FROM learned_messages AS learned LEFT JOIN solutions USING (thread_key)
                   WHERE platform = ? AND (marked_at NOTNULL OR thread_key IN ({APPROVED_KEYS}))
                   GROUP BY learned.thread_key ORDER BY marked_at DESC"""
        return [LearnedThread(*row) for row in self._database.rows(query, (platform,))]

    def unmark(self, thread_key: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM solutions WHERE thread_key = ?", (thread_key,))

    def mark(self, solution: Solution) -> None:
        with self._database.transaction() as connection:
            row = (*solution[:3], datetime.now(UTC).isoformat(), solution.approved)
            connection.execute("INSERT OR REPLACE INTO solutions VALUES (?, ?, ?, ?, ?)", row)
            connection.execute("DELETE FROM pending_solutions WHERE thread_key = ?", (solution.thread_key,))

    def propose(self, solution: Solution) -> str:
        """Keeps a member's mark for a moderator, in place of any earlier one in its thread. Returns its token."""
        token = secrets.token_hex(8)
        with self._database.transaction() as connection:
            connection.execute(
                """INSERT OR REPLACE INTO pending_solutions
                   (thread_key, message_id, marked_by, chat_thread, words, token, marked_at)
                   VALUES (?, ?, ?, ?, ?, ?, ?)""",
                (*solution[:4], solution.words, token, datetime.now(UTC).isoformat()),
            )
        return token

    def pending(self, token_or_id: str) -> Solution | None:
        """By its token, its message's id or its thread's key."""
        query = """SELECT thread_key, message_id, marked_by, chat_thread, FALSE, words FROM pending_solutions
                   WHERE ? IN (token, message_id, thread_key)"""
        return next((Solution(*row) for row in self._database.rows(query, (token_or_id,))), None)

    def dismiss(self, message_id: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM pending_solutions WHERE message_id = ?", (message_id,))

    def note_messages(
        self, platform: str, channel: str, chat_thread: str | None, thread_key: str, message_ids: Iterable[str]
    ) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM learned_messages WHERE thread_key = ?", (thread_key,))
            rows = ((platform, message_id, channel, chat_thread, thread_key) for message_id in message_ids)
            connection.executemany(
                """INSERT OR IGNORE INTO learned_messages (platform, message_id, channel, chat_thread, thread_key)
                   VALUES (?, ?, ?, ?, ?)""",
                rows,
            )

    def threads_with(self, platform: str, message_id: str) -> list[str]:
        query = "SELECT thread_key FROM learned_messages WHERE platform = ? AND message_id = ?"
        return [key for (key,) in self._database.rows(query, (platform, message_id))]

    def threads_in(self, platform: str, channel_or_thread: str) -> dict[str, str | None]:
        """The chat's own id for each thread learned there, by key."""
        query = """SELECT DISTINCT thread_key, chat_thread FROM learned_messages
                   WHERE platform = ? AND ? IN (channel, chat_thread)"""
        return dict(self._database.rows(query, (platform, channel_or_thread)))

    def channels(self, platform: str) -> dict[str, str]:
        """The channel that each thread was learned in, by key."""
        query = "SELECT DISTINCT thread_key, channel FROM learned_messages WHERE platform = ?"
        return dict(self._database.rows(query, (platform,)))

    def drop(self, thread_key: str) -> None:
        with self._database.transaction() as connection:
            for table in _TABLES:
                connection.execute(f"DELETE FROM {table} WHERE thread_key = ?", (thread_key,))

    def drop_removed(self) -> None:
        with self._database.transaction() as connection:
            for table in _TABLES:
                connection.execute(f"DELETE FROM {table} WHERE thread_key IN (SELECT key FROM threads WHERE removed)")

    def is_synced(self, thread_key: str, stamp: str) -> bool:
        query = "SELECT 1 FROM synced_threads WHERE thread_key = ? AND stamp = ?"
        return bool(self._database.value(query, (thread_key, _digest(stamp))))

    def note_synced(self, thread_key: str, stamp: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("INSERT OR REPLACE INTO synced_threads VALUES (?, ?)", (thread_key, _digest(stamp)))

    def forget(self, person: str) -> int:
        """Their approved marks stay, with no name. Returns how many waiting ones went."""
        with self._database.transaction() as connection:
            connection.execute("UPDATE solutions SET marked_by = '' WHERE marked_by = ?", (person,))
            return connection.execute("DELETE FROM pending_solutions WHERE marked_by = ?", (person,)).rowcount
