"""What people said of the fixes that they were shown."""

from datetime import UTC, datetime
from typing import Literal

from knowledge.errors.resigning import current_signature
from knowledge.fixes.reception import Reception, Vote
from knowledge.store.database import Database

# A bystander never asked. A moderator's vote against a fix takes it out for that error, for good.
Role = Literal["asker", "bystander", "moderator"]


class Votes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def cast(
        self,
        signature: str,
        thread_key: str,
        voter: str,
        *,
        helpful: bool,
        error: str = "",
        fix_id: str = "",
        role: Role = "asker",
    ) -> None:
        """One vote per person and text: a second replaces the first. With no `fix_id` it is on the whole thread.

        `error` is the masked message, from which the vote is signed again when the wording of signatures changes. It
        is not kept if it reads as another error without the rest of its paste.
        """
        kept = error if error and current_signature(signature, error) == signature else None
        with self._database.transaction() as connection:
            connection.execute(
                """DELETE FROM votes WHERE signature = ? AND thread_key = ? AND voter = ? AND fix_id = ''
                   AND role != 'moderator'""",
                (signature, thread_key, voter),
            )
            connection.execute(
                """INSERT INTO votes (signature, error, thread_key, fix_id, voter, role, helpful, voted_at)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
                   SET error = excluded.error, role = excluded.role, helpful = excluded.helpful,
                       voted_at = excluded.voted_at WHERE role != 'moderator' OR excluded.helpful""",
                (signature, kept, thread_key, fix_id, voter, role, helpful, datetime.now(UTC).isoformat()),
            )

    def on(self, signature: str) -> Reception:
        """For one error, or with no signature for questions in plain words, where only moderators' votes count."""
        query = """SELECT thread_key, fix_id, total(iif(helpful, 1, -(role != 'bystander'))), max(role = 'moderator')
                   FROM votes WHERE signature = ?1 AND (?1 != '' OR role = 'moderator') GROUP BY thread_key, fix_id"""
        rows = self._database.rows(query, (signature,))
        return Reception(Vote(key, fix_id, int(net), bool(is_veto)) for key, fix_id, net, is_veto in rows)

    def tally(self, signature: str) -> dict[str, int]:
        """By thread key: the votes for it less the votes against it, for this error."""
        return dict(self.on(signature).by_thread)

    def clear(self, thread_key: str, fix_id: str | None = None, signature: str | None = None) -> None:
        """A maintainer overrules those who voted against it: on any of its texts and errors, unless one is named."""
        query = """DELETE FROM votes WHERE NOT helpful AND thread_key = ?
                   AND coalesce(fix_id = ?, TRUE) AND coalesce(signature = ?, TRUE)"""
        with self._database.transaction() as connection:
            connection.execute(query, (thread_key, fix_id, signature))

    def overrule_askers(self, thread_key: str, post_number: int) -> None:
        """For a post that a maintainer has just confirmed. What moderators said of it for some error stays."""
        query = """DELETE FROM votes WHERE NOT helpful AND role != 'moderator' AND thread_key = ?1
                   AND (fix_id = '' OR instr(fix_id || ':', ?1 || ' ' || ?2 || ':') = 1)"""
        with self._database.transaction() as connection:
            connection.execute(query, (thread_key, post_number))

    def forget(self, voter: str) -> int:
        """What they decided as a moderator stays, with no name."""
        with self._database.transaction() as connection:
            connection.execute(
                "UPDATE OR REPLACE votes SET voter = '' WHERE voter = ? AND role = 'moderator'", (voter,)
            )
            return connection.execute("DELETE FROM votes WHERE voter = ?", (voter,)).rowcount

    def forget_thread(self, thread_key: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM votes WHERE thread_key = ?", (thread_key,))
