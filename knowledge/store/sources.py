"""The live sources that the store follows, and what each one held when it was last read."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Literal

import msgspec
from msgspec import Struct

from knowledge.problems import SeenitError
from knowledge.sqlite import placeholders
from knowledge.store.approvals import APPROVED_KEYS
from knowledge.store.changes import Changes
from knowledge.store.database import Database
from knowledge.store.merging import FILE_SOURCE
from knowledge.store.threads import Threads


class Source(Struct, frozen=True, kw_only=True):
    """A row of the `sources` table, whose migration explains the fields."""

    url: str
    kind: str
    newest_change: datetime | None = None
    phase: Literal["idle", "listing", "checking"] = "idle"
    position: str | None = None
    rereading: bool = False
    walked_at: datetime | None = None
    reread_at: datetime | None = None
    synced_at: datetime | None = None
    problem: str | None = None


class Entry(Struct, frozen=True):
    key: str | None = None
    stamp: str | None = None
    announced_at: float = 0


class RemovedSourceError(SeenitError):
    """The source was removed while it was being synced."""


class Sources:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, url: str, kind: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("INSERT OR IGNORE INTO sources (url, kind) VALUES (?, ?)", (url, kind))

    def all(self) -> list[Source]:
        fields = Source.__struct_fields__
        rows = self._database.rows(f"SELECT {', '.join(fields)} FROM sources ORDER BY url")
        return [msgspec.convert(dict(zip(fields, row, strict=True)), Source, strict=False) for row in rows]

    def get(self, url: str) -> Source:
        for source in self.all():
            if source.url == url:
                return source
        raise RemovedSourceError(f"{url} is no longer a source. `seenit sync {url}` adds it again.")

    def update(self, url: str, **fields: datetime | str | bool | None) -> None:
        with self._database.transaction() as connection:
            assignments = ", ".join(f"{name} = ?" for name in fields)
            values = msgspec.to_builtins([*fields.values(), url])
            connection.execute(f"UPDATE sources SET {assignments} WHERE url = ?", values)

    def thread_count(self, url: str) -> int:
        query = "SELECT count(*) FROM threads WHERE source = ? AND NOT removed AND kind != 'change'"
        return int(self._database.value(query, (url,)))

    def remove(self, url: str, *, keep_threads: bool) -> int:
        """Returns how many threads went with it. Those that another source also holds pass to that one."""
        threads = Threads(self._database)
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM sources WHERE url = ?", (url,))
            connection.execute("DELETE FROM source_entries WHERE source = ?", (url,))
            heir = "SELECT source FROM source_entries WHERE key = threads.key"
            connection.execute(f"UPDATE threads SET source = ({heir}) WHERE source = ? AND EXISTS ({heir})", (url,))
            removed = 0 if keep_threads else self.thread_count(url)
            if not keep_threads:
                threads.remove(threads.keys(url), files_may_restore=True)
            Changes(self._database).leave_source(url, keep=keep_threads)
            connection.execute("UPDATE threads SET source = ? WHERE source = ? AND NOT removed", (FILE_SOURCE, url))
        return removed


class Entries:
    """One source's list, as far as it is known."""

    def __init__(self, database: Database, url: str) -> None:
        self._database, self._url = database, url

    def count(self) -> int:
        return int(self._database.value("SELECT count(*) FROM source_entries WHERE source = ?", (self._url,)))

    def count_listed(self) -> int:
        query = "SELECT count(*) FROM source_entries WHERE source = ? AND listed"
        return int(self._database.value(query, (self._url,)))

    def all(self) -> dict[int, Entry]:
        query = "SELECT number, key, stamp, announced_at FROM source_entries WHERE source = ?"
        return {number: Entry(*rest) for number, *rest in self._database.rows(query, (self._url,))}

    def among(self, numbers: Sequence[int]) -> dict[int, Entry]:
        query = f"""SELECT number, key, stamp, announced_at FROM source_entries
                    WHERE source = ? AND number IN ({placeholders(numbers)})"""
        return {number: Entry(*rest) for number, *rest in self._database.rows(query, (self._url, *numbers))}

    def put(self, number: int, entry: Entry) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                """INSERT INTO source_entries (source, number, key, stamp, announced_at) VALUES (?1, ?2, ?3, ?4, ?5)
                   ON CONFLICT DO UPDATE SET key = ?3, stamp = ?4, announced_at = ?5""",
                (self._url, number, entry.key, entry.stamp, entry.announced_at),
            )

    def take_over(self, read: dict[int, Entry]) -> None:
        """Threads from a backup of the source become the source's own."""
        with self._database.transaction() as connection:
            for number, entry in read.items():
                self.put(number, entry)
                query = "UPDATE threads SET source = ? WHERE key = ? AND source = ?"
                connection.execute(query, (self._url, entry.key, FILE_SOURCE))

    def count_backed_up(self, key_prefix: str) -> int:
        """Of the threads from a forum's backup that no sync has met yet."""
        query = """SELECT count(*) FROM threads WHERE source = ? AND kind = 'thread' AND substr(key, 1, ?) = ?
                   AND json_extract(CAST(record AS TEXT), '$.listed_at') IS NOT NULL"""
        return int(self._database.value(query, (FILE_SOURCE, len(key_prefix), key_prefix)))

    def remove_thread(self, key: str) -> int:
        """Unless another source has taken it over, as when an issue becomes a discussion. Returns 1 or 0."""
        with self._database.transaction() as connection:
            Changes(self._database).remove(key)
            owned = "UPDATE threads SET source = ?1 WHERE key = ?2 AND source IN (?1, ?3)"
            if not connection.execute(owned, (self._url, key, FILE_SOURCE)).rowcount:
                return 0
            # It may have moved to another source, which then has to read it again.
            connection.execute("UPDATE source_entries SET stamp = NULL WHERE key = ?", (key,))
            return Threads(self._database).remove([key])

    def begin_walk(self, *, rereading: bool) -> None:
        """No list shows every edit, so each walk reads again what a maintainer has approved."""
        with self._database.transaction() as connection:
            query = f"""UPDATE source_entries SET listed = 0, stamp = iif(? OR key IN ({APPROVED_KEYS}), NULL, stamp)
                        WHERE source = ?"""
            connection.execute(query, (rereading, self._url))
            Sources(self._database).update(self._url, phase="listing", position=None, rereading=rereading)

    def mark_listed(self, numbers: Iterable[int]) -> None:
        with self._database.transaction() as connection:
            query = "UPDATE source_entries SET listed = 1 WHERE source = ? AND number = ?"
            connection.executemany(query, [(self._url, number) for number in numbers])

    def adopt_imported(self, prefix: str) -> None:
        """Threads that came from a file of this site may have been deleted since, so the walk asks for them too."""
        query = """SELECT key, json_extract(CAST(record AS TEXT), '$.url') FROM threads
                   WHERE source = ? AND NOT removed AND key NOT IN (SELECT key FROM source_entries WHERE key NOTNULL)"""
        place = prefix.partition("://")[2].lower()
        rows = self._database.rows(query, (FILE_SOURCE,))
        self.adopt(key for key, url in rows if (url or "").partition("://")[2].lower().startswith(place))

    def adopt(self, keys: Iterable[str]) -> None:
        """Has the walk ask for these threads, unless it knows them."""
        numbered = ((key.rpartition("/")[2], key) for key in keys)
        rows = [(self._url, int(number), key) for number, key in numbered if number.isdecimal() and len(number) < 18]
        with self._database.transaction() as connection:
            connection.executemany("INSERT OR IGNORE INTO source_entries (source, number, key) VALUES (?, ?, ?)", rows)

    def unlisted_threads(self) -> list[int]:
        query = "SELECT number FROM source_entries WHERE source = ? AND NOT listed AND key IS NOT NULL"
        return [number for (number,) in self._database.rows(query, (self._url,))]

    def stored_numbers(self) -> set[int]:
        query = """SELECT entry.number FROM source_entries AS entry WHERE entry.source = ? AND (
                       EXISTS (SELECT 1 FROM threads WHERE key = entry.key AND NOT removed)
                       OR EXISTS (SELECT 1 FROM pull_requests WHERE key = entry.key))"""
        return {number for (number,) in self._database.rows(query, (self._url,))}

    def drop_unlisted(self) -> None:
        with self._database.transaction() as connection:
            query = "DELETE FROM source_entries WHERE source = ? AND NOT listed AND key IS NULL AND NOT announced_at"
            connection.execute(query, (self._url,))
