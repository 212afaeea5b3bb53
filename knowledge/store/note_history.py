"""The maintainers' notes as a whole: those in use, and those that were deleted and can be brought back."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import msgspec

from knowledge.store.database import Database
from knowledge.store.forgotten import Forgotten
from knowledge.store.note_origins import keep_deleted, origin_of, still_public
from knowledge.store.threads import Threads
from knowledge.threads import Thread

KEPT_DAYS = 30


class DeletedNote(NamedTuple):
    id: int
    deleted_at: datetime
    note: Thread


class Notes:
    def __init__(self, database: Database) -> None:
        self._database, self._threads = database, Threads(database)

    def all(self) -> list[Thread]:
        """The last changed first."""
        query = "SELECT record FROM threads WHERE kind = 'note' AND NOT removed ORDER BY revision DESC"
        return [msgspec.json.decode(record, type=Thread) for (record,) in self._database.rows(query)]

    def changed_after(self, revision: int) -> set[str]:
        """The keys of the threads, notes among them, that an index at this revision does not have yet."""
        return {key for (key,) in self._database.rows("SELECT key FROM threads WHERE revision > ?", (revision,))}

    def delete(self, note: Thread) -> int:
        """Returns the id under which it can be brought back."""
        with self._database.transaction():
            self._threads.remove([note.key])
            deleted_id = keep_deleted(self._database, note)
            self.purge()
            return deleted_id

    def deleted(self) -> list[DeletedNote]:
        """The newest first."""
        forgotten = Forgotten(self._database)
        return [deleted for deleted in self._deleted() if self._may_return(deleted, forgotten)]

    def drop_deleted(self, deleted_id: int) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM deleted_notes WHERE id = ?", (deleted_id,))

    def purge(self) -> None:
        """Erases the deleted notes that are too old to bring back, or hold what has been forgotten or withdrawn."""
        for deleted_id in {deleted.id for deleted in self._deleted()} - {deleted.id for deleted in self.deleted()}:
            self.drop_deleted(deleted_id)

    def _deleted(self) -> list[DeletedNote]:
        rows = self._database.rows("SELECT id, deleted_at, record FROM deleted_notes ORDER BY id DESC")
        return [
            DeletedNote(number, datetime.fromisoformat(at), msgspec.json.decode(record, type=Thread))
            for number, at, record in rows
        ]

    def _may_return(self, deleted: DeletedNote, forgotten: Forgotten) -> bool:
        note, origin = deleted.note, origin_of(deleted.note)
        if datetime.now(UTC) - deleted.deleted_at > timedelta(days=KEPT_DAYS) or forgotten.remainder(note) != note:
            return False
        return origin is None or still_public(note.posts[1], self._threads.get(origin))
