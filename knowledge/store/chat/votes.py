"""What askers said of the fixes that they were given."""

from datetime import UTC, datetime

from knowledge.errors.resigning import current_signature
from knowledge.store.database import Database


class Votes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def cast(self, signature: str, thread_key: str, voter: str, *, helpful: bool, error: str = "") -> None:
        """One vote per person: a second replaces the first.

        `error` is the masked message, from which the vote is signed again when the wording of signatures changes. It
        is not kept if it reads as another error without the rest of its paste.
        """
        kept = error if error and current_signature(signature, error) == signature else None
        with self._database.transaction() as connection:
            connection.execute(
                """INSERT OR REPLACE INTO votes (signature, error, thread_key, voter, helpful, voted_at)
                   VALUES (?, ?, ?, ?, ?, ?)""",
                (signature, kept, thread_key, voter, helpful, datetime.now(UTC).isoformat()),
            )

    def tally(self, signature: str) -> dict[str, int]:
        """By thread key: the votes for it less the votes against it, for this error."""
        query = "SELECT thread_key, sum(2 * helpful - 1) FROM votes WHERE signature = ? GROUP BY thread_key"
        return dict(self._database.rows(query, (signature,)))

    def forget(self, voter: str) -> int:
        with self._database.transaction() as connection:
            return connection.execute("DELETE FROM votes WHERE voter = ?", (voter,)).rowcount

    def forget_thread(self, thread_key: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM votes WHERE thread_key = ?", (thread_key,))
